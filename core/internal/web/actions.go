package web

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/inbox"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
)

func (p *Page) review(r *http.Request) error {
	ctx, events, id := r.Context(), p.Agent.Ledger, pathID(r)
	switch r.PathValue("action") {
	case "accept":
		return events.Accept(ctx, id, formEdit(r))
	case "redirect":
		event, _ := strconv.ParseInt(r.PostFormValue("event"), 10, 64) // 0 names nothing
		return events.AcceptFor(ctx, id, event)
	case "keep-both":
		return events.KeepBoth(ctx, id)
	case "reject":
		return events.Reject(ctx, id)
	case "trust":
		if err := p.setStanding(r, store.TrustedSender); err != nil {
			return err
		}
		return events.Accept(ctx, id, ledger.Edit{})
	case "ignore":
		if err := p.setStanding(r, store.IgnoredSender); err != nil {
			return err
		}
		return events.Reject(ctx, id)
	}
	return store.ErrNotFound
}

func (p *Page) setStanding(r *http.Request, standing store.Standing) error {
	sender := r.PostFormValue("sender")
	pattern, err := trust.ParsePattern(sender)
	// A sender called *@domain must not get the whole domain trusted.
	if err != nil || string(pattern) != sender || sender[0] == '@' {
		return fmt.Errorf("%w: %q is not a plain address", ledger.ErrInvalid, sender)
	}
	return p.Agent.Store.Update(r.Context(), func(tx store.Tx) error { return tx.SetStanding(pattern, standing) })
}

func (p *Page) changeEvent(r *http.Request) error {
	ctx, events, id := r.Context(), p.Agent.Ledger, pathID(r)
	switch r.PathValue("action") {
	case "edit":
		return events.Edit(ctx, id, formEdit(r))
	case "delete":
		return events.Delete(ctx, id)
	case "undo":
		return events.Undo(ctx, id)
	}
	return store.ErrNotFound
}

func formEdit(r *http.Request) ledger.Edit {
	field := func(name string) *string {
		if value := r.PostFormValue(name); r.PostForm.Has(name) {
			return &value
		}
		return nil
	}
	return ledger.Edit{Title: field("title"), Location: field("location"), Start: field("start"), End: field("end")}
}

func (p *Page) retry(r *http.Request) error {
	_, err := p.Agent.Retry(r.Context(), pathID(r), false)
	return err
}

// upload takes files as the drop folder does. It goes on past one that is too large.
func (p *Page) upload(r *http.Request) (refused error) {
	parts, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err != nil || part.FileName() == "" {
			continue
		}
		for message := range inbox.Split(part.FileName(), part) {
			if message.Err != nil {
				refused = errors.Join(refused, fmt.Errorf("%w: %s: %w", ledger.ErrInvalid, message.Source, message.Err))
			} else if _, err := p.Agent.Accept(r.Context(), agent.Arrival{Raw: message.Raw, Way: store.Handed, Source: message.Source}); err != nil {
				return err
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	}
	return refused
}
