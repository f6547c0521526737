#!/bin/sh
# usage: generate.sh [--check]
# Writes the Go code for the plugin protocol, or only checks that it is up to date.
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/.tools:$PATH
cd sdk/protocol

[ "${1-}" = --check ] || exec buf generate

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
buf generate --output "$fresh"
for file in "$fresh"/*; do
	diff -u "${file##*/}" "$file" || { echo "sdk/protocol is out of date: run make generate" >&2; exit 1; }
done
