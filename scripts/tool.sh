#!/bin/sh
# usage: tool.sh PACKAGE@VERSION...
# Builds each Go tool into .tools/, unless that version of it is there.
set -eu
cd "$(dirname "$0")/.."

for tool; do
	package=${tool%@*}
	present=$(go version -m ".tools/${package##*/}" 2>/dev/null | awk '$1 == "mod" { print $3 }')
	[ "$present" = "${tool#*@}" ] && continue
	echo "Installing $tool into .tools/"
	GOBIN=$PWD/.tools go install "$tool"
done
