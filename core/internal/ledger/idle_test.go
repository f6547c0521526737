package ledger_test

import (
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/sdk"
)

func perhaps(c sdk.Change) sdk.Change {
	c.Review = "perhaps"
	return c
}

func TestAChangeThatWouldChangeNothing(t *testing.T) {
	concert := about("concert", undated)
	off, back := intent(sdk.Cancel, concert), intent(sdk.Reinstate, concert)
	later := move(concert, sdk.Revision{Start: date(6)})
	backLater := intent(sdk.Reinstate, about("concert", march(5, 20)))
	backLater.Otherwise = prose("Concert", march(5, 20))
	moved, gone := termWith("5 18", "6 18"), termWith("Concert 5 18:00, ", "")
	for name, c := range map[string]struct {
		earlier     []sdk.Change
		change      sdk.Change
		waits, want string
	}{
		"a move said twice":         {[]sdk.Change{later}, later, "", moved},
		"a cancellation said twice": {[]sdk.Change{off}, off, "", gone},
		"still on":                  {nil, back, "", term},
		"still on at its new time":  {[]sdk.Change{later}, intent(sdk.Reinstate, about("concert", date(6))), "", moved},

		"a move to where it always was": {nil, move(concert, sdk.Revision{Start: date(5)}), "check Concert 5 18:00: unclear", term},
		"a doubted word that it stands": {nil, perhaps(back), "check Concert 5 18:00: unclear", term},
		"back to the first date":        {[]sdk.Change{later}, back, "update Concert 5 18:00: unsure", term},
		"doubted news of what is off":   {[]sdk.Change{off}, perhaps(off), "add Concert 5 18:00: unsure reader_doubt", term},
		"back on, but later":            {[]sdk.Change{off}, backLater, "add Concert 5 20:00: unsure", termWith("5 18", "5 20")},
	} {
		t.Run(name, func(t *testing.T) {
			r := termRig(t)
			for _, earlier := range c.earlier {
				r.change(school, earlier)
			}
			before := r.dates()
			r.change(school, c.change)
			r.wantDates(before)
			again := ledger.Reading{Changes: []sdk.Change{c.change}}
			r.reread(r.mails, school, again)
			if c.waits != "" {
				r.must(r.Accept(t.Context(), r.wantWaiting(c.waits)[0].ID, ledger.Edit{}))
				r.reread(r.mails, school, again)
			}
			r.wantWaiting()
			r.wantDates(c.want)
		})
	}
}

func TestAFaintChangeCountsOnlyIfItsSenderHasEvents(t *testing.T) {
	r := termRig(t)
	off := perhaps(intent(sdk.Cancel, about("concert", undated)))
	off.Confidence = 0.05
	r.change(school, off)
	r.must(r.Accept(t.Context(), r.wantWaiting("check Concert 5 18:00: unclear")[0].ID, ledger.Edit{}))
	r.wantDates(term)

	r.change(school, off)
	item := r.wantWaiting("check Concert 5 18:00: unclear")[0]
	r.must(r.AcceptFor(t.Context(), item.ID, item.Others[0].ID))
	r.wantDates(termWith("Concert 5 18:00, ", ""))

	if outcomes := newRig(t).change(school, off); len(outcomes) != 0 {
		t.Errorf("got %+v", outcomes)
	}
}

func TestAFaintChangeThatFitsNothingIsToldAsAGuess(t *testing.T) {
	r := termRig(t)
	off := perhaps(intent(sdk.Cancel, about("regatta", date(20))))
	off.Confidence = 0.05
	r.change(school, off)
	r.wantWaiting("check regatta 20: unclear")
	r.wantDates(term)
}
