# shellcheck shell=bash
# Throwaway Debian systems for the benchmarks in this folder. They need root and mmdebstrap.
# CACHE may name a folder in which to keep the bare systems from one run to the next, and MIRROR a Debian mirror.

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
REPOSITORY=$(git -C "$HERE" rev-parse --show-toplevel)
EMULATION=()

# Runs this script again with users, mounts and processes of its own, so that it leaves nothing mounted, registered
# or running. Every user keeps its number.
become_private() {
    [[ $$ -ne 1 ]] || return 0
    unshare --user bash -c 'until grep -q . /proc/self/uid_map; do sleep 0.1; done
        exec unshare --mount --pid --fork --kill-child --mount-proc bash "$@"' - "$0" "$@" &
    local child=$!
    while [[ $(readlink /proc/$child/ns/user) == "$(readlink /proc/$$/ns/user)" ]]; do sleep 0.1; done
    echo 0 0 65536 >/proc/$child/gid_map
    echo 0 0 65536 >/proc/$child/uid_map
    trap 'kill -KILL $child' INT TERM
    wait $child
    exit
}

# Since Linux 6.7 this holds for the user namespace alone.
emulate_arm() {
    mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
    cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
    EMULATION=(QEMU_CPU=cortex-a72 PIP_COMPILE=no) # a Pi 4's; compiling unused modules would take an emulator long
}

# Takes an architecture, a release and packages. Sets WORK to a scratch folder, and ROOT to a fresh system in it.
make_system() {
    local architecture=$1 suite=$2 packages=${*:3} base device
    WORK=$(mktemp -d -t kings-corner-system.XXXXXX)
    ROOT=$WORK/root
    trap 'umount --quiet --lazy "$ROOT" || true; rm -rf --one-file-system "$WORK"' EXIT
    base=${CACHE:-$WORK}/$suite-$architecture-$(cksum <<<"$packages" | cut -d' ' -f1)
    if [[ ! -d $base ]]; then
        rm -rf --one-file-system "$base.part"
        mmdebstrap --mode=root --variant=apt --skip=check/qemu --architectures="$architecture" --include="$packages" \
            --dpkgopt=force-unsafe-io "$suite" "$base.part" "${MIRROR:-$(own_mirror)}"
        mv "$base.part" "$base"
    fi
    cp -a "$base" "$ROOT"
    mount --bind "$ROOT" "$ROOT" # `ip netns exec` needs / to be a mount
    for device in null zero random urandom; do
        touch "$ROOT/dev/$device"
        mount --bind /dev/$device "$ROOT/dev/$device"
    done
    ln -sfn /proc/self/fd "$ROOT/dev/fd"
}

own_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

inside() {
    chroot "$ROOT" env -i HOME=/root LC_ALL=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin \
        PIP_CERT=/root/certificates.crt "${EMULATION[@]}" "$@"
}

# Puts the last commit, or REVISION, in /root/source.
add_source() {
    mkdir "$ROOT/root/source"
    git -C "$REPOSITORY" archive "${REVISION:-HEAD}" | tar -x -C "$ROOT/root/source"
    echo "Revision $(git -C "$REPOSITORY" rev-parse --short "${REVISION:-HEAD}")"
}

# The real installer. Debian lacks Raspberry Pi's two packages, which it only imports, so empty ones stand in.
install_referee() {
    local name folder
    for name in picamera2 lgpio; do
        folder=$ROOT/root/python3-$name
        install -D -m 644 /dev/null "$folder/usr/lib/python3/dist-packages/$name.py"
        install -d -m 755 "$folder/DEBIAN"
        printf 'Package: python3-%s\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: stand-in\n' $name \
            >"$folder/DEBIAN/control"
        dpkg-deb --build "$folder"
        inside dpkg --install /root/python3-$name.deb
    done
    cp --remove-destination /etc/resolv.conf /etc/hosts "$ROOT/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$ROOT/root/certificates.crt" # a proxy may have its own
    install -m 755 <(printf '#!/bin/sh\nexit 101\n') "$ROOT/usr/sbin/policy-rc.d" # no package starts its service
    mkdir -p "$ROOT/boot/firmware"
    mount -t proc proc "$ROOT/proc"
    inside /root/source/systemd/install.sh
}

# Takes a release. One set of packages serves the cable and the virtual machine, so that CACHE does too.
make_pc() {
    make_system amd64 "$1" ca-certificates systemd-sysv udev dbus python3-venv python3-numpy network-manager \
        dnsmasq-base iproute2 wpasupplicant hostapd iw wireless-regdb netplan.io avahi-daemon linux-image-amd64
    install -D -t "$ROOT/root/scenes" "$HERE"/*.py
    add_source
}
