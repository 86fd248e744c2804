#!/bin/bash
# Removes the referee. Games and settings stay, and a later install takes them up again.
set -euo pipefail

HERE=$(dirname "$(readlink -f "$0")")
# shellcheck source=systemd/common.sh
source "$HERE/common.sh"

[[ $# -eq 0 ]] || fail "Usage: sudo $NAME uninstall"
need_root

for unit in $UNIT $HELPER_UNIT; do
    if [[ -e $unit ]]; then
        ! systemd_is_running || systemctl stop "${unit##*/}"
        systemctl disable "${unit##*/}"
    fi
done
rm -rf $UNIT $HELPER_UNIT $BOOT_CARD $COMMAND $PROGRAM_DIR $HOTSPOT_PROFILE $HOTSPOT_LOGIN $RADIO_SETTINGS
! systemd_is_running || systemctl daemon-reload

# Or the next user to be given this number would own the games.
[[ ! -d $DATA_DIR ]] || chown -R root: $DATA_DIR
! getent passwd $NAME >/dev/null || userdel $NAME

echo "The referee is removed. Games and settings are still in $DATA_DIR; delete that folder to be rid of them."
