#!/bin/sh
# usage: build.sh VERSION
# Builds bin/emaildrop, and beside it the guest and the bundled plugins.
set -eu
cd "$(dirname "$0")/.."
command -v go >/dev/null || { echo "Building needs Go: https://go.dev/dl/" >&2; exit 1; }
stage=bin/.stage
mkdir -p $stage

# publish puts a staged binary into bin/, in one step and only if it changed.
# Go touches even an unchanged one, and the chamber's cache goes by file times.
publish() {
	cmp -s "$stage/$1" "bin/$2" && return
	cp "$stage/$1" "$stage/new.$$"
	mv -f "$stage/new.$$" "bin/$2"
	echo "built bin/$2"
}

[ -f bin/emaildrop ] || echo "Building emaildrop; the first time takes a few minutes."

# What runs in a chamber is for Linux everywhere.
plugins=$(for main in plugins/*/main.go; do echo "./${main%/main.go}"; done)
# shellcheck disable=SC2086 # a list
CGO_ENABLED=0 GOOS=linux go build -ldflags '-s -w' -o $stage/ ./guest ./guest/keys $plugins

ldflags="-s -w -X $(go list -m)/core/internal/host.version=$1"
if [ "$(go env GOOS)" = darwin ]; then
	[ "$(uname -s)" = Darwin ] || { echo "A Mac's binary is built and signed only on a Mac." >&2; exit 1; }
	CGO_ENABLED=1 go build -ldflags "$ldflags" -o $stage/unsigned .
	cp $stage/unsigned $stage/emaildrop
	codesign --force --sign - --entitlements chamber/vz.entitlements $stage/emaildrop
else
	CGO_ENABLED=0 go build -ldflags "$ldflags" -o $stage/emaildrop .
fi

for old in bin/emaildrop-plugin-*; do
	[ -f "plugins/${old#bin/emaildrop-plugin-}/main.go" ] || rm -f "$old"
done
for plugin in $plugins; do
	publish "${plugin##*/}" "emaildrop-plugin-${plugin##*/}"
done
publish guest emaildrop-guest
publish keys emaildrop-keys
publish emaildrop emaildrop
