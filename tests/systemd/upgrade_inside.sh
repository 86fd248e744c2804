#!/bin/bash
# The part of upgrade_in_chroot.sh that runs inside. Takes the folders of the old and the new release.
set -euo pipefail

[[ $0 == /root/upgrade_inside.sh && $$ -eq 1 ]] || { echo "Run upgrade_in_chroot.sh instead." >&2 && exit 2; }

readonly OLD=$1 NEW=$2 DATA=/var/lib/kings-corner PROGRAM=/opt/kings-corner/current/bin
readonly PROFILE=/etc/NetworkManager/system-connections/kings-corner-hotspot.nmconnection
readonly API=http://127.0.0.1:18089/api
readonly AS_SERVICE=(setpriv --reuid kings-corner --regid kings-corner --init-groups env "HOME=$DATA")

check() {
    "${@:2}" || { echo "FAILED: $1" >&2 && exit 1; }
    echo "ok: $1"
}

# Raspberry Pi's own packages are not in Debian. The installer only imports them.
stand_in() {
    local folder=/tmp/python3-$1
    mkdir -p "$folder/DEBIAN" "$folder/usr/lib/python3/dist-packages"
    touch "$folder/usr/lib/python3/dist-packages/$1.py"
    printf 'Package: python3-%s\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: stand-in\n' "$1" \
        >"$folder/DEBIAN/control"
    dpkg-deb --build "$folder" && dpkg --install "$folder.deb"
}

start() {
    "${AS_SERVICE[@]}" $PROGRAM/kings-corner run --camera none --host 127.0.0.1 --port 18089 --data $DATA >/dev/null &
    referee=$!
    get state --retry 60 --retry-delay 1 --retry-connrefused >/dev/null 2>&1
}

stop() { kill $referee && wait $referee; }

get() { curl --silent --show-error --fail-with-body --cookie /tmp/jar --cookie-jar /tmp/jar "$API/$1" "${@:2}"; }

does() { get commands --json "$(get state | jq "{version} + $1")" >/dev/null; }

# What a family would miss.
belongings() {
    local match
    for match in $(get matches | jq --raw-output '.matches[].id'); do get "matches/$match/record"; done
    get view | jq '{piles, turn, hands, moves, host: .you.host, muted: .panel.muted}'
    cat $DATA/host-secret $DATA/settings.toml /etc/kings-corner-hotspot
    grep -E '^(uuid|ssid|psk|autoconnect)=' $PROFILE
}

printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d # no package starts its service
chmod +x /usr/sbin/policy-rc.d
apt-get --quiet update
DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes install --no-install-recommends \
    curl jq network-manager dnsmasq-base
stand_in picamera2
stand_in lgpio
mkdir -p /boot/firmware
cd /tmp

"$OLD/systemd/install.sh"
kings-corner hotspot on GB "Class 4"
sed -i 's/^mains_hz = 50/mains_hz = 60/' $DATA/settings.toml
start
get host --json "{\"secret\": \"$(<$DATA/host-secret)\"}" >/dev/null
for players in '["Ann", "Bo"]' '["Cy", "Di", "Zoë"]'; do
    does "{type: \"new-match\", players: $players}"
    does '{type: "deal", cards: ["9S", "6H", "4D", "7C"]}'
    for move in '8H>N' 'W>N' end; do does "{type: \"move\", move: \"$move\"}"; done
done
does '{type: "mute", on: true}'
belongings >/tmp/before
stop
check "the old release has two matches" test "$(grep -c '8H>N W>N end' /tmp/before)" -eq 2

"$NEW/systemd/install.sh"
start
belongings >/tmp/after
check "games, the host's phone, the secret, settings and the hotspot are kept" diff /tmp/before /tmp/after
check "the match goes on" does '{type: "move", move: "5C>E"}'
stop
check "the hotspot has protected management frames off" grep -qx pmf=1 $PROFILE
check "the helper is enabled" test -L /etc/systemd/system/multi-user.target.wants/kings-corner-helper.service
check "the helper loads" $PROGRAM/python -I -c 'import firmware.system.helper'
check "the referee's user cannot change what root runs" \
    test -z "$("${AS_SERVICE[@]}" find /opt/kings-corner/ -writable ! -type l)"

kings-corner hotspot off
"$NEW/systemd/install.sh" >/dev/null
check "after another upgrade, the hotspot waits until it is needed" grep -qx autoconnect=false $PROFILE
for words in "In a new place" "$(sed -n 2p /etc/kings-corner-hotspot)" "10.42.0.1/#host=$(<$DATA/host-secret)"; do
    check "the card on the boot partition leads to the page" grep -qF "$words" /boot/firmware/kings-corner-card.html
done

# With no daemon, the real nmcli can at least say whether it takes the helper's words.
check "nmcli takes a profile for a network with an awkward name" $PROGRAM/python -I - <<'PYTHON'
from firmware.system.network_manager import NetworkManager, Security
from firmware.system.programs import run

written = []
manager = NetworkManager(lambda program, *words: words and written.append(run(program, "--offline", *words)))
uuid = manager.add_on_trial("--help $(x)", "-open sesame", Security.WPA2, hidden=True)
assert {f"uuid={uuid}", "ssid=--help $(x)", "psk=-open sesame", "hidden=true"} <= set(written[0].splitlines()), written
PYTHON

kings-corner uninstall
check "uninstalling leaves only the data" \
    test -z "$(find /etc /opt /boot /usr/local -name '*kings-corner*')" -a -s $DATA/games.sqlite3

"$NEW/systemd/install.sh" >/dev/null
check "a fresh install has a hotspot in waiting" \
    test "$(grep -cxE 'ssid=Kings Corner|autoconnect=false|pmf=1|psk=.{12}' $PROFILE)" -eq 4
start
check "and takes the games up again" test "$(get state | jq --raw-output '.moves[-1]')" = '5C>E'
stop
echo "The upgrade passed."
