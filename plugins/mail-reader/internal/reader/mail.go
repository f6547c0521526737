package reader

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/message"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
	"github.com/emaildrop/emaildrop/sdk"
)

// readMail fills l from a MIME message.
func (r *reading) readMail(l *letter, data []byte) error {
	root, err := message.Parse(charset.Unmark(data))
	if err != nil {
		return err
	}
	name, address := root.Sender()
	if subject := root.Text("Subject"); subject != "" || address != "" || l.depth == 0 {
		l.setHeaders(root.Header.Get("Message-ID"), name, address, subject)
		l.InReplyTo, l.References = root.Header.MessageIDs("In-Reply-To"), root.Header.MessageIDs("References")
	}
	r.unsubscribe += root.Header.Get("List-Unsubscribe")
	if sent, ok := root.Header.Sent(r.zone, r.dateOrder == sdk.DayFirst); ok {
		l.Sent = sent
	} else if root.Header.Get("Date") != "" {
		r.warn("the mail's Date is unreadable, so its dates were counted from " + l.Sent.Format("2 January 2006"))
	}
	if isReport(root, address) {
		r.warn(reportWarning)
		l.report = true
		return nil
	}
	own := r.part(l, root)
	l.Text = r.admit(better(own, l.richBody).text)
	return nil
}

func (l *letter) setHeaders(id, name, address, subject string) {
	l.forwarded = l.depth > 0
	l.MessageID = cut(strings.Trim(visible.Line(id), "<>"), maxLine)
	l.FromName = cut(visible.Line(name), maxLine)
	l.From = cut(visible.Line(address), maxLine)
	l.Subject = cut(visible.Line(subject), maxLine)
}

const reportWarning = "a bounce or read receipt was not searched for events"

// isReport spots bounces and read receipts, which quote mail that the user sent.
func isReport(root *message.Part, sender string) bool {
	mailbox, _, _ := strings.Cut(sender, "@")
	return root.Type == "multipart/report" || root.Header.Get("X-Failed-Recipients") != "" ||
		strings.EqualFold(mailbox, "mailer-daemon") ||
		slices.ContainsFunc(root.Parts, func(p *message.Part) bool {
			return p.Type == "multipart/report" || strings.HasSuffix(p.Type, "delivery-status") ||
				strings.HasSuffix(p.Type, "disposition-notification")
		})
}

// part returns what p adds to the body, and puts all else that it holds into l.
func (r *reading) part(l *letter, p *message.Part) body {
	if p.Damage != nil {
		r.warn("the mail is damaged: " + p.Damage.Error())
	}
	switch {
	case !r.mayOpen():
		return body{}
	case p.Type == "text/x-amp-html", p.Type == "text/watch-html": // the body once more
		return body{}
	case p.Type == "multipart/encrypted":
		r.warn(encryptedWarning)
		return body{}
	case p.Type == "multipart/alternative":
		return r.alternative(l, p.Parts)
	case len(p.Parts) > 0:
		return r.sequence(l, p.Parts)
	}
	f := file{
		name: p.Filename(), mediaType: p.Type, charset: p.Param("charset"),
		size: p.Size(), head: p.Head(), load: p.Body,
	}
	kind := f.kind()
	if kind, ok := bodyKind(p, f, kind); ok {
		return r.inlineBody(l, p, f, kind)
	}
	f.inline = !p.IsAttachment() && p.Header.Get("Content-ID") != ""
	if kind == kindEmpty && p.Header.Get("X-Apple-Content-Length") != "" && !f.inline {
		r.warnUnread(f, errors.New("a .partial.emlx does not hold it; drag the mail out of Apple Mail instead"))
	}
	r.attachment(l, f, kind)
	return body{}
}

// bodyKind reports whether p is part of the body, and if so whether it is text or HTML.
func bodyKind(p *message.Part, f file, content kind) (kind, bool) {
	if p.IsAttachment() || f.hasExtension(".eml") {
		return content, false
	}
	switch p.Type {
	case "":
		return content, content == kindText || content == kindHTML
	case "text/html":
		return kindHTML, true
	case "text/plain", "text/enriched", "text/markdown":
		switch content {
		case kindHTML:
			if bytes.HasPrefix(bytes.TrimSpace(f.head), []byte("<")) {
				return kindHTML, true
			}
			return kindText, true
		case kindText, kindJSON, kindUnknown, kindMail: // one that begins with "From:" is an inline forward
			return kindText, true
		}
	}
	return content, false
}

func (r *reading) inlineBody(l *letter, p *message.Part, f file, kind kind) body {
	f.body = true
	data, err := r.load(f, maxSource)
	if err != nil {
		r.warn("the mail's text was not read: " + err.Error())
		return body{}
	}
	if kind == kindHTML {
		page, err := r.page(l, r.decode(f, data))
		if err != nil {
			r.warn("the mail's HTML was not read: " + err.Error())
		}
		return page
	}
	text := r.decode(f, data)
	if strings.EqualFold(p.Param("format"), "flowed") {
		text = visible.Unflow(text, strings.EqualFold(p.Param("delsp"), "yes"))
	}
	return body{text: visible.Plain(text)}
}

func (r *reading) sequence(l *letter, parts []*message.Part) (whole body) {
	var texts []string
	size := 0
	for _, p := range parts {
		next := r.part(l, p)
		if next.text != "" && size <= maxText {
			texts, size = append(texts, next.text), size+len(next.text)
		}
		whole.html, whole.hides = whole.html || next.html, whole.hides || next.hides
	}
	whole.text = strings.Join(texts, "\n\n")
	return whole
}

// alternative reads every version, as one may be a calendar or carry a booking.
func (r *reading) alternative(l *letter, versions []*message.Part) (best body) {
	for _, p := range versions {
		known := len(l.invitations)
		best = better(best, r.part(l, p))
		if p.Type == "text/calendar" && len(l.invitations) > known && !strings.EqualFold(p.Param("method"), "publish") {
			l.scheduled = true
		}
	}
	return best
}
