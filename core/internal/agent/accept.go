package agent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/trust"
)

// An Arrival is a mail that has not been stored yet.
type Arrival struct {
	Raw    []byte
	Way    store.Way
	Source string
	// Mine says that the caller will process the mail itself. The daemon takes
	// it over only if that has not happened after a while.
	Mine bool
	// Also, if not nil, stores more in the transaction that stores the mail.
	Also func(store.Tx, store.Mail) error
}

const takeOverAfter = 10 * time.Minute

// Accept stores a mail. When it returns nil the mail is on disk, and will be
// processed even if this process dies.
func (a *Agent) Accept(ctx context.Context, arrival Arrival) (mail store.Mail, err error) {
	err = a.Store.Update(ctx, func(tx store.Tx) (err error) {
		if mail, err = a.accept(tx, arrival); err != nil || arrival.Also == nil {
			return err
		}
		return arrival.Also(tx, mail)
	})
	if err != nil {
		return mail, fmt.Errorf("storing the mail: %w", err)
	}
	a.queued.Raise()
	return mail, nil
}

func (a *Agent) accept(tx store.Tx, arrival Arrival) (store.Mail, error) {
	sum := sha256.Sum256(arrival.Raw)
	mail := store.Mail{
		Trace: tool.NewTrace(), Digest: hex.EncodeToString(sum[:]), Way: arrival.Way, Source: plain.Clip(arrival.Source, 1000),
		Received: time.Now(), Due: time.Now(), Sender: trust.ReadHeader(arrival.Raw).From,
	}
	if arrival.Mine {
		mail.Due = mail.Due.Add(takeOverAfter)
	}
	switch known, err := tx.MailWithDigest(mail.Digest); {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		return mail, err
	case arrival.Way != store.Handed && (known.Way != store.Unvetted || arrival.Way == store.Unvetted):
		return known, nil // a copy counts again only if it came a more trusted way
	default:
		mail.Trace, mail.Consent = known.Trace, known.Consent
	}
	if err := tx.Enqueue(&mail, arrival.Raw); err != nil {
		return mail, err
	}
	return mail, a.Ledger.Audit.Append(audit.Entry{
		Trace: mail.Trace, Kind: audit.KindMail, Source: mail.Source, Digest: mail.Digest, Size: int64(len(arrival.Raw)),
	})
}

// Retry queues a stored mail to be read again, and returns it. See [Arrival] for mine.
func (a *Agent) Retry(ctx context.Context, id int64, mine bool) (store.Mail, error) {
	return a.requeue(ctx, id, mine, func(*store.Mail) error { return nil })
}

// FetchLink is [Agent.Retry] with the user's consent to fetch the link that waits.
func (a *Agent) FetchLink(ctx context.Context, id int64, mine bool) (store.Mail, error) {
	return a.requeue(ctx, id, mine, func(mail *store.Mail) error {
		if mail.Link == "" {
			return fmt.Errorf("%w: mail %d has no link that waits to be fetched", ledger.ErrInvalid, id)
		}
		mail.Consent = mail.Link
		return nil
	})
}

func (a *Agent) requeue(ctx context.Context, id int64, mine bool, prepare func(*store.Mail) error) (mail store.Mail, err error) {
	defer a.queued.Raise()
	err = a.Store.Update(ctx, func(tx store.Tx) (err error) {
		if mail, err = tx.Mail(id); err != nil {
			return err
		}
		if strings.HasPrefix(mail.Digest, missedPrefix) {
			return fmt.Errorf("mail %d was never fetched, so its content is %w; save it from your mail program, and hand it in", id, store.ErrNotFound)
		}
		if _, err := tx.Raw(id); err != nil {
			return fmt.Errorf("mail %d is older than keep_mail, and its content is %w", id, err)
		}
		if err := prepare(&mail); err != nil {
			return err
		}
		mail.State, mail.Attempts, mail.Error, mail.Due = store.Queued, 0, "", time.Now()
		if mine {
			mail.Due = mail.Due.Add(takeOverAfter)
		}
		return tx.SaveMail(mail)
	})
	return mail, err
}
