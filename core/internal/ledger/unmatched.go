package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// unmatched deals with a change that fits no known event. If its sender has
// coming events, the user is told, with an item that changes nothing by itself.
func (r *recorder) unmatched(m mention) error {
	if done, err := r.changeNewSeries(m); done || err != nil {
		return err
	}
	shown := m.Otherwise
	if shown.Start.IsZero() {
		shown = sdk.Event{Title: cmp.Or(m.Target.Words, r.mail.Subject), Start: m.Target.Start, AllDay: calendar.IsDate(m.Target.Start), Evidence: m.Evidence}
	}
	coming, err := r.sendersEvents(m.Change)
	if err != nil {
		return err
	}
	// A cancellation is kept in case it overtook its event, but it has changed nothing.
	for i := range r.results {
		if kept := &r.results[i]; kept.order == m.order && kept.Event.Status == sdk.Cancelled {
			kept.silent = true
		}
	}
	past := !shown.Start.IsZero() && calendar.IsOver(shown, r.Now()) && !calendar.Onward(m.Change) && m.Target.Through.IsZero()
	if len(coming) == 0 || past || m.Intent == sdk.Remind {
		if m.Otherwise.Status == sdk.Cancelled || m.Otherwise.Start.IsZero() && !faint(m.Change) {
			r.report(m, shown, NotFound, "no event fits: "+calendar.Tell(m.Change, r.written.Location()))
		}
		return nil
	}
	if faint(m.Change) {
		return r.notice(m, shown, Unclear, coming)
	}
	return r.notice(m, shown, Unmatched, coming)
}

// faint reports whether the reader only guesses at a change, in case its sender has an event.
func faint(c sdk.Change) bool { return 0 < c.Confidence && c.Confidence < 0.2 }

// idle deals with a change that would leave its event as it is. That is no news if
// it was said before, but a misread one must not pass for that.
func (r *recorder) idle(m mention, fit match.Fit, others []int64) error {
	if !match.Misread(m.Change, fit) {
		r.report(m, fit.Event, Unchanged, "")
		return nil
	}
	return r.notice(m, outline(fit.Event), Unclear, others)
}

// outline is what a notice shows of an event.
func outline(e sdk.Event) sdk.Event {
	return sdk.Event{Title: e.Title, Start: e.Start, End: e.End, AllDay: e.AllDay, Location: e.Location}
}

// changeNewSeries applies a change to a series that its own mail announced: "but not on the 5th".
func (r *recorder) changeNewSeries(m mention) (done bool, err error) {
	var fresh []*match.Candidate
	for _, result := range r.results {
		if s := result.series; s != nil && !s.owned && calendar.Repeats(result.Event) && !m.Target.Start.IsZero() && m.Intent != sdk.Move {
			if c := r.candidate(s.series, false); c != nil {
				fresh = append(fresh, c)
			}
		}
	}
	fits := r.matcher.Find(m.Change, fresh)
	if len(fits) == 0 || fits[0].Verdict != match.Sure {
		return false, nil
	}
	_, err = r.revise(m, fits[0], "", nil)
	return true, err
}

// sendersEvents returns the first coming events of the mail's sender or their organisation, as they were before it.
func (r *recorder) sendersEvents(c sdk.Change) (ids []int64, err error) {
	candidates, err := r.candidates(c, r.lists[stillComing])
	for _, k := range candidates {
		if _, coming := calendar.Next(k.Events, r.Now()); coming && k.Own() && !k.OnlyHere && r.loaded[k.ID].Revision > 0 && len(ids) < maxOthers {
			ids = append(ids, k.ID)
		}
	}
	return ids, err
}

// notice stores the item for a change that came to nothing, in a series of its own that never reaches a calendar.
func (r *recorder) notice(m mention, shown sdk.Event, why store.Code, others []int64) error {
	if action, reason := r.rule(shown); action == config.Drop {
		r.report(m, shown, Dropped, reason)
		return nil
	}
	told := calendar.Tell(m.Change, r.written.Location())
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s", r.mail.Digest, told))
	shown.UID, shown.Status, shown.Evidence = fmt.Sprintf("change-%x@emaildrop", sum[:12]), sdk.Cancelled, m.Evidence
	s, err := r.create(shown)
	if err != nil {
		return err
	}
	var d decision
	if d.because(why, sentences[why]+": "+told); r.doubt != "" {
		d.because(SenderDoubt, r.doubt)
	}
	r.results = append(r.results, result{Outcome: Outcome{shown, Held, d.reason()}, series: s, order: m.order})
	if err := r.Audit.Append(audit.Entry{Trace: r.mail.Trace, Kind: audit.KindReview, UID: s.UID, Action: "held"}); err != nil {
		return err
	}
	v := r.version(s, shown)
	v.State, v.Codes, v.Reason, v.Inferred, v.Others = store.Waiting, d.codes, d.reason(), &m.Change, others
	return s.add(r.tx, v)
}

func isNotice(v store.Version) bool {
	return slices.Contains(v.Codes, Unmatched) || slices.Contains(v.Codes, Unclear)
}
