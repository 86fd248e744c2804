#!/bin/bash
# Makes the Pi always use its own Wi-Fi network, or only when it finds no known one.
set -euo pipefail

HERE=$(dirname "$(readlink -f "$0")")
# shellcheck source=systemd/common.sh
source "$HERE/common.sh"

readonly USAGE="Usage: sudo $NAME hotspot on COUNTRY [NETWORK-NAME], or sudo $NAME hotspot off"

turn_on() {
    local country=${1^^} network=${2:-Kings Corner}
    [[ $country =~ ^[A-Z]{2}$ ]] || fail "COUNTRY is two letters, such as GB or US. It sets the legal Wi-Fi channels."
    [[ $(printf %s "$network" | wc -c) -le 32 && $network != *[[:cntrl:]]* ]] ||
        fail "A network's name is one line of at most 32 bytes."
    need_root
    [[ -x $COMMAND ]] || fail "Run install.sh first."
    command -v nmcli >/dev/null || fail "The hotspot needs NetworkManager: sudo apt install network-manager"
    [[ -x /usr/sbin/dnsmasq ]] || fail "The hotspot needs dnsmasq: sudo apt install dnsmasq-base"
    if command -v raspi-config >/dev/null; then
        raspi-config nonint do_wifi_country "$country" || fail "$country is not a Wi-Fi country. Britain is GB."
    fi
    write_hotspot yes "$network"
    save_card
    echo "The hotspot starts at the next boot (sudo reboot), in place of any other Wi-Fi. It takes 7 to 10 phones."
}

turn_off() {
    need_root
    ! hotspot_is_always_on || write_hotspot no
    echo "From the next boot (sudo reboot) the Pi joins its usual Wi-Fi. Then, for a new card: sudo $NAME card"
}

case ${1:-}:$# in
on:2 | on:3) turn_on "${@:2}" ;;
off:1) turn_off ;;
*) fail "$USAGE" ;;
esac
