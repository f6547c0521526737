package inbox

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// storeAtOnce bounds the messages that are held in memory.
const storeAtOnce = 4

// SMTP takes mail over SMTP or LMTP. It cannot relay: there is no code that sends mail.
type SMTP struct {
	config.SMTP
	// Spool is the folder for messages that are still arriving.
	Spool string
	// Accept stores a message durably.
	Accept func(source string, raw []byte) error
	// Status is told after each message why it could not be stored, or nil.
	Status func(error)
	Log    hclog.Logger
}

// Server returns a server that answers 250 only after Accept has stored the message.
func (s SMTP) Server() *smtp.Server {
	storing := make(chan struct{}, storeAtOnce)
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &session{s, conn.Conn(), storing}, nil
	}))
	server.Domain = "emaildrop"
	server.LMTP = s.LMTP
	server.MaxMessageBytes = MaxMessage
	server.MaxLineLength = 2 << 20 // real mail breaks RFC 5321's limit, but commands count too
	server.MaxRecipients = 100
	server.EnableSMTPUTF8 = true
	server.ReadTimeout, server.WriteTimeout = 5*time.Minute, time.Minute
	server.ErrorLog = s.Log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Debug})
	return server
}

type session struct {
	SMTP
	conn    net.Conn
	storing chan struct{}
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if len(s.Recipients) > 0 && !s.Recipients.Match(to) {
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "no such recipient here, and no relaying"}
	}
	return nil
}

// Data spools the message to disk, so that a client that stalls keeps nobody else waiting.
func (s *session) Data(r io.Reader) error {
	spool, err := os.CreateTemp(s.Spool, ".smtp")
	if err != nil {
		return s.reply(err)
	}
	defer spool.Close()
	if err := os.Remove(spool.Name()); err != nil { // now, so that a crash leaves no mail behind
		return s.reply(err)
	}
	size, err := io.Copy(spool, r) // up to MaxMessageBytes
	if _, ours := errors.AsType[*fs.PathError](err); ours {
		return s.reply(err)
	} else if os.IsTimeout(err) {
		// go-smtp would have the sender bounce the mail, and take the rest of it for commands.
		return errors.Join(err, s.conn.Close())
	} else if err != nil {
		return err
	}
	return s.reply(s.store(spool, size))
}

func (s *session) store(spool io.ReaderAt, size int64) error {
	s.storing <- struct{}{}
	defer func() { <-s.storing }()
	raw := make([]byte, size)
	if _, err := spool.ReadAt(raw, 0); err != nil {
		return err
	}
	return s.Accept("smtp "+s.conn.RemoteAddr().String(), raw)
}

// reply turns how storing went into the client's answer.
func (s *session) reply(err error) error {
	if s.Status(err); err == nil {
		return nil
	}
	s.Log.Error("refused a mail for now", "error", plain.Line(err.Error()))
	return &smtp.SMTPError{Code: 452, EnhancedCode: smtp.EnhancedCode{4, 3, 1}, Message: "cannot store the message now; try again later"}
}

func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
