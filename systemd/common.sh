# shellcheck shell=bash disable=SC2034
# Where the appliance keeps things, and the helpers that its scripts share.

readonly NAME=kings-corner
readonly PROGRAM_DIR=/opt/$NAME
readonly DATA_DIR=/var/lib/$NAME
readonly COMMAND=/usr/local/bin/$NAME
readonly UNIT=/etc/systemd/system/$NAME.service
readonly HELPER=$NAME-helper
readonly HELPER_UNIT=/etc/systemd/system/$HELPER.service
readonly BOOT_CARD=/boot/firmware/$NAME-card.html
readonly PORT=80
readonly PROFILES=/etc/NetworkManager/system-connections
readonly RADIO_SETTINGS=/etc/NetworkManager/conf.d/$NAME.conf
readonly HOTSPOT_PROFILE=$PROFILES/$NAME-hotspot.nmconnection
readonly HOTSPOT_LOGIN=/etc/$NAME-hotspot # two lines: the network's name, and its password
readonly HOTSPOT_ADDRESS=10.42.0.1

fail() {
    echo "$NAME: $*" >&2
    exit 2
}

need_root() {
    [[ $EUID -eq 0 ]] || fail "This needs root. Put sudo in front of the command."
}

# False in a chroot, as when an SD card image is being built.
systemd_is_running() {
    [[ -d /run/systemd/system ]]
}

# Takes a path and its lines, for root alone. A pulled plug leaves the old file or the new one, and never an empty one.
write_secret() {
    local draft
    draft=$(mktemp "${1%/*}/.$NAME.XXXXXX")
    printf '%s\n' "${@:2}" >"$draft"
    sync "$draft"
    mv "$draft" "$1"
    sync "${1%/*}"
}

# Whether `hotspot on` is in force. Otherwise the helper starts the hotspot only when no known network is in range.
hotspot_is_always_on() {
    [[ -e $HOTSPOT_PROFILE ]] && ! grep -qx autoconnect=false $HOTSPOT_PROFILE
}

# The password is kept from one time to the next, so that a printed card stays good.
hotspot_password() {
    if [[ -e $HOTSPOT_LOGIN ]]; then
        sed -n 2p $HOTSPOT_LOGIN
    else
        head -c 1024 /dev/urandom | LC_ALL=C tr -dc 'a-km-z2-9' | cut -c 1-12
    fi
}

# Takes yes or no for always on, the name, the password, and perhaps a UUID.
hotspot_profile() {
    # With protected management frames, phones fail to join a Pi's access point. Left to choose the channel,
    # NetworkManager can take 13, which some countries forbid.
    LC_ALL=C.UTF-8 nmcli --offline connection add type wifi con-name $NAME-hotspot ifname wlan0 \
        ${4:+connection.uuid "$4"} ssid "$2" wifi.mode ap wifi.band bg wifi.channel 6 \
        connection.autoconnect "$1" connection.autoconnect-priority 100 \
        wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp wifi-sec.pmf disable \
        wifi-sec.psk "$3" ipv4.method shared ipv4.addresses $HOTSPOT_ADDRESS/24 ipv6.method disabled
}

# Takes yes or no for always on, and perhaps a new name. The profile is only written, not brought up: that would cut
# off whoever is typing this over Wi-Fi.
write_hotspot() {
    local always=$1 network=${2:-} secret uuid profile
    [[ -n $network || ! -e $HOTSPOT_LOGIN ]] || network=$(sed -n 1p $HOTSPOT_LOGIN)
    network=${network:-Kings Corner}
    secret=$(hotspot_password)
    [[ ! -e $HOTSPOT_PROFILE ]] || uuid=$(sed -n 's/^uuid=//p' $HOTSPOT_PROFILE)
    profile=$(hotspot_profile "$always" "$network" "$secret" "${uuid:-}")
    write_secret $HOTSPOT_LOGIN "$network" "$secret"
    write_secret $HOTSPOT_PROFILE "$profile"
}

# The card holds the host's secret. The copy on the boot partition is for an owner with no terminal: any computer
# shows it, and whoever holds the SD card has the secret anyway.
save_card() {
    local card=$PROGRAM_DIR/card.html
    install -m 600 -o "${SUDO_USER:-root}" /dev/null "$card"
    "$COMMAND" card --html >"$card"
    "$COMMAND" card
    echo "To print this card, copy it to your computer and open it in a browser:"
    echo "    scp ${SUDO_USER:-root}@$HOSTNAME.local:$card ."
    if [[ -d ${BOOT_CARD%/*} ]] && cp "$card" $BOOT_CARD; then
        echo "It is also on the SD card, as ${BOOT_CARD##*/} in the drive that any computer shows."
    fi
}
