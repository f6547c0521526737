package assemble

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// reconcile makes a mail's events agree with one of its changes, and gives the change the event that it brings.
func reconcile(events []sdk.Event, c sdk.Change) ([]sdk.Event, sdk.Change) {
	at := func(t sdk.Time) int { return slices.IndexFunc(events, func(e sdk.Event) bool { return falls(e, t) }) }
	was, now := at(c.Target.Start), at(c.New.Start)
	switch {
	case c.Intent == sdk.Remind:
		c.Otherwise = events[0]
	case c.Intent == sdk.Reinstate && was >= 0:
		events[was].Status = sdk.Confirmed
	case c.Intent == sdk.Cancel && was >= 0 && c.Target.Start.Zone.Name != "" && events[was].RRule == "":
		events[was].Status, events[was].Stamp, events[was].Review = sdk.Cancelled, c.Stamp, cmp.Or(c.Review, events[was].Review)
	case c.Intent != sdk.Move || c.New.Start.IsZero():
	case now >= 0 && events[now].Status != sdk.Cancelled:
		if events[now].MovedFrom = c.Target.Start; was >= 0 && was != now {
			events = slices.Delete(events, was, was+1)
		}
	case was >= 0 && events[was].RRule == "":
		events[was] = moved(events[was], c)
	}
	return events, c
}

// excepted reports whether a change only names a date that a series of the same mail leaves out.
func excepted(events []sdk.Event, c sdk.Change) bool {
	return c.Intent == sdk.Cancel && slices.ContainsFunc(events, func(e sdk.Event) bool {
		return slices.ContainsFunc(e.ExDates, func(t sdk.Time) bool { return falls(sdk.Event{Start: t}, c.Target.Start) })
	})
}

// falls reports whether an event begins at t, as far as both are given.
func falls(e sdk.Event, t sdk.Time) bool {
	switch {
	case e.Kind == sdk.KindDeadline || t.IsZero():
		return false
	case e.AllDay || t.Zone.Name == "":
		return when.Midnight(e.Start.Wall).Equal(when.Midnight(t.Wall))
	}
	return e.Start.Instant().Equal(t.Instant())
}

// moved returns an event at the start that a change gives it. A plain date keeps its time of day.
func moved(e sdk.Event, c sdk.Change) sdk.Event {
	start := c.New.Start
	if start.Zone.Name == "" && !e.AllDay {
		start = sdk.Time{Wall: start.Wall.Add(e.Start.Wall.Sub(when.Midnight(e.Start.Wall))), Zone: e.Start.Zone}
	}
	end, allDay := c.New.End, start.Zone.Name == ""
	if end.IsZero() && !e.End.IsZero() && allDay == e.AllDay {
		end = sdk.Time{Wall: start.Wall.Add(e.End.Wall.Sub(e.Start.Wall)), Zone: start.Zone}
	}
	e.MovedFrom, e.Start, e.End, e.AllDay = e.Start, start, end, allDay
	e.Status, e.Stamp, e.Evidence, e.Review = sdk.Confirmed, c.Stamp, c.Evidence, cmp.Or(c.Review, e.Review)
	e.UID = uid(e)
	return e
}
