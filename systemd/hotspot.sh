#!/bin/bash
# Gives the Pi a Wi-Fi network of its own, for a table with no router, or takes it away again.
set -euo pipefail

HERE=$(dirname "$(readlink -f "$0")")
# shellcheck source=systemd/common.sh
source "$HERE/common.sh"

readonly USAGE="Usage: sudo $NAME hotspot on COUNTRY [NETWORK-NAME], or sudo $NAME hotspot off"

# The password is kept from one time to the next, so that a printed card stays good.
password() {
    if [[ -e $HOTSPOT_LOGIN ]]; then
        sed -n 2p $HOTSPOT_LOGIN
    else
        head -c 1024 /dev/urandom | LC_ALL=C tr -dc 'a-km-z2-9' | cut -c 1-12
    fi
}

turn_on() {
    local country=${1^^} network=${2:-Kings Corner} secret profile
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
    secret=$(password)
    # Only written, not brought up: that would cut off whoever is typing this over Wi-Fi.
    profile=$(nmcli --offline connection add type wifi con-name $NAME-hotspot ifname wlan0 ssid "$network" \
        connection.autoconnect yes connection.autoconnect-priority 100 wifi.mode ap wifi.band bg \
        wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
        wifi-sec.psk "$secret" ipv4.method shared ipv4.addresses $HOTSPOT_ADDRESS/24 ipv6.method disabled)
    umask 077
    printf '%s\n' "$network" "$secret" >$HOTSPOT_LOGIN
    printf '%s\n' "$profile" >$HOTSPOT_PROFILE
    save_card
    echo "The hotspot starts at the next boot (sudo reboot), in place of any other Wi-Fi. It takes 7 to 10 phones."
}

turn_off() {
    need_root
    rm -f $HOTSPOT_PROFILE
    echo "From the next boot (sudo reboot) the Pi joins its usual Wi-Fi. Then, for a new card: sudo $NAME card"
}

case ${1:-}:$# in
on:2 | on:3) turn_on "${@:2}" ;;
off:1) turn_off ;;
*) fail "$USAGE" ;;
esac
