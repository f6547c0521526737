package tool

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// maxUnread bounds the parts that a mail tool names, of which few are handed on.
	maxUnread = 2000
	maxPages  = 1000
	maxUnsure = 2000
	maxWord   = 100
)

// clipParts bounds what a mail tool hands on. A part past a limit keeps its name, for the warning.
func clipParts(parts []sdk.Part) []sdk.Part {
	parts = parts[:min(len(parts), maxUnread)]
	attachments, size, links := 0, 0, 0
	for i, p := range parts {
		kept := sdk.Part{
			ID: plain.Clip(p.ID, maxHeader), Name: cmp.Or(plain.Clip(p.Name, maxNote), "a part of the mail"),
			Reason: plain.Clip(p.Reason, maxNote), Whole: p.Whole,
		}
		switch {
		case p.URL != "" && links > 0:
			kept.Reason = "only one link of a mail is fetched"
		case p.URL != "" && len(clipLinks([]sdk.Link{{URL: p.URL}})) > 0:
			kept.URL = p.URL
			links++
		case p.URL != "" || len(p.Data) == 0:
		case attachments == sdk.MaxParts || size+len(p.Data) > sdk.MaxPartData:
			kept.Reason = fmt.Sprintf("tools are given at most %d parts of a mail, and %d MiB", sdk.MaxParts, sdk.MaxPartData>>20)
		default:
			kept.Type, kept.Data = plain.Clip(p.Type, maxWord), p.Data
			kept.Pages = slices.DeleteFunc(p.Pages[:min(len(p.Pages), maxPages)], func(page int) bool { return page < 1 })
			attachments, size = attachments+1, size+len(p.Data)
		}
		parts[i] = kept
	}
	return parts
}

func clipDocument(d sdk.Document) sdk.Document {
	return sdk.Document{Type: plain.Clip(d.Type, maxWord), Data: d.Data, Unsure: clipAll(d.Unsure, maxUnsure, maxWord)}
}
