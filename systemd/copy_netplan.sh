#!/bin/bash
# Copies the Wi-Fi profiles that netplan has generated in one folder to keyfiles in another. On Trixie, Imager's network
# is kept only in /etc/netplan, which is rewritten without a sync, so a pulled plug can empty it.
set -euo pipefail
shopt -s nullglob

# shellcheck source=systemd/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

[[ $# -eq 2 ]] || fail "Usage: $0 GENERATED KEYFILES"

for generated in "$1"/netplan-*.nmconnection; do
    grep -qxE 'type=(wifi|802-11-wireless)' "$generated" || continue
    title=$NAME-copy-$(cksum <<<"${generated##*/}" | cut -d' ' -f1)
    # With the original's UUID it would be hidden behind it; with none, NetworkManager makes one from the file's name.
    # The original comes first for as long as it lasts.
    profile=$(sed -E -e '/^\[connection\]$/,/^\[/{/^(id|uuid|autoconnect-priority)=/d}' \
        -e "s/^\[connection\]$/&\nid=$title\nautoconnect-priority=-1/" "$generated")
    write_secret "$2/$title.nmconnection" "$profile"
done
