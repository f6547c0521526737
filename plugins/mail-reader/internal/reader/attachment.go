package reader

import (
	"errors"
	"fmt"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/plugins/internal/same"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/booking"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/document"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/message"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
	"github.com/emaildrop/emaildrop/sdk"
)

const encryptedWarning = "the mail is encrypted and was not read; open it in your mail program and save its text"

// attachment puts what f holds into l, or warns that it may hold a date.
func (r *reading) attachment(l *letter, f file, kind kind) {
	var err error
	switch {
	case kind == kindEmpty:
	case kind == kindEncrypted:
		r.warn(encryptedWarning)
	case kind == kindImage:
		r.offerPicture(l, f)
	case kind == kindMail, kind == kindSigned, kind == kindOutlook && !f.isUnreadDocument():
		err = r.attachedMail(l, f, kind)
	case kind == kindDateless:
	case kind == kindArchive, kind == kindUnknown, (kind == kindWord || kind == kindOutlook) && f.isUnreadDocument():
		r.offer(l, f, sdk.Part{Type: f.likelyType(), Reason: foreignReason})
	default:
		var text string
		text, err = r.content(l, f, kind)
		if text = r.admit(text); text != "" {
			l.documents = append(l.documents, passage{text: text})
		}
	}
	if err != nil {
		r.warnUnread(f, err)
	}
}

func (r *reading) warnUnread(f file, err error) {
	r.warn(fmt.Sprintf("%s was not read: %v", f.label(), err))
}

func (r *reading) warnPartlyRead(f file, err error) {
	r.warn(fmt.Sprintf("%s was read only in part: %v", f.label(), err))
}

// isUnreadDocument knows by name the documents whose containers are those of .docx and .msg.
func (f file) isUnreadDocument() bool {
	return f.hasExtension(".doc", ".xls", ".xlsx", ".ppt", ".pptx", ".pub", ".odt", ".ods", ".odp",
		".pages", ".numbers", ".key", ".pkpass", ".zip") || f.mediaType == "application/msword" && f.name == ""
}

func (r *reading) attachedMail(outer *letter, f file, kind kind) error {
	data, err := r.load(f, maxMessage)
	switch {
	case err != nil:
		return err
	case outer.depth == maxAttachedDepth:
		return errTooDeep
	case kind == kindOutlook:
		return r.attachedOutlook(outer, data)
	case kind == kindSigned:
		if data = message.SignedContent(data); data == nil {
			return errors.New("its S/MIME wrapping is damaged")
		}
	}
	return r.readMail(r.newLetter(outer), data)
}

// content returns the text of a file that is no mail, and puts its invitations
// and bookings into l.
func (r *reading) content(l *letter, f file, kind kind) (string, error) {
	limit := maxSource
	if kind == kindPDF || kind == kindWord {
		limit = maxMessage
	}
	data, err := r.load(f, limit)
	if err != nil {
		return "", err
	}
	switch kind {
	case kindCalendar:
		text := r.decode(f, data)
		calendar, err := ics.Parse([]byte(text), r.zone)
		r.warn(calendar.Warnings...)
		l.invite(calendar.Method, calendar.Events)
		// A calendar may be pasted below a note.
		return visible.Plain(text[:max(strings.Index(text, "BEGIN:V"), 0)]), err
	case kindJSON:
		events, warnings := booking.FromJSON([]byte(r.decode(f, data)), r.zone)
		l.bookings = append(l.bookings, events...)
		r.warn(warnings...)
		return "", nil
	case kindHTML:
		page, err := r.page(l, r.decode(f, data))
		return page.text, err
	case kindPDF:
		return r.pdf(l, f, data)
	case kindWord:
		return layOut(document.Word(data))
	case kindRTF:
		return layOut(document.RTF(data))
	default:
		return visible.Plain(r.decode(f, data)), nil
	}
}

// pdf returns the text layer, and offers the pages that have none.
func (r *reading) pdf(l *letter, f file, data []byte) (string, error) {
	text, err := document.PDF(data, l.Sent)
	if scanned := (*document.ScanError)(nil); errors.As(err, &scanned) {
		r.offer(l, f, sdk.Part{Type: "application/pdf", Pages: scanned.Pages, Reason: err.Error() + "; " + ocrAdvice, Whole: text == ""})
		return text, nil
	}
	if err != nil && text != "" {
		r.warnPartlyRead(f, err)
		return text, nil
	}
	return text, err
}

func layOut(source string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	page, err := visible.HTML(source)
	if err == nil && page.Text == "" {
		err = errors.New("it has no text; look at it for dates")
	}
	return page.Text, err
}

// invite adds the events of a calendar that has that iTIP method (RFC 5546).
func (l *letter) invite(method string, events []sdk.Event) {
	l.invitations = append(l.invitations, events...)
	switch strings.ToUpper(method) {
	case "", "PUBLISH":
	case "REQUEST", "ADD", "CANCEL":
		// Newsletters attach these too, but under a subject of their own.
		l.scheduled = l.scheduled || len(events) > 0 && same.Name(l.Subject, events[0].Title)
	default:
		l.scheduled = true
	}
}

// mayOpen counts one more part, and reports whether to go on.
func (r *reading) mayOpen() bool {
	if r.files++; r.files == maxFiles+1 {
		r.warn(fmt.Sprintf("only the first %d parts were read, which is the limit", maxFiles))
	}
	return r.files <= maxFiles && r.ctx.Err() == nil
}

// load decodes f, unless it is larger than limit.
func (r *reading) load(f file, limit int) ([]byte, error) {
	if f.size > limit {
		return nil, fmt.Errorf("it is larger than %d MiB, which is the limit for its kind", limit>>20)
	}
	if r.decoded += f.size; r.decoded > maxDecoded {
		return nil, fmt.Errorf("the mail unpacks to more than %d MiB, which is the limit", maxDecoded>>20)
	}
	data, err := f.load()
	if err != nil && len(data) > 0 {
		r.warnPartlyRead(f, err)
		return data, nil
	}
	return data, err
}

// decode returns f's content as text.
func (r *reading) decode(f file, data []byte) string {
	if !charset.Known(f.charset) {
		r.warn(fmt.Sprintf("%s is in the unknown charset %q, so some of it may have been misread", f.label(), cut(f.charset, 40)))
		f.charset = ""
	}
	return charset.Decode(data, f.charset)
}
