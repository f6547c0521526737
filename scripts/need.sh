#!/bin/sh
# usage: need.sh NAME...
# Installs those of the named programs that are missing, with the system's
# package manager, after saying so.
set -eu
PATH=$PATH:/usr/sbin:/sbin

# A dash means that the manager has no such package.
table='
name       program             apt-get         dnf                      pacman              brew
qemu-x86   qemu-system-x86_64  qemu-system-x86 qemu-system-x86-core     qemu-system-x86     qemu
qemu-arm   qemu-system-aarch64 qemu-system-arm qemu-system-aarch64-core qemu-system-aarch64 qemu
bwrap      bwrap               bubblewrap      bubblewrap               bubblewrap          bubblewrap
git        git                 git             git                      git                 git
curl       curl                curl            curl                     curl                curl
dovecot    dovecot             dovecot-imapd   dovecot                  dovecot             dovecot
radicale   radicale            radicale        radicale3                radicale            -
swaks      swaks               swaks           swaks                    swaks               swaks
khal       khal                khal            khal                     khal                khal
vdirsyncer vdirsyncer          vdirsyncer      vdirsyncer               vdirsyncer          vdirsyncer
chromium   chromium            chromium        -                        chromium            -
npm        npm                 npm             nodejs-npm               npm                 node
'

has() { command -v "$1" >/dev/null; }

fail() { echo "$*" >&2; exit 1; }

# cell ROW COLUMN
cell() {
	echo "$table" | awk -v row="$1" -v column="$2" '
		$1 == "name" { for (i = 1; i <= NF; i++) at[$i] = i }
		$1 == row && column in at { print $(at[column]) }'
}

for manager in apt-get dnf pacman brew none; do
	has $manager && break
done

packages=
for name; do
	case "$name $(uname -m)" in
	"qemu x86_64") name=qemu-x86 ;;
	"qemu aarch64" | "qemu arm64") name=qemu-arm ;;
	esac
	program=$(cell "$name" program)
	[ -n "$program" ] || fail "There is no known $name for $(uname -m)."
	has "$program" && continue
	package=$(cell "$name" "$manager")
	[ "${package:--}" != - ] || fail "$program is missing, and no package of it is known here. Put it on PATH and try again."
	packages="$packages $package"
done
[ -n "$packages" ] || exit 0

case $manager in
apt-get) install="apt-get install -y -q --no-install-recommends$packages" ;;
dnf) install="dnf install -y$packages" ;;
pacman) install="pacman -S --needed --noconfirm$packages" ;;
brew) install="brew install$packages" ;;
esac

sudo=
if [ "$manager" != brew ] && [ "$(id -u)" != 0 ]; then
	has sudo || fail "Packages are missing, and there is no sudo. As root, run: $install"
	sudo=sudo
fi

echo "Installing what is missing: ${sudo:+sudo }$install"
if [ "$manager" = apt-get ]; then
	$sudo apt-get update -q || echo "Not every package list could be updated; going on with those there are."
fi
# shellcheck disable=SC2086 # a command line
$sudo env DEBIAN_FRONTEND=noninteractive $install
