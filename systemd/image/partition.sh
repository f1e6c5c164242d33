#!/bin/sh
# Writes the root filesystem $1 and the boot files $2 into the disk image $3, without mounting anything.
set -eu
root=$1
boot=$2
image=$3

# In MiB. Each partition starts on a multiple of 4, the usual erase block of a card.
boot_at=4
boot_size=512
root_at=$((boot_at + boot_size))
root_size=$((($(du -sm "$root" | cut -f1) + 64) / 4 * 4))
data_at=$((root_at + root_size))
data_size=256

truncate -s "$((data_at + data_size))M" "$image"
sfdisk --quiet "$image" <<TABLE
label: dos
start=${boot_at}MiB, size=${boot_size}MiB, type=c, bootable
start=${root_at}MiB, size=${root_size}MiB, type=83
start=${data_at}MiB, size=${data_size}MiB, type=83
TABLE

truncate -s "${boot_size}M" "$image.boot"
mkfs.vfat -F 32 -n STILLWATCH "$image.boot" >/dev/null
mcopy -s -i "$image.boot" "$boot"/* ::
dd if="$image.boot" of="$image" bs=1M seek="$boot_at" conv=notrunc,sparse status=none
rm "$image.boot"

mke2fs -qF -t ext4 -b 4096 -m 0 -O ^has_journal -L stillwatch-root -d "$root" \
  -E "offset=$((root_at << 20)),nodiscard" "$image" "${root_size}M"
# It will grow to fill the card, and keeps this journal and this ratio of inodes.
mke2fs -qF -t ext4 -b 4096 -m 1 -i 65536 -J size=32 -L stillwatch-data \
  -E "offset=$((data_at << 20)),nodiscard" "$image" "${data_size}M"
