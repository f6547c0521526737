package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

const (
	// settle is how long a file must stay unchanged to count as whole.
	settle   = time.Second
	busyScan = 250 * time.Millisecond
	idleScan = 10 * time.Second // for file systems that send no events
	// inFlight bounds the files that each scan has to look after.
	inFlight = 128
)

// A Drop is a folder whose files the user hands over. A file stays until its
// mail has been read, and then moves to done/ or failed/.
type Drop struct {
	Dir string
	// Store keeps how far each file has been taken, so that a restart goes on from there.
	Store *store.Store
	// Accept stores a message durably, and calls also in the same transaction.
	Accept func(ctx context.Context, source string, raw []byte, also func(store.Tx, store.Mail) error) error
	// Status is told after each scan why files must wait, or nil.
	Status func(error)
	Log    hclog.Logger

	files map[string]*dropped
}

type dropped struct {
	info  fs.FileInfo
	since time.Time // when it was first seen like this
	taken bool
	// pending are the messages whose fate is not known yet.
	pending []store.Taken
	faults  []string
}

// Prepare makes the folder.
func (d *Drop) Prepare() error {
	return errors.Join(os.MkdirAll(filepath.Join(d.Dir, "done"), 0o700), os.MkdirAll(filepath.Join(d.Dir, "failed"), 0o700))
}

// Run watches the folder until ctx ends.
func (d *Drop) Run(ctx context.Context) {
	var events <-chan fsnotify.Event
	var faults <-chan error
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer watcher.Close()
		if watcher.Add(d.Dir) == nil {
			events, faults = watcher.Events, watcher.Errors
		}
	}
	d.files = map[string]*dropped{}
	for timer, idle := time.NewTimer(0), false; ; {
		select {
		case <-ctx.Done():
			return
		case err := <-faults: // the next scan makes up for lost events
			d.Log.Debug("watching the drop folder", "error", err)
		case <-events:
			if idle {
				idle = false
				timer.Reset(0)
			}
		case <-timer.C:
			err := d.scan(ctx)
			if ctx.Err() != nil {
				return
			}
			if idle = len(d.files) == 0; idle {
				timer.Reset(idleScan)
			} else if err != nil {
				timer.Reset(2 * settle)
			} else {
				timer.Reset(busyScan)
			}
			if d.Status(err); err != nil {
				d.Log.Error("the drop folder must wait", "error", plain.Line(err.Error()))
			}
		}
	}
}

func (d *Drop) scan(ctx context.Context) (failure error) {
	entries, err := os.ReadDir(d.Dir)
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			return d.Prepare()
		}
		return err
	}
	files, taken := make(map[string]*dropped, len(entries)), 0
	defer func() { d.files = files }()
	for _, entry := range entries {
		name := entry.Name()
		if !entry.Type().IsRegular() || isTemporary(name) {
			continue
		}
		file := d.files[name]
		if file == nil || taken < inFlight {
			info, err := entry.Info()
			if err != nil {
				continue
			}
			if file == nil || info.Size() != file.info.Size() || !info.ModTime().Equal(file.info.ModTime()) {
				file = &dropped{info: info, since: time.Now()}
			}
		}
		files[name] = file
		if taken < inFlight && ctx.Err() == nil {
			gone, err := d.advance(ctx, name, file)
			if failure = cmp.Or(failure, err); gone {
				delete(files, name)
			} else if file.taken {
				taken++
			}
		}
	}
	return failure
}

// isTemporary knows the names under which programs keep a file that is not whole yet.
func isTemporary(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".part", ".partial", ".crdownload", ".download", ".tmp"}, filepath.Ext(name))
}

// advance takes a file as far as it can go now.
func (d *Drop) advance(ctx context.Context, name string, file *dropped) (gone bool, err error) {
	path := filepath.Join(d.Dir, name)
	if !file.taken {
		if time.Since(file.since) < settle || isOpenForWriting(path) {
			return false, nil
		}
		return false, d.take(ctx, name, file)
	}
	for ; len(file.pending) > 0; file.pending = file.pending[1:] {
		message := file.pending[0]
		if message.Mail == 0 {
			file.faults = append(file.faults, message.Fault)
			continue
		}
		mail, err := d.Store.Read(ctx).Mail(message.Mail)
		if err != nil || mail.State == store.Queued {
			return false, err
		}
		if mail.State == store.Failed {
			file.faults = append(file.faults, mail.Error)
		}
	}
	// First, or after a crash the same file, dropped again, would count as read.
	if err := d.Store.Update(ctx, func(tx store.Tx) error { return tx.ForgetTaken(name) }); err != nil {
		return false, err
	}
	err = d.move(name, file.faults)
	return err == nil, err
}

// take stores the messages of a file that are not stored yet.
func (d *Drop) take(ctx context.Context, name string, file *dropped) error {
	path, stamp := filepath.Join(d.Dir, name), fmt.Sprint(file.info.Size(), " ", file.info.ModTime().UnixNano())
	err := d.Store.Update(ctx, func(tx store.Tx) (err error) {
		file.pending, err = tx.TakenFrom(name, stamp)
		return err
	})
	if err != nil {
		return err
	}
	var next int64
	if count := len(file.pending); count > 0 {
		next = file.pending[count-1].Next
	}
	for message := range resume(path, next) {
		taken := store.Taken{Next: message.Next}
		if message.Err != nil {
			taken.Fault = message.Err.Error()
			err = d.Store.Update(ctx, func(tx store.Tx) error { return tx.SaveTaken(name, stamp, taken) })
		} else {
			err = d.Accept(ctx, path, message.Raw, func(tx store.Tx, mail store.Mail) error {
				taken.Mail = mail.ID
				return tx.SaveTaken(name, stamp, taken)
			})
		}
		if err != nil {
			return err
		}
		file.pending = append(file.pending, taken)
	}
	file.taken = true
	return nil
}

// move never replaces a file. One that failed gets its reasons beside it.
func (d *Drop) move(name string, faults []string) error {
	if err := d.Prepare(); err != nil {
		return err
	}
	dir := filepath.Join(d.Dir, "done")
	if len(faults) > 0 {
		dir = filepath.Join(d.Dir, "failed")
	}
	target, extension := filepath.Join(dir, name), filepath.Ext(name)
	for n := 2; ; n++ {
		if _, err := os.Lstat(target); err != nil {
			break
		}
		target = filepath.Join(dir, fmt.Sprintf("%s-%d%s", plain.Clip(strings.TrimSuffix(name, extension), 200), n, extension))
	}
	if err := os.Rename(filepath.Join(d.Dir, name), target); err != nil || len(faults) == 0 {
		return err
	}
	reasons := plain.Block(strings.Join(faults, "\n"))
	d.Log.Warn("a dropped file failed", "file", plain.Line(target), "error", plain.Line(reasons))
	return os.WriteFile(target+".why", []byte(reasons+"\n"), 0o600)
}
