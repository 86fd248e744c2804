#!/bin/bash
# The Wi-Fi keeper against a real NetworkManager and dnsmasq, in namespaces with no way out to this computer's network.
# It needs root and mmdebstrap. Usage: over_veth.sh [bookworm|trixie]
set -euo pipefail

# shellcheck source=tests/benchmarks/appliance/debian.sh
source "$(dirname "$0")/debian.sh"
become_private "$@"
make_pc "${1:-bookworm}"
printf '[main]\nno-auto-default=*\n' >"$ROOT/etc/NetworkManager/conf.d/cable.conf"
# A read-only /sys tells NetworkManager not to wait for udev.
unshare --net --pid --fork --mount chroot "$ROOT" env -i PATH=/usr/sbin:/usr/bin PYTHONPATH=/root/source bash -ec '
    mount -t proc proc /proc
    mount -t sysfs -o ro sysfs /sys
    mount -t tmpfs tmpfs /run
    mkdir /run/dbus
    python3 -u /root/scenes/over_veth.py
    exit'
