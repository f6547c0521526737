package main

import (
	"errors"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

// maxBase keeps a receipt, in base64, under the 64 KiB that emaildrop stores.
const maxBase = 24 << 10

// baseOf returns what a receipt keeps of a file for a later merge: all of it, or nothing.
func baseOf(file []byte) []byte {
	if len(file) > maxBase {
		return nil
	}
	return file
}

// merge lays the change from base to file over the user's copy. If it cannot,
// it returns the outcome that says so.
func merge(series sdk.Series, base, held, file []byte) (merged []byte, conflict *sdk.Written) {
	merged, err := ics.Edit{Base: base, Held: held, Overrule: series.Overrule}.Merge(file)
	if err == nil {
		return merged, nil
	}
	// The old receipt goes back, so that the next call finds the same.
	conflict = &sdk.Written{UID: series.UID, Receipt: series.Receipt, Conflict: sdk.UserEdited}
	if clash, ok := errors.AsType[*ics.Clash](err); ok {
		conflict.Clash = clash.Part
	}
	return nil, conflict
}

// filed is the outcome for the calendar folder, whose receipt is the last file as it was rendered.
func filed(series sdk.Series, file []byte) sdk.Written {
	written := sdk.Written{UID: series.UID, File: file, Receipt: baseOf(file)}
	if len(series.Edited) == 0 || len(series.Receipt) == 0 {
		return written
	}
	merged, conflict := merge(series, series.Receipt, series.Edited, file)
	if conflict != nil {
		return *conflict
	}
	written.File, written.Merged = merged, true
	return written
}
