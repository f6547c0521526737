package web

import (
	"errors"
	"net/http"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
)

const historyOnPage = 20

type historyView struct {
	frame
	Query                                   string
	Mails                                   []store.Mail
	Removed                                 []ledger.Entry
	Rejected                                []ledger.Item
	MailsPager, RemovedPager, RejectedPager pager
}

func (s *site) history(w http.ResponseWriter, r *http.Request) error {
	ctx, view := r.Context(), historyView{frame: s.frame(r, "History", "history"), Query: searchText(r)}
	mails, removed, rejected := &view.MailsPager, &view.RemovedPager, &view.RejectedPager
	*mails = s.pager(r, view.frame, "mails", historyOnPage)
	*removed = s.pager(r, view.frame, "removed", historyOnPage)
	*rejected = s.pager(r, view.frame, "rejected", historyOnPage)

	var errs [3]error
	view.Mails, errs[0] = s.Agent.Store.Read(ctx).FindMails(view.Query, mails.skip, mails.fetch())
	view.Removed, errs[1] = s.ledger.Removed(ctx, removed.skip+removed.fetch())
	view.Rejected, errs[2] = s.ledger.Rejected(ctx, rejected.skip+rejected.fetch())
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	view.Mails, view.Rejected = cut(mails, view.Mails), cutWhole(rejected, view.Rejected)
	// What was undone is among the rejected.
	view.Removed = slices.DeleteFunc(cutWhole(removed, view.Removed), func(e ledger.Entry) bool { return !e.Undoable })
	return render(s, w, http.StatusOK, "history.html", view)
}

type mailView struct {
	frame
	store.Mail
	Busy        bool
	Text        string
	Given       []ledger.Given
	Pager       pager
	Suggestions []ledger.Suggestion
	Draft       draft
	Steps       []audit.Entry
}

func (s *site) mail(w http.ResponseWriter, r *http.Request) error {
	view, err := s.loadMail(r, pathID(r))
	if err != nil {
		return err
	}
	return render(s, w, http.StatusOK, "mail.html", view)
}

func (s *site) loadMail(r *http.Request, id int64) (view mailView, err error) {
	read := s.Agent.Store.Read(r.Context())
	if view.Mail, err = read.Mail(id); err != nil {
		return view, err
	}
	view.frame, view.Draft = s.frame(r, "Mail", "history"), s.newDraft(r, view.Mail)
	view.Busy = view.State == store.Queued && view.Attempts == 0
	view.Steps = audit.ReadTrace(s.Agent.Config.DataDir, view.Trace, view.Traced)
	view.Pager = s.pager(r, view.frame, "given", resultsOnPage)

	var errs [3]error
	view.Given, errs[0] = s.ledger.OfMail(r.Context(), id, view.Pager.skip, view.Pager.fetch())
	view.Given = cut(&view.Pager, view.Given)
	view.Suggestions, errs[1] = s.ledger.Suggestions(r.Context(), id)
	view.Text, errs[2] = read.Text(id)
	return view, errors.Join(errs[:]...)
}

type sendersView struct {
	frame
	Lists []senderList
}

type senderList struct {
	Name, Meaning string
	// Configured are in the file, which the page does not change.
	Stored, Configured trust.Patterns
}

func (s *site) senders(w http.ResponseWriter, r *http.Request) error {
	read, configured := s.Agent.Store.Read(r.Context()), s.Agent.Config.Senders
	trusted, err := read.Senders(store.TrustedSender)
	if err != nil {
		return err
	}
	ignored, err := read.Senders(store.IgnoredSender)
	if err != nil {
		return err
	}
	return render(s, w, http.StatusOK, "senders.html", sendersView{s.frame(r, "Senders", "senders"), []senderList{
		{"Trusted", "Their sure events go on the calendar unasked, once your provider confirms who sent them.", trusted, configured.Trusted},
		{"Ignored", "Mail that arrives from them is not read.", ignored, configured.Ignored},
	}})
}
