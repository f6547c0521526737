package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/calendar-writer/internal/dav"
	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

const maxReminderDays = 28

type settings struct {
	style   ics.Style
	account dav.Account
}

func readSettings(raw sdk.Settings) (settings, error) {
	var given struct{ Reminder, URL, Username, Password, Calendar string }
	if err := raw.Decode(&given); err != nil {
		return settings{}, err
	}
	reminder, err := parseReminder(given.Reminder)
	return settings{
		style: ics.Style{Reminder: reminder},
		account: dav.Account{
			URL:      strings.TrimSpace(given.URL),
			Username: strings.TrimSpace(given.Username),
			Password: strings.TrimRight(given.Password, "\r\n"), // as it is read from a file
			Calendar: strings.TrimSpace(given.Calendar),
		},
	}, err
}

func parseReminder(s string) (time.Duration, error) {
	const day = 24 * time.Hour
	if s = strings.TrimSpace(s); s == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(s)
	if digits, ok := strings.CutSuffix(s, "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(digits, 10, 8)
		d = time.Duration(days) * day
	}
	if err != nil || d < 0 || d > maxReminderDays*day {
		return 0, fmt.Errorf(`the setting reminder is %q: give a time of up to %d days, such as "30m", "2h" or "1d"`, s, maxReminderDays)
	}
	return d, nil
}
