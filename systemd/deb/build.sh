#!/bin/sh
# Packs the built project as stillwatch_VERSION_ARCH.deb. It needs no root and no compiler.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=systemd/build-support.sh
. "$here/../build-support.sh"

need_tools dpkg-deb:dpkg gzip:gzip node:nodejs npm:npm
read_options "$@"
[ -f "$project/dist/gateway/cli/main.js" ] || fail 'the project is not built: npm run build'

umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

add_program() {
  program=$root/usr/lib/stillwatch
  mkdir -p "$program"
  # shellcheck disable=SC2046 # the entries are patterns
  (cd "$project" && cp -r --parents package.json package-lock.json $(node -p 'require("./package.json").files.join(" ")') "$program")
  "$here/install-modules.sh" "$program" "$architecture"
  rm "$program/package-lock.json"
  find "$program" -type d -exec chmod 755 {} + -o -type f -exec chmod 644 {} +
}

add_manual() {
  doc=$root/usr/share/doc/stillwatch
  mkdir -p "$doc" "$root/usr/share/man/man1"
  mv "$program/docs" "$doc/manual"
  ln -s ../../../lib/stillwatch/examples "$doc/examples"
  gzip -9n <"$here/stillwatch.1" >"$root/usr/share/man/man1/stillwatch.1.gz"
  cp "$here/copyright" "$doc"
  printf 'stillwatch (%s) trixie; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' "$version" "$version" \
    "$(sed -n 's/^Maintainer: //p' "$here/control")" "$(date -Ru)" | gzip -9n >"$doc/changelog.gz"
}

add_system_files() {
  install -Dm755 "$here/stillwatch" "$root/usr/bin/stillwatch"
  install -Dm644 "$here/../stillwatch.service" "$root/usr/lib/systemd/system/stillwatch.service"
  install -Dm644 "$here/../stillwatch.sysusers" "$root/usr/lib/sysusers.d/stillwatch.conf"
  install -Dm644 "$here/../60-stillwatch.rules" "$root/usr/lib/udev/rules.d/60-stillwatch.rules"
}

add_control_files() {
  size=$(du -sk --apparent-size "$root" | cut -f1)
  install -Dm755 -t "$root/DEBIAN" "$here/postinst" "$here/prerm" "$here/postrm"
  sed "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@SIZE@/$size/" "$here/control" >"$root/DEBIAN/control"
  (cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
}

mkdir -p "$out"
for architecture in $architectures; do
  root=$work/$architecture
  add_program
  add_manual
  add_system_files
  add_control_files
  dpkg-deb --root-owner-group -Zxz ${fast:+-z0} --build "$root" "$out/stillwatch_${version}_$architecture.deb"
done
