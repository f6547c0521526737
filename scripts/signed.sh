#!/bin/sh
# usage: go test -exec signed.sh
# Runs a test binary with the entitlement that a Mac asks of a virtual machine's host.
set -eu

codesign --force --sign - --entitlements "$(dirname "$0")/../chamber/vz.entitlements" "$1"
exec "$@"
