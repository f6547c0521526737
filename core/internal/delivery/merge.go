package delivery

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

const maxEdited = 256 << 10

// These stand in a filing for a file with the user's edits, before and after a
// merge. No file has them as its digest, so it is never taken for all ours.
const (
	beforeMerge = "edited"
	afterMerge  = "merged"
)

var errEditedMeanwhile = errors.New("its file in the calendar folder was edited just now")

// showEdits adds what a tool needs for a merge. Only one that can do nothing but
// answer is shown the user's file.
func (c *Courier) showEdits(hook *config.Hook, p *parcel, shown *sdk.Series) error {
	shown.Overrule = ledger.Overrules(p.series, p.Change)
	if isRemote(hook) {
		return nil
	}
	path := c.folder().Path(p.series.UID)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxEdited {
		return nil // plan deals with it
	}
	file, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if digest := vdir.Digest(file); digest != p.series.File && digest != p.series.NextFile {
		shown.Edited, p.edited = file, digest
	}
	return err
}

// planMerge returns the filing for a result that holds the user's edits, given the digest of what is there now.
func (p *parcel) planMerge(known store.Filing, found string) (*store.Filing, error) {
	if found != p.edited {
		return nil, errEditedMeanwhile
	}
	if known.File, known.NextFile = beforeMerge, afterMerge; len(p.written.File) == 0 {
		known.NextFile = ""
	}
	return &known, nil
}

// reconsider has the changes wait that clash with the user's edits.
func (c *Courier) reconsider(ctx context.Context, p *parcel) (err error) {
	if p.written.Conflict != sdk.UserEdited || p.written.Clash == "" || p.leaves {
		return nil
	}
	p.reconsidered, err = c.Ledger.Reconsider(ctx, p.series.ID, p.series.Revision, p.Change, p.written.Clash)
	return err
}
