#!/bin/bash
# Installs the first release in a throwaway Debian, plays in it, upgrades to the last commit, and checks what is kept.
# It needs root, debootstrap and the internet. Usage: upgrade_in_chroot.sh [bookworm|trixie]
# BASE may name a folder in which to keep the bare system from one run to the next.
set -euo pipefail

readonly OLD=99959b5 SUITE=${1:-bookworm}
REPOSITORY=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
WORK=$(mktemp -d /tmp/kings-corner-upgrade.XXXXXX)
readonly ROOT=$WORK/root BASE=${BASE:-$WORK/base}
trap 'rm -rf --one-file-system "$WORK"' EXIT

if [[ ! -d $BASE ]]; then
    debootstrap --variant=minbase --include=ca-certificates,systemd,python3,python3-venv,python3-numpy "$SUITE" "$BASE"
fi
cp -a "$BASE" "$ROOT"
for version in $OLD HEAD; do
    mkdir "$ROOT/root/$version"
    git -C "$REPOSITORY" archive "$version" | tar -x -C "$ROOT/root/$version"
done
cp /etc/resolv.conf /etc/hosts "$ROOT/etc/"
cp /etc/ssl/certs/ca-certificates.crt "$ROOT/root/certificates.crt" # a proxy may have its own
cp "$(dirname "$0")/upgrade_inside.sh" "$ROOT/root/"

# With its own mounts and processes, nothing that it starts can outlive it.
unshare --mount --pid --fork --kill-child --mount-proc="$ROOT/proc" \
    chroot "$ROOT" env -i HOME=/root LC_ALL=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin \
    PIP_CERT=/root/certificates.crt bash /root/upgrade_inside.sh /root/$OLD /root/HEAD
