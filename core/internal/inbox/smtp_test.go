package inbox

import (
	"errors"
	"io"
	"net"
	"net/textproto"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/hashicorp/go-hclog"
)

// startSMTP returns a listener's address, and the mails that it stores.
func startSMTP(t *testing.T, spool string, readTimeout time.Duration) (address string, stored chan string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	stored = make(chan string, 10)
	server := SMTP{Spool: spool, Status: func(error) {}, Log: hclog.NewNullLogger(), Accept: func(_ string, raw []byte) error {
		if strings.Contains(string(raw), "no room") {
			return errors.New("disk full")
		}
		stored <- string(raw)
		return nil
	}}.Server()
	server.ReadTimeout = readTimeout
	go server.Serve(listener) //nolint:errcheck // it ends with the test
	t.Cleanup(func() { server.Close() })
	return listener.Addr().String(), stored
}

// beginMail returns a connection that is in the middle of a message.
func beginMail(t *testing.T, address string) *textproto.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	client := textproto.NewConn(conn)
	say(t, client, "HELO a\r\nMAIL FROM:<kim@example.org>\r\nRCPT TO:<ann@example.org>\r\nDATA\r\nSubject: a", 220, 250, 250, 250, 354)
	return client
}

func say(t *testing.T, client *textproto.Conn, lines string, replies ...int) {
	t.Helper()
	if err := client.PrintfLine("%s", lines); err != nil {
		t.Fatal(err)
	}
	for _, code := range replies {
		if _, _, err := client.ReadResponse(code); err != nil {
			t.Fatalf("%v, want %d", err, code)
		}
	}
}

func TestStalledSMTPClientsKeepNobodyWaiting(t *testing.T) {
	address, _ := startSMTP(t, t.TempDir(), time.Hour)
	for range 2 * storeAtOnce {
		beginMail(t, address)
	}
	say(t, beginMail(t, address), ".", 250)
}

func TestSMTPMailThatTimesOutIsHungUpOn(t *testing.T) {
	spool := t.TempDir()
	address, stored := startSMTP(t, spool, time.Second)
	if reply, err := beginMail(t, address).ReadLine(); !errors.Is(err, io.EOF) {
		t.Errorf("got %q, %v", reply, err)
	}
	if left, err := os.ReadDir(spool); err != nil || len(left)+len(stored) > 0 {
		t.Errorf("%d mails were stored, and the spool holds %v, %v", len(stored), left, err)
	}
}

func TestSMTPWithNoSpoolRefusesOnlyForNow(t *testing.T) {
	address, _ := startSMTP(t, t.TempDir()+"/gone", time.Hour)
	say(t, beginMail(t, address), ".", 452)
}

func TestSMTPAcknowledgesOnlyWhatIsStored(t *testing.T) {
	address, stored := startSMTP(t, t.TempDir(), time.Hour)
	odd := "Subject: a\r\n\r\n.\r\n..\r\n\xe9" + strings.Repeat("x", 100_000) + "\r\n"
	for name, c := range map[string]struct {
		mail io.Reader
		code int
	}{
		"dots, 8 bits and a long line": {strings.NewReader(odd), 250},
		"a store that fails":           {strings.NewReader("Subject: no room\r\n"), 452},
		"past the limit":               {strings.NewReader(strings.Repeat(strings.Repeat("x", 1022)+"\r\n", MaxMessage>>10+1)), 552},
	} {
		client, err := smtp.Dial(address)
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
