package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/sdk"
)

// askIfBackOn is for a mail in which the reader found no news. People put an event
// back on in endless ways, and nobody notices one that wrongly stays off. So the user
// is asked when the sender who called it off writes of it again.
func (r *recorder) askIfBackOn(changes []mention, sent time.Time) error {
	news := func(result result) bool { return result.Action != Unchanged && result.Action != NotFound }
	stillOff := func(m mention) bool { return m.Intent == sdk.Cancel && m.Review == "" && !r.matcher.IsReply() }
	if r.doubt != "" || slices.ContainsFunc(r.results, news) || slices.ContainsFunc(changes, stillOff) {
		return nil
	}
	back := sdk.Change{
		Intent: sdk.Reinstate, Origin: sdk.FromProse, Stamp: cmp.Or(sent, r.written), Evidence: r.mail.Subject,
		Review: "its sender writes of it again, after calling it off",
	}
	ids, err := r.tx.IDsComingOf(r.written, r.mail.Sender, maxComing)
	if err != nil {
		return err
	}
	candidates, err := r.candidates(back, ids)
	if err != nil {
		return err
	}
	for _, c := range candidates {
		off, ok := r.matcher.Recalls(c)
		if !ok || r.opening(c.ID).deleted() {
			continue
		}
		if _, err := r.revise(mention{back, len(r.results)}, match.Fit{Candidate: c, Event: off}, "", nil); err != nil {
			return err
		}
	}
	return nil
}
