// Package prose finds the events that a mail announces in words.
package prose

import (
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Reader is the person for whom a mail is read.
type Reader struct {
	// Zone places every time that names no zone of its own.
	Zone *time.Location
	// DateOrder says how to read 3/4.
	DateOrder sdk.DateOrder
}

// Read returns the events that mail announces. mail.Sent must not be zero.
func Read(sdk.Mail, Reader) (events []sdk.Event, warnings []string) {
	return nil, []string{"prose is not read yet"}
}

// Outdoor reports whether the weather matters to an event.
func Outdoor(title, location, context string) bool { return false }

// Date returns the time that the date words of quote stand for.
func Date(quote string, mail sdk.Mail, reader Reader) (sdk.Event, bool) { return sdk.Event{}, false }
