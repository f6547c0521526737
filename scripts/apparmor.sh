#!/bin/sh
# Stops with the cure if AppArmor keeps bubblewrap from working, as on Ubuntu 24.04.
set -eu

[ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null)" = 1 ] || exit 0
# Root is exempt, but starts chambers as nobody.
[ "$(id -u)" != 0 ] || set -- setpriv --reuid 65534 --regid 65534 --clear-groups
"$@" bwrap --unshare-all --ro-bind / / true && exit 0

cat >&2 <<END
AppArmor keeps bubblewrap, which the tests use, from making user namespaces. To allow that, run:
  sudo cp examples/bwrap.apparmor /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap
END
exit 1
