package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

const (
	itemsOnPage    = 100
	troubledOnPage = 10
	comingShown    = 5
)

type inboxView struct {
	frame
	progress
	Health        Health
	Waiting       int
	Senders       []senderGroup
	Pager         pager
	Troubled      []store.Mail
	TroubledPager pager
	Coming        []ledger.Entry
}

// A batch is the items that one button decides.
type batch []card

// IDs lists them for a form.
func (b batch) IDs() string {
	ids := make([]string, len(b))
	for i, c := range b {
		ids[i] = strconv.FormatInt(c.ID, 10)
	}
	return strings.Join(ids, ",")
}

// Anchor is the place to come back to.
func (b batch) Anchor() string { return b[0].Anchor }

type senderGroup struct {
	Sender string
	// Reason is why they all wait, if that is the same for each.
	Reason string
	Cards  batch
	Mails  []batch
}

type card struct {
	ledger.Item
	// Anchor names its place on the page, which the next card takes over.
	Anchor      string
	Excerpt     excerpt
	OwnReason   bool
	StandsAlone bool
}

func (s *site) inbox(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, view := r.Context(), inboxView{frame: s.frame(r, "Inbox", "inbox")}
	items, err := s.ledger.Waiting(ctx)
	if err != nil {
		return err
	}
	// By name, so that no decision changes the order of the rest.
	slices.SortStableFunc(items, func(a, b ledger.Item) int {
		return cmp.Or(cmp.Compare(a.Sender, b.Sender), cmp.Compare(a.Mail, b.Mail))
	})
	view.Waiting, view.Pager = len(items), s.pager(r, view.frame, "review", itemsOnPage)
	view.Senders = group(cutWhole(&view.Pager, items))

	view.TroubledPager = s.pager(r, view.frame, "troubled", troubledOnPage)
	var errs [4]error
	view.Troubled, errs[0] = s.Agent.Store.Read(ctx).TroubledMails(view.TroubledPager.skip + view.TroubledPager.fetch())
	view.Troubled = cutWhole(&view.TroubledPager, view.Troubled)
	view.Coming, errs[1] = s.ledger.Coming(ctx)
	view.Coming = view.Coming[:min(len(view.Coming), comingShown)]
	view.progress, errs[2] = s.progress(r)
	view.Health, errs[3] = s.Health(ctx)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	return render(s, w, http.StatusOK, "inbox.html", view)
}

func group(items []ledger.Item) (groups []senderGroup) {
	for i, item := range items {
		if i == 0 || item.Sender != items[i-1].Sender {
			groups = append(groups, senderGroup{Sender: item.Sender, Reason: item.Reason})
		}
		g := &groups[len(groups)-1]
		if g.Cards = append(g.Cards, card{Item: item, Anchor: fmt.Sprint("card-", i)}); item.Reason != g.Reason {
			g.Reason = ""
		}
	}
	for i := range groups {
		g := &groups[i]
		for j, c := range g.Cards {
			if j == 0 || c.Mail != g.Cards[j-1].Mail {
				g.Mails = append(g.Mails, nil)
			}
			c.OwnReason = g.Reason == ""
			g.Mails[len(g.Mails)-1] = append(g.Mails[len(g.Mails)-1], c)
		}
	}
	return groups
}

// progress is how far the reading of mail has come.
type progress struct {
	// Busy counts the mails that are yet to have their first try. One that waits
	// for another may do so for hours, which is no reason to keep asking.
	Busy int
	// Handed are the mails that the user has just handed in.
	Handed []handed
}

type handed struct {
	store.Mail
	Events int
}

func (s *site) progress(r *http.Request) (p progress, err error) {
	read := s.Agent.Store.Read(r.Context())
	if p.Busy, err = read.CountUntried(); err != nil {
		return p, err
	}
	ids := numbers(r.URL.Query().Get("read"))
	for _, id := range ids[:min(len(ids), maxReported)] {
		mail, err := read.Mail(id)
		if err != nil {
			return p, err
		}
		events, err := read.IDsOfMail(id)
		if err != nil {
			return p, err
		}
		p.Handed = append(p.Handed, handed{mail, len(events)})
	}
	return p, nil
}

type itemView struct {
	frame
	Card  card
	State store.VersionState
	Event ledger.Entry
	Form  *form
}

// item shows one item. Its address stays good when the item is overtaken or decided, as notices link to it.
func (s *site) item(w http.ResponseWriter, r *http.Request) error {
	view, err := s.loadItem(r)
	if err != nil {
		return err
	}
	return render(s, w, http.StatusOK, "item.html", view)
}

func (s *site) loadItem(r *http.Request) (view itemView, _ error) {
	item, state, event, err := s.ledger.Find(r.Context(), pathID(r))
	if err != nil {
		return view, err
	}
	view = itemView{frame: s.frame(r, "An item", "inbox"), State: state, Card: card{Item: item, OwnReason: true, StandsAlone: true, Anchor: r.URL.Query().Get("at")}}
	if view.Event, err = s.ledger.Entry(r.Context(), event); err != nil {
		return view, err
	}
	text, err := s.Agent.Store.Read(r.Context()).Text(item.Mail)
	view.Card.Excerpt = highlight(text, item.Event.Evidence)
	if state == store.Waiting && (item.Action == ledger.Added || item.Action == ledger.Updated) {
		view.Form = s.newForm(item.Event, nil)
		view.Form.OneDate = !item.Event.RecurrenceID.IsZero()
	}
	return view, err
}

func (s *site) saveAndAccept(w http.ResponseWriter, r *http.Request) error {
	err := s.step(w, r, func(st *ledger.Step) (string, error) {
		edit, err := formEdit(r)
		if err = cmp.Or(mustWait(st, pathID(r)), err); err != nil {
			return "", err
		}
		return "", st.Accept(pathID(r), edit)
	})
	if _, ok := errors.AsType[ledger.FieldError](err); !ok {
		return err
	}
	view, loadErr := s.loadItem(r)
	if loadErr != nil || view.Form == nil {
		return cmp.Or(loadErr, err)
	}
	view.Form.refill(r, err)
	return render(s, w, statusOf(err), "item.html", view)
}

// An excerpt is some words of a mail, and the text around them.
type excerpt struct{ Before, Words, After string }

func highlight(text, words string) excerpt {
	const context = 240
	before, after, found := strings.Cut(text, words)
	if !found || words == "" {
		return excerpt{Words: words}
	}
	if cut := len(before) - context; cut > 0 {
		before = "…" + strings.TrimLeftFunc(before[cut:], func(r rune) bool { return r == utf8.RuneError })
	}
	return excerpt{strings.TrimLeft(before, "\n"), words, strings.TrimRight(plain.Clip(after, context), "\n")}
}
