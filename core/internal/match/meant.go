package match

import (
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

// Meant returns what a change more likely means, where the event that it fits
// shows that the reader, which never saw it, has the intent wrong. It is a guess.
func (m *Matcher) Meant(c sdk.Change, fit Fit) (_ sdk.Change, differs bool) {
	e, zone := fit.Event, m.now.Location()
	off, back := e.Status == sdk.Cancelled, c.Intent == sdk.Reinstate
	switch {
	case back && compareTimes(e.Start, c.Otherwise.Start, zone) == otherTime && !calendar.Repeats(e):
		c.Intent, c.New = sdk.Move, sdk.Revision{Start: c.Otherwise.Start, End: c.Otherwise.End} // on again, but later
	case fit.again:
		return c, false // what follows would undo what this very mail did
	case back && !off && m.now.Before(e.MovedFrom.Instant()) && compareTimes(e.Start, c.Target.Start, zone) < sameClock:
		c.Intent, c.New = sdk.Move, sdk.Revision{Start: e.MovedFrom, Onward: e.ThisAndFuture} // as first planned
	case off && (calendar.Postpones(c) || c.Intent == sdk.Cancel && c.Review != ""):
		c.Intent = sdk.Reinstate // what is off can only come back
	default:
		return c, false
	}
	return c, true
}

// Misread reports whether a change that would leave its event as it is was more
// likely misread than said twice.
func Misread(c sdk.Change, fit Fit) bool {
	neverMoved := c.Intent == sdk.Move && fit.Event.MovedFrom.IsZero() && c.New.Location == ""
	return fit.Own() && !fit.again && c.Intent != sdk.Remind && (c.Review != "" || neverMoved)
}
