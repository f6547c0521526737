package delivery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// A tally remembers how many items wait, as each lane asks every few seconds.
type tally struct {
	sync.Mutex
	mark  store.WaitingMark
	count int
}

func (c *Courier) countWaiting(ctx context.Context) (int, error) {
	c.tally.Lock()
	defer c.tally.Unlock()
	mark, err := c.Store.Read(ctx).WaitingMark()
	if err != nil || mark == c.tally.mark {
		return c.tally.count, err
	}
	items, err := c.Ledger.Waiting(ctx)
	if err == nil {
		c.tally.mark, c.tally.count = mark, len(items)
	}
	return len(items), err
}

// waitingEntry returns today's entry, or none if the user is not needed. It is
// no series of the ledger, and holds no word of any mail.
func (c *Courier) waitingEntry(ctx context.Context) ([]sdk.Event, error) {
	if !c.Config.WaitingEntry {
		return nil, nil
	}
	read := c.Store.Read(ctx)
	items, itemsErr := c.countWaiting(ctx)
	alarms, alarmsErr := read.Alarms()
	unread, unreadErr := read.MailsSetAside(time.Now())
	title := waitingTitle(items, len(unread), alarms)
	if err := cmp.Or(itemsErr, alarmsErr, unreadErr); err != nil || title == "" {
		return nil, err
	}
	now := c.Now()
	return []sdk.Event{{
		Title: title, Start: sdk.Date(now.Date()), AllDay: true, Stamp: now, Status: sdk.Confirmed, Origin: sdk.FromProse, Kind: sdk.KindEvent,
		Description: "Open emaildrop's page, or run `emaildrop review` and `emaildrop doctor`. This entry goes by itself.",
	}}, nil
}

func waitingTitle(items, unread int, alarms []store.Alarm) string {
	var parts []string
	count := func(n int, one, many string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprint(n, " ", many))
		}
	}
	count(items, "item waits", "items wait")
	count(unread, "mail failed", "mails failed")
	if len(alarms) == 1 {
		parts = append(parts, alarms[0].Part+" fails")
	} else {
		count(len(alarms), "part fails", "parts fail")
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, ", ") + " in emaildrop"
}

// writeWaitingEntry brings the entry up to date on one calendar. The caller has the tool's lane.
func (c *Courier) writeWaitingEntry(ctx context.Context, hook *config.Hook, argv []string, entry store.WaitingEntry) error {
	events, err := c.waitingEntry(ctx)
	if err != nil {
		return err
	}
	shown := ""
	if wanted, _ := Wants(hook, events, c.Now()); !wanted {
		events = nil
	} else if len(events) > 0 {
		shown = events[0].Start.Wall.Format(time.DateOnly) + " " + events[0].Title
	}
	save := func() error {
		return c.Store.Update(context.WithoutCancel(ctx), func(tx store.Tx) error { return tx.SaveWaitingEntry(hook.Tool.Name, entry) })
	}
	switch {
	case shown == entry.Shown:
		return nil
	case entry.UID == "" && shown == "":
		entry.Shown = ""
		return save()
	case entry.UID == "":
		// Stored first, so that no crash leaves an entry that nobody knows of.
		entry.UID, entry.Shown = "waiting-"+tool.NewTrace()+"@emaildrop", "?"
		if err := save(); err != nil {
			return err
		}
	}
	if len(events) > 0 {
		events[0].UID = entry.UID
	}
	written, err := c.writeOne(ctx, hook, argv, sdk.Series{UID: entry.UID, Events: events, Receipt: entry.Receipt})
	if err != nil {
		return fmt.Errorf("the entry that says what waits: %w", err)
	}
	if entry.Shown, entry.Receipt = shown, written.Receipt; shown == "" || written.Conflict != "" {
		entry.UID, entry.Receipt = "", nil // what the user has edited or deleted is theirs
	}
	return save()
}

func (c *Courier) writeOne(ctx context.Context, hook *config.Hook, argv []string, series sdk.Series) (written sdk.Written, _ error) {
	call := sdk.Call{Trace: tool.NewTrace(), Hook: hook.Name, Argv: argv, Series: []sdk.Series{series}}
	result, err := c.Tools.Call(ctx, hook.Tool, call, &tool.Budget{})
	if err != nil {
		return written, err
	}
	if len(result.Written) == 0 {
		return written, fmt.Errorf("tool %q left it out: %s", hook.Tool.Name, strings.Join(result.Warnings, "; "))
	}
	if written = result.Written[0]; written.Refusal != "" {
		c.warn(fmt.Sprintf("tool %q refused the entry that says what waits: %s", hook.Tool.Name, written.Refusal))
		return written, nil
	}
	switch {
	case isRemote(hook):
		return written, nil // the folder's entry is for a tool that needs no server
	case len(series.Events) == 0:
		written.File = nil
	case len(written.File) == 0:
		return written, nil
	default:
		if err := vdir.Check(written.File); err != nil {
			return written, fmt.Errorf("tool %q made a bad file: %w", hook.Tool.Name, err)
		}
	}
	unlock, err := c.folder().Lock(ctx)
	if err != nil {
		return written, err
	}
	defer unlock()
	return written, errors.Join(c.folder().WriteWaitingEntry(written.File), c.folder().Sync())
}
