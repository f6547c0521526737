#!/bin/sh
# usage: fuzz.sh TIME
# Runs each fuzz target for that long, and goes on past those that fail.
set -eu
cd "$(dirname "$0")/.."

failed=
listing=$(go test -list '^Fuzz' ./...) || { echo "$listing" >&2; exit 1; }
# A package's targets are listed before its name.
targets=$(echo "$listing" | awk '
	/^Fuzz/ { names[++n] = $1 }
	$1 == "ok" { for (i = 1; i <= n; i++) print $2 ":" names[i]; n = 0 }')
for target in $targets; do
	echo "== $target"
	go test -run '^$' -fuzz "^${target#*:}\$" -fuzztime "$1" "${target%:*}" || failed="$failed $target"
done
[ -z "$failed" ] || { echo "Failed:$failed" >&2; exit 1; }
