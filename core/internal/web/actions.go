package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/inbox"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
)

// errSettled is for a decision on items of which none waits any more.
var errSettled = errors.New("settled already")

// doubleTap is longer than the gap in a double tap, and shorter than it takes to read a card.
const doubleTap = 400 * time.Millisecond

// hasty reports whether a form was sent before anyone could have seen it: the
// second tap of two has landed on whatever the first one moved under the finger.
func hasty(r *http.Request) bool {
	age := time.Since(time.UnixMilli(number(r.PostFormValue("shown"))))
	return age >= 0 && age < doubleTap
}

// act serves a form that is one step.
func (s *site) act(do func(*http.Request, *ledger.Step) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		return s.step(w, r, func(st *ledger.Step) (string, error) { return "", do(r, st) })
	}
}

// step makes a step, and sends the browser to the place that do names, or else back.
func (s *site) step(w http.ResponseWriter, r *http.Request, do func(*ledger.Step) (place string, _ error)) error {
	if hasty(r) {
		return s.sendTo(w, r, "", url.Values{"note": {"hasty"}, "did": {r.PostFormValue("did")}})
	}
	var place string
	id, err := s.ledger.Do(r.Context(), func(st *ledger.Step) (err error) {
		place, err = do(st)
		return err
	})
	if errors.Is(err, errSettled) {
		return s.sendTo(w, r, "", url.Values{"note": {"settled"}})
	} else if err != nil {
		return err
	}
	s.Agent.Changed()
	return s.sendTo(w, r, place, url.Values{"did": {strconv.FormatInt(id, 10)}})
}

func (s *site) sendTo(w http.ResponseWriter, r *http.Request, place string, more url.Values) error {
	back := r.PostFormValue("back")
	if at := r.URL.Query().Get("at"); at != "" {
		back += "#" + at
	}
	http.Redirect(w, r, s.address(cmp.Or(place, back), more), http.StatusSeeOther)
	return nil
}

func (s *site) revert(w http.ResponseWriter, r *http.Request) error {
	if hasty(r) {
		return s.sendTo(w, r, "", url.Values{"note": {"hasty"}, "did": {r.PathValue("id")}})
	}
	if err := s.ledger.Revert(r.Context(), pathID(r)); err != nil {
		return err
	}
	s.Agent.Changed()
	return s.sendTo(w, r, "", url.Values{"did": {r.PathValue("id")}})
}

// decideMany decides just the items that the form lists, which are those that the user saw.
func (s *site) decideMany(r *http.Request, st *ledger.Step) error {
	form, decide, ids := r.PostForm, st.AcceptAll, r.PostFormValue("accept")
	switch {
	case form.Has("ignore"):
		return s.settle(r, st, store.IgnoredSender, func() (int, error) { return 0, nil })
	case form.Has("trust"):
		return s.settle(r, st, store.TrustedSender, func() (int, error) { return st.AcceptAll(numbers(form.Get("trust"))) })
	case form.Has("reject"):
		decide, ids = st.RejectAll, form.Get("reject")
	}
	if count, err := decide(numbers(ids)); err != nil || count > 0 {
		return err
	}
	return errSettled
}

func (s *site) decideOne(w http.ResponseWriter, r *http.Request) error {
	if r.PathValue("action") == "accept" && r.PostFormValue("was") != "" {
		return s.saveAndAccept(w, r)
	}
	return s.act(s.decide)(w, r)
}

func (s *site) decide(r *http.Request, st *ledger.Step) error {
	id, action := pathID(r), r.PathValue("action")
	if action == "keep-both" || action == "redirect" && r.PostForm.Has("back") {
		if err := mustWait(st, id); err != nil {
			return err
		}
	}
	switch action {
	case "accept":
		return st.Accept(id, plainEdit(r))
	case "reject":
		return st.Reject(id)
	case "redirect":
		return st.AcceptFor(id, number(r.PostFormValue("event")))
	case "keep-both":
		return st.KeepBoth(id)
	case "trust":
		return s.settle(r, st, store.TrustedSender, func() (int, error) { return 1, st.Accept(id, ledger.Edit{}) })
	case "ignore":
		return s.settle(r, st, store.IgnoredSender, func() (int, error) { return 1, st.Reject(id) })
	}
	return store.ErrNotFound
}

func mustWait(st *ledger.Step, id int64) error {
	if waits, err := st.Waits(id); err != nil || waits {
		return err
	}
	return errSettled
}

// settle decides the items that the form names, and then gives their sender a standing.
func (s *site) settle(r *http.Request, st *ledger.Step, standing store.Standing, decide func() (int, error)) error {
	sender := r.PostFormValue("sender")
	pattern, err := trust.ParsePattern(sender)
	// A sender called *@domain must not get the whole domain trusted.
	if err != nil || string(pattern) != sender || sender[0] == '@' {
		return fmt.Errorf("%w: %q is not a plain address", ledger.ErrInvalid, sender)
	}
	decided, err := decide()
	if err == nil {
		_, err = st.Settle(pattern, standing, s.Agent.Config.Senders, decided)
	}
	return err
}

// changeSender is for a sender whom the user has typed or picked from their list.
func (s *site) changeSender(r *http.Request, st *ledger.Step) error {
	standing, ok := map[string]store.Standing{"trust": store.TrustedSender, "ignore": store.IgnoredSender, "forget": store.UnknownSender}[r.PathValue("action")]
	if !ok {
		return store.ErrNotFound
	}
	pattern, err := trust.ParsePattern(r.PostFormValue("sender"))
	if err != nil {
		return fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	}
	_, err = st.Settle(pattern, standing, s.Agent.Config.Senders, 0)
	return err
}

// plainEdit reads the fields that a script may post, which are spelt as on the command line.
func plainEdit(r *http.Request) ledger.Edit {
	field := func(name string) *string {
		if value := r.PostFormValue(name); r.PostForm.Has(name) {
			return &value
		}
		return nil
	}
	edit := ledger.Edit{Title: field("title"), Location: field("location"), Start: field("start"), End: field("end")}
	edit.EndFollows = edit.End != nil
	return edit
}

func (s *site) dismiss(r *http.Request, st *ledger.Step) error { return st.Dismiss(pathID(r)) }

func (s *site) retry(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.Agent.Retry(r.Context(), pathID(r), false); err != nil {
		return err
	}
	return s.sendTo(w, r, "", url.Values{"read": {r.PathValue("id")}})
}

func (s *site) fetchLink(w http.ResponseWriter, r *http.Request) error {
	if hasty(r) {
		return s.sendTo(w, r, "", url.Values{"note": {"hasty"}})
	}
	if _, err := s.Agent.FetchLink(r.Context(), pathID(r), false); err != nil {
		return err
	}
	return s.sendTo(w, r, "", url.Values{"read": {r.PathValue("id")}})
}

// maxReported is how many of the mails just handed in get a line of their own.
const maxReported = 20

// upload takes files as the drop folder does. It goes on past one that is too large.
func (s *site) upload(w http.ResponseWriter, r *http.Request) (refused error) {
	var ids []string
	parts, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err != nil || part.FileName() == "" {
			continue
		}
		for message := range inbox.Split(part.FileName(), part) {
			if message.Err != nil {
				refused = errors.Join(refused, fmt.Errorf("%w: %s: %w", ledger.ErrInvalid, message.Source, message.Err))
				continue
			}
			mail, err := s.Agent.Accept(r.Context(), agent.Arrival{Raw: message.Raw, Way: store.Handed, Source: message.Source})
			if err != nil {
				return err
			}
			ids = append(ids, strconv.FormatInt(mail.ID, 10))
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	case refused != nil:
		return refused
	case len(ids) == 0:
		return fmt.Errorf("%w: no file with a mail in it was chosen", ledger.ErrInvalid)
	}
	http.Redirect(w, r, s.address("", url.Values{"read": {strings.Join(ids[:min(len(ids), maxReported)], ",")}}), http.StatusSeeOther)
	return nil
}
