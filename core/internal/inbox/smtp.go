package inbox

import (
	"errors"
	"io"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// receiveAtOnce bounds the messages that are held in memory.
const receiveAtOnce = 4

// NewSMTP returns a server that answers 250 only after accept has stored the
// message. It cannot relay: there is no code that sends mail.
func NewSMTP(settings config.SMTP, accept func(source string, raw []byte) error, log hclog.Logger) *smtp.Server {
	receiving := make(chan struct{}, receiveAtOnce)
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &session{settings, "smtp " + conn.Conn().RemoteAddr().String(), accept, receiving, log}, nil
	}))
	server.Domain = "emaildrop"
	server.LMTP = settings.LMTP
	server.MaxMessageBytes = MaxMessage
	server.MaxLineLength = 2 << 20 // real mail breaks RFC 5321's limit, but commands count too
	server.MaxRecipients = 100
	server.EnableSMTPUTF8 = true
	server.ReadTimeout, server.WriteTimeout = 5*time.Minute, time.Minute
	server.ErrorLog = log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Debug})
	return server
}

type session struct {
	settings  config.SMTP
	source    string
	accept    func(source string, raw []byte) error
	receiving chan struct{}
	log       hclog.Logger
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if len(s.settings.Recipients) > 0 && !s.settings.Recipients.Match(to) {
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "no such recipient here, and no relaying"}
	}
	return nil
}

func (s *session) Data(r io.Reader) error {
	s.receiving <- struct{}{}
	defer func() { <-s.receiving }()
	raw, err := readMessage(r)
	if errors.Is(err, ErrTooLarge) {
		return smtp.ErrDataTooLarge
	} else if err != nil {
		return err
	}
	if err := s.accept(s.source, raw); err != nil {
		s.log.Error("refused a mail for now", "error", plain.Line(err.Error()))
		return &smtp.SMTPError{Code: 452, EnhancedCode: smtp.EnhancedCode{4, 3, 1}, Message: "cannot store the message now; try again later"}
	}
	return nil
}

func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
