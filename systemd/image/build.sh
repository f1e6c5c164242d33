#!/bin/sh
# Builds stillwatch_VERSION_arm64.img.zst: a FAT boot partition, a read-only Debian with the package installed, and
# an empty data partition. Debian itself is cached, so only the first build is slow.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=systemd/build-support.sh
. "$here/../build-support.sh"

need_tools arch-test:arch-test dpkg-deb:dpkg dtc:device-tree-compiler mcopy:mtools mke2fs:e2fsprogs mkfs.vfat:dosfstools \
  mmdebstrap:mmdebstrap node:nodejs npm:npm sfdisk:fdisk zstd:zstd
[ "$(id -u)" = 0 ] || fail 'the image holds files of several users, so its build needs root'
arch-test arm64 >/dev/null ||
  fail 'this machine cannot run arm64 programs: apt-get install qemu-user-static binfmt-support'
read_options "$@"

umask 022
cache=${XDG_CACHE_HOME:-$HOME/.cache}/stillwatch
debian=$cache/debian-$(cat "$here/bootstrap.sh" "$here/packages.txt" | sha256sum | cut -c1-12)
mkdir -p "$cache"
work=$(mktemp -d "$cache/work.XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT

if [ ! -d "$debian" ]; then
  "$here/bootstrap.sh" "$work/debian"
  mv "$work/debian" "$debian"
fi

"$here/../deb/build.sh" --arch arm64 --out "$out" ${fast:+"$fast"}
cp -a "$debian" "$work/root"
"$here/customize.sh" "$work/root" "$work/boot" "$out/stillwatch_${version}_arm64.deb"

name=stillwatch_${version}_arm64.img
"$here/partition.sh" "$work/root" "$work/boot" "$work/$name"
if [ "$fast" ]; then level=1; else level=15; fi
zstd -qf -T0 "-$level" "$work/$name" -o "$out/$name.zst"
(cd "$out" && sha256sum "$name.zst" >"$name.zst.sha256")
echo "built $out/$name.zst"
