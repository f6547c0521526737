package weights_test

import (
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/weights"
	"github.com/emaildrop/emaildrop/sdk"
)

// The trees know a fact by its place, so one that is added or moved needs `make train`.
func TestWeightsWereTrainedOnTodaysFacts(t *testing.T) {
	text := "Choir is every Tuesday from May 4 at 7pm in the gym. The concert has moved from May 8 to May 9."
	sheet, _ := prose.Propose(sdk.Mail{Subject: "Choir", Text: text, Sent: time.Date(2027, 4, 16, 9, 0, 0, 0, time.UTC)}, prose.Reader{Zone: time.UTC})
	model, mail := weights.Model(), features.Of(sheet)
	mail.Naming = true
	records := model.Weigh(mail)
	readings := model.Read(mail, records)
	r, remark := readings[0], model.Interpret(mail, features.Remark{Record: sheet.Whole(2)})
	record, intent, remarks := mail.Record(r.Record), mail.Intent(2), mail.Remarks()[0]
	clue, name := mail.Clues(remark, sheet.Clues(2))[0], mail.Names(remark, decide.Subjects(mail, remark))[0]
	for q, sample := range map[decide.Question]features.Sample{
		decide.Event: record, decide.Deadline: record, decide.Cancelled: record, decide.Offered: record,
		decide.Start:  mail.Starts(r.Weighed, sheet.Starts(r.Record))[0],
		decide.Title:  mail.Titles(records, 0, sheet.Titles(records[0].Record))[0],
		decide.Place:  mail.Venues(r.Record, r.Title(), sheet.Places(r.Record))[0],
		decide.End:    mail.Ends(r.Record, r.Start(), sheet.Ends(r.Record, r.Start()))[0],
		decide.Series: mail.Repeats(r.Record, r.Start(), sheet.Series(r.Record, r.Start()))[0],
		decide.Same:   mail.Pair(r, r),
		decide.Right:  mail.Group(model.Group(mail, readings), 0),
		decide.Alters: remarks, decide.Reminds: remarks,
		decide.Moves: intent, decide.MovesOn: intent, decide.Cancels: intent, decide.Ends: intent, decide.Reinstates: intent,
		decide.Old: clue, decide.New: clue, decide.About: name, decide.NewPlace: name,
	} {
		if !slices.Equal(sample.Names, model.Facts(q)) || len(sample.Facts) != len(sample.Names) {
			t.Errorf("the facts of %q are not those that it was trained on; run: make train", q)
		}
	}
}

func TestFilesThatAreCutShortAreRefused(t *testing.T) {
	if _, err := decide.Load(weights.Vectors[:1000], fstest.MapFS{}); err == nil {
		t.Error("half the vectors were taken")
	}
	if _, err := decide.Load(weights.Vectors, fstest.MapFS{"event.judge": {Data: []byte("\x09\x00\x00\x00short")}}); err == nil {
		t.Error("half a judge was taken")
	}
}
