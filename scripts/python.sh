#!/bin/sh
# usage: python.sh REQUIREMENTS
# Installs pinned Python packages into .tools/python, unless that was done since the file changed.
set -eu
cd "$(dirname "$0")/.."

installed=.tools/python/$(basename "$1")
cmp -s "$1" "$installed" && exit 0
command -v python3 >/dev/null || { echo "Python 3.11 or later is missing. Put python3 on PATH and try again." >&2; exit 1; }
echo "Installing $1 into .tools/python"
[ -x .tools/python/bin/pip ] || python3 -m venv .tools/python
.tools/python/bin/pip install --quiet --disable-pip-version-check --requirement "$1"
cp "$1" "$installed"
