#!/bin/sh
# Puts examples/mail on a calendar in a scratch folder, whatever the user's own configuration.
set -eu
cd "$(dirname "$0")/.."

EMAILDROP_DATA_DIR=$(mktemp -d "${TMPDIR:-/tmp}/emaildrop-demo.XXXXXX")
export EMAILDROP_DATA_DIR EMAILDROP_CONFIG=emaildrop.hcl TZ=America/New_York
unset EMAILDROP_BACKEND

show() {
	printf '\n%s\n$ emaildrop' "$1"
	shift
	printf ' %s' "$@"
	printf '\n'
	bin/emaildrop "$@"
}

show "Each mail is read in a new virtual machine. The first ones take a few seconds more." \
	process --now 2027-05-04T09:00:00-04:00 examples/mail/*.eml
show "On the calendar:" events
show "Waiting for you:" review
printf '\nThe calendar is in %s/calendar, one .ics file an event.\n' "$EMAILDROP_DATA_DIR"
