#!/bin/sh
# usage: install.sh PREFIX [DESTDIR]
# Copies what is in bin/ to PREFIX/bin and PREFIX/libexec/emaildrop.
set -eu
bin=$(dirname "$0")/../bin
umask 022

# Some shells leave the ~ of `make install PREFIX=~/.local` as it is.
case $1 in
\~ | \~/*) prefix=${2-}$HOME${1#\~} ;;
*) prefix=${2-}$1 ;;
esac
parts=$prefix/libexec/emaildrop

if ! mkdir -p "$prefix/bin" "$parts" || [ ! -w "$prefix/bin" ] || [ ! -w "$parts" ]; then
	echo "Cannot write to $prefix. Run make install PREFIX=~/.local, or sudo scripts/install.sh $1" >&2
	exit 1
fi
rm -f "$parts"/emaildrop-plugin-*
install -m 755 "$bin"/emaildrop-guest "$bin"/emaildrop-keys "$bin"/emaildrop-plugin-* "$parts"
install -m 755 "$bin"/emaildrop "$prefix/bin"
