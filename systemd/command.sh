#!/bin/bash
# `kings-corner` on the appliance. `doctor` and `card` must see what the service sees, so they run as its user.
set -euo pipefail

HERE=$(dirname "$(readlink -f "$0")")
# shellcheck source=systemd/common.sh
source "$HERE/common.sh"

readonly PROGRAM=$PROGRAM_DIR/current/bin/$NAME

as_service() {
    local subcommand=$1
    shift
    cd $DATA_DIR # lgpio needs a working directory that it can write to
    # Like the unit, this lends the right to listen on port 80.
    setpriv --reuid $NAME --regid $NAME --init-groups --inh-caps +net_bind_service --ambient-caps +net_bind_service \
        env HOME=$DATA_DIR $PROGRAM "$subcommand" --data $DATA_DIR --port $PORT "$@"
}

case ${1:-} in
doctor)
    need_root
    # Only one process can have the camera and the pins.
    if systemd_is_running && [[ $(systemctl is-active $NAME) == activ* ]]; then
        trap 'systemctl start --no-block $NAME' EXIT
        systemctl stop $NAME
    fi
    as_service "$@"
    ;;
card)
    need_root
    hotspot=()
    if [[ -e $HOTSPOT_PROFILE && -e $HOTSPOT_LOGIN ]]; then
        mapfile -t login <$HOTSPOT_LOGIN
        if hotspot_is_always_on; then
            hotspot=(--address "$HOTSPOT_ADDRESS" --wifi "${login[@]}")
        else
            export KINGS_CORNER_HOTSPOT=${login[0]}$'\n'${login[1]}
        fi
    fi
    as_service card "${hotspot[@]}" "${@:2}"
    ;;
hotspot | uninstall)
    exec "$HERE/$1.sh" "${@:2}"
    ;;
*)
    exec $PROGRAM "$@"
    ;;
esac
