#!/bin/sh
# Installs plain Debian 13 for arm64 into the folder $1. It holds nothing of Stillwatch, so it can be cached.
set -eu

target=$1
here=$(dirname "$0")

configured_mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --format '$(REPO_URI)' "Label: $1" | head -n 1
}
mirror=${DEBIAN_MIRROR:-$(configured_mirror Debian)}
security=${DEBIAN_SECURITY_MIRROR:-$(configured_mirror Debian-Security)}
if [ -z "$mirror" ] || [ -z "$security" ]; then
  echo "apt knows no Debian mirror: run apt-get update, or set DEBIAN_MIRROR and DEBIAN_SECURITY_MIRROR" >&2
  exit 1
fi

# INITRD=No: making the initial RAM disk takes minutes in emulation, so it is made once, at the end.
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the target as $1
INITRD=No mmdebstrap --architectures=arm64 --variant=essential \
  --include="$(grep -v '^#' "$here/packages.txt" | paste -sd,)" \
  --dpkgopt='path-exclude=/usr/share/doc/*' \
  --dpkgopt='path-include=/usr/share/doc/*/copyright' \
  --dpkgopt='path-include=/usr/share/doc/stillwatch/*' \
  --dpkgopt='path-exclude=/usr/share/info/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --dpkgopt='path-exclude=/usr/share/man/*' \
  --customize-hook='chroot "$1" env -u INITRD update-initramfs -c -k "$(ls "$1/usr/lib/modules")"' \
  --customize-hook='rm -f "$1"/etc/apt/sources.list "$1"/etc/ssh/ssh_host_*' \
  trixie "$target" \
  "deb $mirror trixie main non-free-firmware" \
  "deb $security trixie-security main non-free-firmware"
