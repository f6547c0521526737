package inbox

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/config"
)

func TestSMTPAcknowledgesOnlyWhatIsStored(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	stored := make(chan string, 10)
	server := NewSMTP(config.SMTP{}, func(_ string, raw []byte) error {
		if strings.Contains(string(raw), "no room") {
			return errors.New("disk full")
		}
		stored <- string(raw)
		return nil
	}, hclog.NewNullLogger())
	go server.Serve(listener) //nolint:errcheck // it ends with the test
	defer server.Close()

	odd := "Subject: a\r\n\r\n.\r\n..\r\n\xe9" + strings.Repeat("x", 100_000) + "\r\n"
	for name, c := range map[string]struct {
		mail io.Reader
		code int
	}{
		"dots, 8 bits and a long line": {strings.NewReader(odd), 250},
		"a store that fails":           {strings.NewReader("Subject: no room\r\n"), 452},
		"past the limit":               {strings.NewReader(strings.Repeat(strings.Repeat("x", 1022)+"\r\n", MaxMessage>>10+1)), 552},
	} {
		client, err := smtp.Dial(listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		err = client.SendMail("kim@example.org", []string{"ann@example.org"}, c.mail)
		client.Close()
		if reply, ok := errors.AsType[*smtp.SMTPError](err); c.code == 250 && err != nil || c.code != 250 && (!ok || reply.Code != c.code) {
			t.Errorf("%s: %v, want %d", name, err, c.code)
		}
	}
	if len(stored) != 1 || <-stored != odd {
		t.Error("what was stored is not what was acknowledged")
	}
}
