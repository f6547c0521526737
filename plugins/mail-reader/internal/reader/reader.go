// Package reader reads one mail or file. It tells what the bytes are, gathers
// the text, invitations and bookings of the mail and its attachments, and
// combines them into events.
package reader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/weights"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
	"github.com/emaildrop/emaildrop/sdk"
)

// Read is the plugin's function. It fails if call.Raw as a whole cannot be read;
// a part of it that cannot be read gives a warning.
func Read(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	return ReadWith(ctx, call, func(mail sdk.Mail, who prose.Reader) prose.Result { return prose.Read(mail, who, weights.Model()) })
}

// A ProseReader reads one text of a mail: its body, or an attachment.
type ProseReader func(sdk.Mail, prose.Reader) prose.Result

// ReadWith is [Read] with another reader of prose, as training and cross-validation need.
func ReadWith(ctx context.Context, call *sdk.Call, readProse ProseReader) (*sdk.Result, error) {
	if len(call.Raw) > maxMessage {
		return nil, fmt.Errorf("the message is larger than %d MiB, which is the limit; send it without its large attachments", maxMessage>>20)
	}
	r := &reading{
		ctx: ctx, zone: call.Location(), dateOrder: call.DateOrder, readProse: readProse,
		wantsParts: call.WantsParts, documents: slices.Clone(call.Documents), isSecondReading: len(call.Documents) > 0,
	}
	mail := r.newLetter(nil)
	mail.Sent = call.Now.In(r.zone)
	if err := r.readWhole(mail, call.Raw); err != nil {
		return nil, err
	}
	for len(r.documents) > 0 { // of a link, or of another tool's part
		next := r.documents[0]
		r.documents = r.documents[1:]
		r.readDocument(mail, next)
	}
	events := r.bounded(r.events(), call.Now)
	text := r.text()
	links := r.allLinks(text)
	if !r.isSecondReading {
		r.offerLink(links, !prose.Blank(events, r.changes))
	}
	if r.showsPicture && !r.hasPicture && !r.isSecondReading && len(events)+len(r.parts) == 0 {
		r.warn("the mail is mostly an image, which was not read; look at it for dates")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := &sdk.Result{Mail: mail.Mail, Events: events, Changes: r.changes, Suggestions: r.suggestions, Warnings: r.warnings, Parts: r.parts}
	result.Mail.Text = text
	for _, link := range links {
		result.Links = append(result.Links, sdk.Link{URL: link.URL, Text: link.Text})
	}
	return result, nil
}

// A reading is the state of one call.
type reading struct {
	ctx       context.Context
	zone      *time.Location
	dateOrder sdk.DateOrder
	readProse ProseReader

	// letters are the mail and then those attached to it, at any depth.
	letters     []*letter
	changes     []sdk.Change
	suggestions []sdk.Event
	warnings    []string
	// showsPicture is set if a body is little more than an image, and hasPicture if one is attached.
	showsPicture, hasPicture bool
	links                    []visible.Link
	// unsubscribe holds the List-Unsubscribe fields.
	unsubscribe string

	wantsParts, isSecondReading bool
	// documents are those of the call that have yet to be read.
	documents []sdk.Document
	parts     []sdk.Part
	// offered counts the files that were not read, and handedOn those among parts that have their data.
	offered, handedOn, handedOnSize int

	// What has been spent of the limits.
	files, decoded, textSize int
}

// A letter is one message, whose dates count from its own time of sending.
type letter struct {
	// Mail's Text is the body.
	sdk.Mail
	depth int
	// forwarded is set for an attached mail with headers of its own.
	forwarded bool
	// documents holds the text of each attachment.
	documents []passage

	invitations, bookings []sdk.Event
	// scheduled is set if a calendar program wrote the message, so that its
	// body only describes the invitation, or the answer to one.
	scheduled bool
	// report is set for a bounce or a read receipt.
	report bool

	// richBody is the version of the body in the message's winmail.dat, if it has one.
	richBody body
	hasTNEF  bool
}

// newLetter starts a message that is attached to outer, if that is not nil.
func (r *reading) newLetter(outer *letter) *letter {
	l := &letter{}
	if outer != nil {
		// Until it shows its own: the content of a signed mail has none.
		l.FromName, l.From, l.Subject = outer.FromName, outer.From, outer.Subject
		l.Sent, l.depth = outer.Sent, outer.depth+1
	}
	r.letters = append(r.letters, l)
	return l
}

// readWhole reads the file that the user handed in.
func (r *reading) readWhole(l *letter, data []byte) error {
	f := fileOf(data)
	switch kind := f.kind(); kind {
	case kindEmpty:
		return errors.New("the file is empty")
	case kindMail:
		return r.readMail(l, data)
	case kindOutlook:
		return r.readOutlook(l, data)
	case kindImage:
		r.offerPicture(l, f)
		return nil
	case kindArchive:
		return errors.New("the file is an archive or an office file that emaildrop cannot read; unpack it, or save it as PDF")
	case kindUnknown, kindEncrypted, kindDateless:
		return errors.New("the file holds binary data or a contact card, not a mail, calendar, web page, PDF or text")
	default:
		text, err := r.content(l, f, kind)
		if err != nil {
			return fmt.Errorf("the file was not read: %w", err)
		}
		l.Text = r.admit(text)
		return nil
	}
}

// text returns all visible text: each message's body, then its attachments.
func (r *reading) text() string {
	var sections []string
	for _, l := range r.letters {
		if l.forwarded {
			sections = append(sections, fmt.Sprintf("---------- Forwarded message ----------\nFrom: %s\nDate: %s\nSubject: %s",
				strings.TrimSpace(l.FromName+" "+l.From), l.Sent.Format(time.RFC1123Z), l.Subject))
		}
		if l.Text != "" {
			sections = append(sections, l.Text)
		}
		for _, document := range l.documents {
			sections = append(sections, document.shown())
		}
	}
	return strings.Join(sections, "\n\n")
}

func (r *reading) warn(warnings ...string) {
	for _, warning := range warnings {
		switch warning = cut(visible.Line(warning), maxLine); {
		case len(r.warnings) > maxWarnings || slices.Contains(r.warnings, warning):
		case len(r.warnings) == maxWarnings:
			r.warnings = append(r.warnings, "further warnings were left out")
		default:
			r.warnings = append(r.warnings, warning)
		}
	}
}
