#!/bin/bash
# Installs the referee in an x86-64 Debian and boots it twice under QEMU, with real systemd, NetworkManager and
# wpa_supplicant. The kernel simulates three radios: the Pi's, a router's and a phone's. The guest has no other network.
# It needs root, mmdebstrap and qemu-system-x86. Usage: in_vm.sh [bookworm|trixie]
set -euo pipefail

# shellcheck source=tests/benchmarks/appliance/debian.sh
source "$(dirname "$0")/debian.sh"
become_private "$@"
make_pc "${1:-bookworm}"

# As Imager leaves it on Trixie.
install -D -m 600 /dev/stdin "$ROOT/etc/netplan/50-imager.yaml" <<'YAML'
network:
  version: 2
  renderer: NetworkManager
  wifis:
    wlan0: {dhcp4: true, access-points: {Home: {password: open sesame}}}
YAML
inside /usr/libexec/netplan/generate
install_referee

echo kings >"$ROOT/etc/hostname"
echo mac80211_hwsim >"$ROOT/etc/modules-load.d/radios.conf"
echo options mac80211_hwsim radios=3 >"$ROOT/etc/modprobe.d/radios.conf"
printf '[keyfile]\nunmanaged-devices=*,except:interface-name:wlan0\n' >"$ROOT/etc/NetworkManager/conf.d/radios.conf"
cat >"$ROOT/etc/systemd/system/scenes.service" <<'UNIT'
[Unit]
After=NetworkManager.service
FailureAction=poweroff-force
[Service]
ExecStart=/opt/kings-corner/current/bin/python -u /root/scenes/in_vm.py
StandardOutput=tty
TTYPath=/dev/ttyS0
[Install]
WantedBy=multi-user.target
UNIT
inside systemctl enable scenes
inside systemctl mask hostapd serial-getty@ttyS0
umount --lazy "$ROOT"
mke2fs -q -t ext4 -d "$ROOT" "$WORK/disk" 4G

for boot in first second; do
    echo "== The $boot boot"
    timeout 1500 qemu-system-x86_64 -cpu max -m 2048 -smp 2 -nic none -display none -no-reboot \
        -serial stdio -drive "file=$WORK/disk,format=raw,if=virtio" -kernel "$ROOT/vmlinuz" -initrd "$ROOT/initrd.img" \
        -append "root=/dev/vda rw console=ttyS0 quiet net.ifnames=0 mitigations=off scene=$boot" </dev/null | tee "$WORK/said"
    grep -q "The $boot boot passed" "$WORK/said"
done
echo "It passed."
