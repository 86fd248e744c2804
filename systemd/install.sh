#!/bin/bash
# Installs or upgrades the referee from this checkout. Safe to run again: games and settings are kept.
set -euo pipefail
umask 022

HERE=$(dirname "$(readlink -f "$0")")
# shellcheck source=systemd/common.sh
source "$HERE/common.sh"

readonly PYTHON=/usr/bin/python3

step() {
    printf '\n== %s\n' "$*"
}

check_system() {
    command -v apt-get >/dev/null || fail "This installer is for Raspberry Pi OS."
    [[ $(getconf LONG_BIT) -eq 64 ]] || fail "This system is 32-bit. Write the 64-bit Raspberry Pi OS to the card."
    grep -qE '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release ||
        fail "This installer is for Raspberry Pi OS Bookworm or Trixie."
    [[ $(stat --file-system --format=%T /var/lib) != overlayfs ]] || ! systemd_is_running ||
        fail "The read-only overlay is on, so games would vanish at power-off. Turn it off in raspi-config."
}

install_packages() {
    step "Installing system packages"
    local apt=(apt-get --quiet --yes -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update
    # From apt and not pip: picamera2 must match the system's libcamera, and lgpio has no wheel for Python 3.13.
    DEBIAN_FRONTEND=noninteractive "${apt[@]}" install --no-install-recommends \
        python3-picamera2 python3-lgpio python3-venv avahi-daemon dnsmasq-base iproute2 ||
        fail "The packages did not install. They need Raspberry Pi OS and a connection to the internet."
}

add_user() {
    getent group gpio >/dev/null || groupadd --system gpio
    getent passwd $NAME >/dev/null ||
        useradd --system --user-group --home-dir $DATA_DIR --shell /usr/sbin/nologin $NAME
    usermod --append --groups video,gpio $NAME
    install -d -m 700 -o $NAME -g $NAME $DATA_DIR
    [[ -e $DATA_DIR/settings.toml ]] ||
        install -m 644 -o $NAME -g $NAME "$HERE/../firmware/settings/settings.toml" $DATA_DIR/
    chown -R $NAME: $DATA_DIR # an uninstall removes the user, which may come back with another number
}

build_environment() {
    local venv=$1
    step "Installing the referee"
    rm -rf "$venv"
    $PYTHON -m venv --system-site-packages "$venv" || return
    # apt's camera packages are built for apt's NumPy, and a newer one in the venv would break them.
    $PYTHON -I -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$venv/constraints.txt" || return
    # pip would warn of extras that apt left out of its own packages; the imports below are the real test.
    "$venv/bin/pip" install --no-cache-dir --prefer-binary --no-warn-conflicts \
        --constraint "$venv/constraints.txt" "$HERE/.." || return
    # For fault reports. A copy of the folder may have no history.
    git -c safe.directory='*' -C "$HERE" rev-parse --short HEAD >"$venv/revision" 2>/dev/null || true
    (cd "$venv" && bin/python -c 'import picamera2, cv2, lgpio' && bin/$NAME --version)
}

# Two environments take turns, so an upgrade that fails or loses power leaves the old one working.
install_program() {
    local new=$PROGRAM_DIR/venv-a
    [[ $(readlink $PROGRAM_DIR/current) != "$new" ]] || new=$PROGRAM_DIR/venv-b
    install -d $PROGRAM_DIR
    if ! build_environment "$new"; then
        rm -rf "$new"
        fail "The referee did not install; the lines above say why. Any earlier version is still in place."
    fi
    sync --file-system "$new"
    if systemd_is_running && [[ -e $UNIT ]]; then
        systemctl stop $NAME
    fi
    ln -sfn "$new" $PROGRAM_DIR/next
    mv -T $PROGRAM_DIR/next $PROGRAM_DIR/current
    find $PROGRAM_DIR -maxdepth 1 -name 'venv-?' ! -path "$new" -exec rm -rf {} +
    install -m 644 "$HERE/common.sh" $PROGRAM_DIR/
    install -m 755 "$HERE/command.sh" "$HERE/hotspot.sh" "$HERE/uninstall.sh" $PROGRAM_DIR/
    ln -sfn $PROGRAM_DIR/command.sh $COMMAND
}

prepare_wifi() {
    if ! command -v nmcli >/dev/null; then
        echo "NetworkManager is not installed, so the referee cannot offer a network of its own, or join another."
        return
    fi
    if hotspot_is_always_on; then write_hotspot yes; else write_hotspot no; fi
    install -D -m 644 "$HERE/radio.conf" $RADIO_SETTINGS
    "$HERE/copy_netplan.sh" /run/NetworkManager/system-connections $PROFILES
    ! systemd_is_running || { nmcli general reload conf && nmcli connection load $PROFILES/$NAME-*.nmconnection; } ||
        echo "The referee's own network will be ready after the next boot."
}

start_service() {
    step "Starting the referee"
    install -m 644 "$HERE/$NAME.service" $UNIT
    install -m 644 "$HERE/$HELPER.service" $HELPER_UNIT
    systemctl enable $NAME $HELPER
    if systemd_is_running; then
        systemctl daemon-reload
        systemctl restart $HELPER
        systemctl restart $NAME || fail "The referee did not start. To see why: sudo $NAME doctor"
    else
        echo "systemd is not running here, so the referee will start at the next boot."
    fi
}

[[ $# -eq 0 ]] || fail "Usage: sudo $0"
need_root
check_system
install_packages
add_user
install_program
prepare_wifi
start_service
step "Installed"
save_card
sync --file-system $PROGRAM_DIR
echo "Open the host's link on a phone. Settings, checks, Wi-Fi and backups are under More, Upkeep."
