// Package ics reads and writes iCalendar files.
package ics

import (
	"errors"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

type Calendar struct {
	Method   string
	Events   []sdk.Event
	Warnings []string
}
type Style struct{ Reminder time.Duration }
type windowsName struct{ name, iana string }

func Parse(data []byte, zone *time.Location) (Calendar, error) {
	return Calendar{}, errors.ErrUnsupported
}
func Render(events []sdk.Event, style Style) ([]byte, error) { return nil, errors.ErrUnsupported }
func WindowsZone(name string) (iana string, ok bool)         { return "", false }
