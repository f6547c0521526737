package prose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/assemble"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/document"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/sdk"
)

// Date returns the Start, End, AllDay, RRule and any Review that the words of
// quote stand for in their plainest reading, with no model. They count from
// when the message that holds them was written.
func Date(quote string, mail sdk.Mail, reader Reader) (sdk.Event, bool) {
	sheet, _ := Propose(sdk.Mail{Sent: written(quote, mail, reader), Text: quote}, reader)
	dated := func(r *propose.Record) bool { return r.Kind == propose.Dated }
	repeated := func(r *propose.Record) bool { return r.Kind == propose.Repeated }
	at := slices.IndexFunc(sheet.Records, dated)
	if at < 0 {
		at = slices.IndexFunc(sheet.Records, repeated)
	}
	if at < 0 && len(sheet.Dates) > 0 { // a day that is past gives no record
		day := sheet.DayOf(sheet.Dates[0])
		return sdk.Event{Start: sdk.Time{Wall: day.Time}, AllDay: true}, !day.IsZero()
	}
	if at < 0 {
		return sdk.Event{}, false
	}
	r := sheet.Records[at]
	starts := sheet.Starts(r)
	start := starts[max(slices.IndexFunc(starts, func(s propose.Start) bool { return !s.AllDay() }), 0)]

	ends := sheet.Ends(r, start)
	end := ends[max(slices.IndexFunc(ends, func(e propose.End) bool {
		return !e.IsZero() && e.Words == start.Clock && (e.Date == r.Words || e.Date == propose.Ref{})
	}), 0)]
	series := sheet.Series(r, start)
	e := assemble.Times(start, end, series[min(len(series)-1, 1)])
	e.Review = cmp.Or(start.Day.Doubt, start.Hours.Doubt)
	otherDay := func(other *propose.Record) bool { return dated(other) && !other.Days[0].Equal(start.Day.Time) }
	if e.Review == "" && e.RRule == "" && slices.ContainsFunc(sheet.Records, otherDay) {
		e.Review = "The words name more than one day."
	}
	return e, true
}

// written returns when the message that holds a quote was sent.
func written(quote string, mail sdk.Mail, reader Reader) time.Time {
	doc := document.Parse(mail, reader.Zone, reader.DateOrder)
	at := strings.Index(doc.Text, quote)
	for _, s := range doc.Sentences {
		if !s.Subject && s.Tokens[0].Start <= at && at < s.Tokens[len(s.Tokens)-1].End {
			return doc.Messages[s.Message].Sent
		}
	}
	return doc.Messages[0].Sent
}
