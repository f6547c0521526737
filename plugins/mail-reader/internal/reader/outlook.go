package reader

import (
	"cmp"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/document"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/message"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/outlook"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
	"github.com/emaildrop/emaildrop/sdk"
)

// readOutlook fills l from a .msg or a winmail.dat.
func (r *reading) readOutlook(l *letter, data []byte) error {
	item, err := outlook.Parse(data)
	if err == nil {
		r.readItem(l, item)
	}
	return err
}

// attachedOutlook reads a .msg as a message of its own, but winmail.dat as the rest of outer.
func (r *reading) attachedOutlook(outer *letter, data []byte) error {
	item, err := outlook.Parse(data)
	switch {
	case err != nil:
		return err
	case outlook.IsTNEF(data) && !outer.hasTNEF:
		outer.hasTNEF = true
		outer.richBody = r.itemContent(outer, item)
	default:
		r.readItem(r.newLetter(outer), item)
	}
	return nil
}

func (r *reading) readItem(l *letter, item *outlook.Item) {
	name, address := item.Sender()
	l.setHeaders(item.MessageID(), name, address, item.Subject())
	// Only the header knows the offset of the sender's clock.
	if sent, ok := message.ParseHeader(item.Header()).Sent(r.zone, r.dateOrder == sdk.DayFirst); ok {
		l.Sent = sent
	} else if sent := item.Sent(); !sent.IsZero() {
		l.Sent = sent.In(r.zone)
	}
	own := r.itemContent(l, item)
	l.Text = r.admit(better(own, l.richBody).text)
}

// itemContent returns the item's body, and puts all else that it holds into l.
func (r *reading) itemContent(l *letter, item *outlook.Item) body {
	if item.IsReport() {
		r.warn(reportWarning)
		l.report = true
		return body{}
	}
	text := r.itemBody(l, item)
	if item.IsMeeting() {
		r.meeting(l, item, text.text)
	}
	for _, a := range item.Attachments {
		if !r.mayOpen() {
			break
		}
		f := file{name: a.Name, mediaType: a.Type, inline: a.Inline, size: a.Size, head: a.Head, load: func() ([]byte, error) { return a.Load(), nil }}
		if a.Open == nil {
			r.attachment(l, f, f.kind())
		} else if err := r.attachedItem(l, a); err != nil {
			r.warnUnread(f, err)
		}
	}
	return text
}

func (r *reading) attachedItem(outer *letter, a outlook.Attachment) error {
	if outer.depth == maxAttachedDepth {
		return errTooDeep
	}
	item, err := a.Open()
	if err == nil {
		r.readItem(r.newLetter(outer), item)
	}
	return err
}

func (r *reading) itemBody(l *letter, item *outlook.Item) body {
	plain := body{text: visible.Plain(item.Text())}
	source, err := item.HTML(), error(nil)
	if source == "" {
		var rtf []byte
		if rtf, err = item.RTF(); err == nil {
			source, err = document.RTF(rtf)
		}
	}
	var page body
	if err == nil {
		page, err = r.page(l, source)
	}
	if err != nil {
		r.warn("the mail's formatted text was not read: " + err.Error())
	}
	return better(plain, page)
}

func (r *reading) meeting(l *letter, item *outlook.Item, description string) {
	const maxDescription = 4 << 10
	events, err := item.Events(l.Subject, r.zone)
	if err != nil {
		r.warn(err.Error())
		return
	}
	l.scheduled = true
	for _, event := range events {
		event.UID = visible.Line(event.UID)
		event.Title, event.Location = cut(visible.Line(event.Title), maxLine), cut(visible.Line(event.Location), maxLine)
		event.Organizer = strings.ToLower(cmp.Or(cut(visible.Line(event.Organizer), maxLine), l.From))
		event.Description = cut(description, maxDescription)
		event.URL = ics.MeetingLink(event.Location + " " + event.Description)
		l.invitations = append(l.invitations, event)
	}
}
