package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// A folder is a mailbox, open for reading only.
type folder struct {
	server, name string

	conn    *line
	silence time.Duration
	client  *imapclient.Client
	// status is how the folder was when it was opened.
	status *imap.SelectData
	// changed holds a token if the server has told of a change since the last wait.
	changed chan struct{}
}

var (
	errTooLarge = errors.New("the mail is too large")
	errWithheld = errors.New("the server did not hand it over")
	errSilent   = errors.New("the server said nothing")
)

// refused reports whether err is the server's NO or BAD, after which the connection is still good.
func refused(err error) bool {
	_, ok := errors.AsType[*imap.Error](err)
	return ok
}

// explain says where err, if it is one, happened.
func (f *folder) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("reading %s on %s: %w", f.name, f.server, f.conn.cause(err))
}

// ask bounds the wait for the answer to a command.
func (f *folder) ask() (answered func()) { return f.conn.expect(2 * f.silence) }

// search returns, in order, the mails among uids that arrived on or after the
// day of since. A zero since means any day.
func (f *folder) search(uids imap.UIDSet, since time.Time) ([]imap.UID, error) {
	defer f.ask()()
	data, err := f.client.UIDSearch(&imap.SearchCriteria{UID: []imap.UIDSet{uids}, Since: since}, nil).Wait()
	if err != nil {
		return nil, err
	}
	// "9:*" matches the newest mail even if its UID is 8 (RFC 9051, 6.4.9).
	found := slices.DeleteFunc(data.AllUIDs(), func(uid imap.UID) bool { return !uids.Contains(uid) })
	slices.Sort(found)
	return found, nil
}

// newest returns a UID that no mail in the folder is above, and every later mail is.
func (f *folder) newest() (imap.UID, error) {
	if f.status.UIDNext > 0 {
		return f.status.UIDNext - 1, nil
	}
	all, err := f.search(imap.UIDSet{{Start: 1}}, time.Time{})
	if len(all) == 0 {
		return 0, err
	}
	return all[len(all)-1], nil
}

// sizes returns those sizes that the server will tell. Some servers only estimate them.
func (f *folder) sizes(uids []imap.UID) (map[imap.UID]int64, error) {
	defer f.ask()()
	mails, err := f.client.Fetch(imap.UIDSetNum(uids...), &imap.FetchOptions{RFC822Size: true}).Collect()
	if err != nil && !refused(err) {
		return nil, err
	}
	sizes := map[imap.UID]int64{}
	for _, mail := range mails {
		sizes[mail.UID] = mail.RFC822Size
	}
	return sizes, nil
}

// describe returns a mail's sender and subject, as far as the server will tell.
func (f *folder) describe(uid imap.UID) (from, subject string) {
	defer f.conn.expect(f.silence)()
	mails, _ := f.client.Fetch(imap.UIDSetNum(uid), &imap.FetchOptions{Envelope: true}).Collect()
	if len(mails) == 0 || mails[0].Envelope == nil {
		return "", ""
	}
	if senders := mails[0].Envelope.From; len(senders) > 0 {
		from = senders[0].Addr()
	}
	return from, mails[0].Envelope.Subject
}

// read returns a whole mail, or errTooLarge if it has more than limit bytes,
// or errWithheld. Any other error is the connection's.
func (f *folder) read(uid imap.UID, limit int64) ([]byte, error) {
	defer f.conn.expect(f.silence)()
	command := f.client.Fetch(imap.UIDSetNum(uid), &imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{{Peek: true}}})
	raw, outcome := []byte(nil), errWithheld
	if message := command.Next(); message != nil {
		for item := message.Next(); item != nil; item = message.Next() {
			body, ok := item.(imapclient.FetchItemDataBodySection)
			if !ok || body.Literal == nil {
				continue
			}
			if body.Literal.Size() > limit {
				outcome = errTooLarge
				continue
			}
			raw, outcome = make([]byte, body.Literal.Size()), nil
			if _, err := io.ReadFull(body.Literal, raw); err != nil {
				f.cut() // closing the command would read on, in a race with go-imap's decoder
				return nil, err
			}
		}
	}
	switch err := command.Close(); {
	case refused(err):
		return nil, errWithheld
	case err != nil:
		return nil, err
	}
	return raw, outcome
}

// wait returns when it is time to look for new mail again, or when ctx ends.
func (f *folder) wait(ctx context.Context, limits limits) error {
	if f.client.Caps().Has(imap.CapIdle) {
		answered := f.ask()
		idle, err := f.client.Idle()
		if answered(); err == nil {
			f.sleep(ctx, limits.idleFor)
			defer f.ask()()
			if err := idle.Close(); err != nil {
				return err
			}
			return idle.Wait()
		}
		if !refused(err) {
			return err
		}
	}
	f.sleep(ctx, limits.pollEvery)
	defer f.ask()()
	return f.client.Noop().Wait() // a session sees new mail only once it has been told of it
}

func (f *folder) sleep(ctx context.Context, longest time.Duration) {
	select {
	case <-f.changed:
	case <-f.client.Closed():
	case <-time.After(longest):
	case <-ctx.Done():
	}
}
