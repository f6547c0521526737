#!/bin/sh
# usage: axe.sh axe-core@VERSION
# Puts axe-core, which checks the page's accessibility, into .tools/axe, unless that version is there.
set -eu
cd "$(dirname "$0")/.."
mkdir -p .tools/axe
cd .tools/axe

[ "$(cat version 2>/dev/null)" = "$1" ] && exit 0
echo "Installing $1 into .tools/axe"
archive=$(npm pack --silent --ignore-scripts "$1")
tar -xzf "$archive" --strip-components=1 package/axe.min.js
rm "$archive"
echo "$1" >version
