#!/bin/bash
# The installer, `doctor` and `replay` on an emulated Pi 4's processor. It says nothing about speed.
# It needs root, mmdebstrap, qemu-user-static, jq and Linux 6.7. Usage: on_arm.sh [bookworm|trixie]
set -euo pipefail

# shellcheck source=tests/benchmarks/appliance/debian.sh
source "$(dirname "$0")/debian.sh"
become_private "$@"
emulate_arm
make_system arm64 "${1:-bookworm}" ca-certificates systemd python3-venv python3-numpy network-manager
add_source
install_referee
inside /opt/kings-corner/current/bin/pip list | grep -iE '^(numpy|opencv|ai.edge|av |cryptography)'

echo "== replay, after $SECONDS s"
(cd "$REPOSITORY" && .venv/bin/python -m tests.benchmarks.appliance.short_film "$ROOT/root/film.mp4")
inside kings-corner replay /root/film.mp4 --players Ann,Bo --json | tee "$WORK/replay.json"
jq --exit-status --slurpfile truth "$ROOT/root/film.json" \
    '{piles, moves} == ($truth[0] | {piles, moves})' "$WORK/replay.json"

echo "== doctor, after $SECONDS s"
# The right to port 80 counts only in a network of this namespace's own.
inside unshare --net kings-corner doctor --camera none --json >"$WORK/doctor.json"
jq --raw-output '.findings[] | "\(.part): \(.state): \(.detail)"' "$WORK/doctor.json"
# An emulator is too slow to keep up, which is a warning. Not following the pace's film is a problem.
jq --exit-status '.findings | INDEX(.part) | ([.settings, .storage] | all(.state == "ok"))
    and all(.state != "problem") and (.reader.state | IN("ok", "warning"))' "$WORK/doctor.json"
echo "It passed, after $SECONDS s."
