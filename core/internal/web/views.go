package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

// listed bounds each list on a page.
const listed = 100

type homeView struct {
	Health   Health
	Review   []reviewCard
	Waiting  int
	Coming   []ledger.Entry
	Troubled []store.Mail
	FeedURL  string
}

type reviewCard struct {
	ledger.Item
	Excerpt excerpt
}

func (p *Page) home(r *http.Request) (view homeView, err error) {
	ctx, events := r.Context(), p.Agent.Ledger
	read := p.Agent.Store.Read(ctx)
	items, err := events.Waiting(ctx)
	if err != nil {
		return view, err
	}
	for _, item := range items[:min(len(items), listed)] {
		text, err := read.Text(item.Mail)
		if err != nil {
			return view, err
		}
		view.Review = append(view.Review, reviewCard{item, highlight(text, item.Event.Evidence)})
	}
	view.Waiting, view.FeedURL = len(items), p.FeedURL
	if view.Coming, err = events.Coming(ctx); err != nil {
		return view, err
	}
	view.Coming = view.Coming[:min(len(view.Coming), listed)]
	if view.Troubled, err = read.TroubledMails(10); err != nil {
		return view, err
	}
	view.Health, err = p.Health(ctx)
	return view, err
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

type historyView struct {
	Mails    []store.Mail
	Removed  []ledger.Entry
	Rejected []ledger.Item
}

func (p *Page) history(r *http.Request) (view historyView, _ error) {
	ctx, events := r.Context(), p.Agent.Ledger
	var errs [3]error
	view.Mails, errs[0] = p.Agent.Store.Read(ctx).RecentMails(listed)
	view.Rejected, errs[1] = events.Rejected(ctx, listed)
	view.Removed, errs[2] = events.Removed(ctx, listed)
	view.Removed = slices.DeleteFunc(view.Removed, func(e ledger.Entry) bool { return e.Mail == 0 })
	return view, errors.Join(errs[:]...)
}

type mailView struct {
	store.Mail
	Text  string
	Steps []audit.Entry
}

func (p *Page) mail(r *http.Request) (view mailView, err error) {
	read := p.Agent.Store.Read(r.Context())
	if view.Mail, err = read.Mail(pathID(r)); err != nil {
		return view, err
	}
	view.Steps = audit.ReadTrace(p.Agent.Config.DataDir, view.Trace, view.Traced)
	view.Text, err = read.Text(view.ID)
	return view, err
}
