#!/bin/sh
# usage: tagged.sh TAG
# Lists the packages that have more tests with that build tag than without.
set -eu
cd "$(dirname "$0")/.."

files='{{.ImportPath}} {{.TestGoFiles}} {{.XTestGoFiles}}'
without=$(go list -e -f "$files" ./...)
go list -e -tags "$1" -f "$files" ./... | grep -vxF "$without" | cut -d ' ' -f 1
