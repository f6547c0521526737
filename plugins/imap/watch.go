package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/emaildrop/emaildrop/sdk"
)

// A watch has a batch for each folder. Only one of them gets mail in a call, so
// the limits of a batch are those of a result.
type watch []*batch

// poll returns the next batch of mail, or none if ctx is about to end.
func poll(ctx context.Context, folders []*folder, call *sdk.Call, s settings, limits limits) (*sdk.Result, error) {
	w, err := beginWatch(folders, call, s, limits)
	if err == nil {
		err = w.fill()
	}
	if err == nil && !call.NoWait {
		err = w.await(ctx)
	}
	switch {
	case err == nil:
	case w.moved(): // keep what came; if the trouble lasts, the next call reports it
		sdk.Logger(ctx).Debug("the batch was cut short", "error", err)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was too slow for the tool's timeout; raise it if this goes on", s.Server)
	default:
		return nil, err
	}
	return w.result()
}

func beginWatch(folders []*folder, call *sdk.Call, s settings, limits limits) (w watch, _ error) {
	for _, f := range folders {
		b := &batch{folder: f, limits: limits, now: call.Now}
		if err := b.begin(savedFor(call.Cursor, f.name, len(folders) > 1), s); err != nil {
			return nil, f.explain(err)
		}
		w = append(w, b)
	}
	return w, nil
}

// savedFor picks a folder's cursor from what was saved: one cursor, or a list of them.
func savedFor(saved []byte, name string, several bool) []byte {
	var all []json.RawMessage
	if json.Unmarshal(saved, &all) != nil {
		all = []json.RawMessage{saved}
	}
	for _, one := range all {
		var from origin
		if json.Unmarshal(one, &from) != nil || from.Folder == name || !several && len(all) == 1 {
			return one // resume says what is wrong with it
		}
	}
	return nil
}

func (w watch) moved() bool { return slices.ContainsFunc(w, func(b *batch) bool { return b.moved }) }

func (w watch) fill() error {
	for _, b := range w {
		if err := b.fill(); err != nil {
			return b.folder.explain(err)
		}
		if len(b.mails) > 0 {
			break
		}
	}
	return nil
}

// await looks for mail at each sign of it, until there is some or time is up.
func (w watch) await(ctx context.Context) error {
	waiting, cancel := endEarly(ctx)
	defer cancel()
	for !w.moved() && waiting.Err() == nil {
		err := w.wait(waiting)
		if err == nil && waiting.Err() == nil {
			err = w.fill()
		}
		// A mail that came too late for this call has the whole of the next.
		if err != nil && waiting.Err() == nil {
			return fmt.Errorf("while waiting for mail: %w", err)
		}
	}
	return nil
}

// wait returns when it is time to look at any one folder.
func (w watch) wait(ctx context.Context) error {
	ctx, wake := context.WithCancel(ctx)
	defer wake()
	var waits errgroup.Group
	for _, b := range w {
		waits.Go(func() error {
			defer wake()
			return b.folder.explain(b.folder.wait(ctx, b.limits))
		})
	}
	return waits.Wait()
}

func (w watch) result() (_ *sdk.Result, err error) {
	var result sdk.Result
	var cursors []*cursor
	for _, b := range w {
		result.Mails, result.Missed = append(result.Mails, b.mails...), append(result.Missed, b.missed...)
		result.Warnings, cursors = append(result.Warnings, b.warnings...), append(cursors, b.cursor)
	}
	if len(cursors) == 1 {
		result.Cursor, err = json.Marshal(cursors[0])
	} else {
		result.Cursor, err = json.Marshal(cursors)
	}
	return &result, err
}
