#!/bin/sh
# usage: cyrus.sh
# Unpacks Debian's or Ubuntu's Cyrus into .tools/cyrus, with the libraries that this
# system lacks. Installing it would start mail servers.
set -eu
cd "$(dirname "$0")/.."

[ -d .tools/cyrus ] && exit 0
if ! command -v apt-get >/dev/null; then
	echo "Cyrus is fetched with apt-get. Without it, put a build of Cyrus with its CalDAV server in .tools/cyrus/usr/lib/cyrus." >&2
	exit 1
fi
echo "Unpacking Cyrus into .tools/cyrus"
rm -rf .tools/cyrus.new
mkdir -p .tools/cyrus.new
cd .tools/cyrus.new
apt-cache show cyrus-caldav >/dev/null 2>&1 || apt-get update -q
libraries=$(apt-get install -s --no-install-recommends cyrus-caldav | awk '/^Inst lib/ { print $2 }')
# shellcheck disable=SC2086 # a list
apt-get download -q cyrus-common cyrus-caldav cyrus-imapd $libraries
for package in *.deb; do
	dpkg -x "$package" root
done
mv root ../cyrus
cd ..
rm -r cyrus.new
