# shellcheck shell=bash disable=SC2034
# Where the appliance keeps things, and the helpers that its scripts share.

readonly NAME=kings-corner
readonly PROGRAM_DIR=/opt/$NAME
readonly DATA_DIR=/var/lib/$NAME
readonly COMMAND=/usr/local/bin/$NAME
readonly UNIT=/etc/systemd/system/$NAME.service
readonly PORT=80
readonly HOTSPOT_PROFILE=/etc/NetworkManager/system-connections/$NAME-hotspot.nmconnection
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

# The card holds the host's secret, so only whoever ran sudo may read it.
save_card() {
    local card=$PROGRAM_DIR/card.html
    install -m 600 -o "${SUDO_USER:-root}" /dev/null "$card"
    "$COMMAND" card --html >"$card"
    "$COMMAND" card
    echo "To print this card, copy it to your computer and open it in a browser:"
    echo "    scp ${SUDO_USER:-root}@$HOSTNAME.local:$card ."
}
