package wizard

import (
	"errors"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/unicode/norm"

	"github.com/emaildrop/emaildrop/core/internal/config"
)

// script takes answers that are separated by "|".
func script(answers string) Console {
	return NewConsole(strings.NewReader(strings.ReplaceAll(answers, "|", "\r\n")), io.Discard)
}

func TestAnswers(t *testing.T) {
	builtIn, err := os.ReadFile("../../../emaildrop.hcl")
	if err != nil {
		t.Fatal(err)
	}
	imap := func(server string) *Account {
		return &Account{Server: server, Egress: []string{server}, Username: "ada", Password: "pw"}
	}
	dav := func(url, egress, pin string) *Account {
		return &Account{Server: url, Egress: []string{egress}, Pin: pin, Username: "ada", Password: "pw"}
	}
	withClient := func(a *Account, client *OAuth, username, secret string) *Account {
		client.ClientID, a.OAuth, a.Username, a.Password = "id", client, username, secret
		return a
	}
	for answers, want := range map[string]Answers{
		"":                       {},
		"|||52.5 -13.4":          {Home: &Point{52.5, -13.4}},
		"||||2H|y":               {Reminder: "2h", WaitingEntry: true},
		"||||||yes":              {OCR: true},
		"||feed|192.168.1.20":    {Feed: "192.168.1.20:8726"},
		"|||||||Ollama|qwen3:4b": {Model: &Model{netip.MustParseAddrPort("127.0.0.1:11434"), "qwen3:4b"}},
		"|||||||localhost:81":    {Model: &Model{Address: netip.MustParseAddrPort("127.0.0.1:81")}},
		"|||||||[fd00::5]:8080":  {Model: &Model{Address: netip.MustParseAddrPort("[fd00::5]:8080")}},
		"| Gmail |ada|pw|||a@b.example; c.example": {
			Mailbox: imap("imap.gmail.com:993"), Feed: "127.0.0.1:8726", AuthservID: "mx.google.com", Trusted: []string{"a@b.example", "c.example"},
		},
		"|icloud|ada|pw": {
			Mailbox: imap("imap.mail.me.com:993"), AuthservID: "*.icloud.com", Calendar: dav("https://caldav.icloud.com/", "*.icloud.com:443", ""),
		},
		"|fastmail|ada|pw": {
			Mailbox: imap("imap.fastmail.com:993"), AuthservID: "*.messagingengine.com",
			Calendar: dav("https://caldav.fastmail.com/dav/", "caldav.fastmail.com:443", ""),
		},
		"|gmail-oauth|ada@gmail.com|id|pw": {
			Mailbox: withClient(imap("imap.gmail.com:993"), google("https://mail.google.com/"), "ada@gmail.com", "pw"), AuthservID: "mx.google.com",
			Calendar: withClient(&Account{
				Server: "https://apidata.googleusercontent.com/caldav/v2/ada@gmail.com/events/", Egress: []string{"apidata.googleusercontent.com:443"},
				Paths: `/caldav/v2/ada@gmail\.com/events(/.*)?`,
			}, google("https://www.googleapis.com/auth/calendar"), "", "pw"),
		},
		"|outlook|ada|id|folder": {Mailbox: withClient(imap("outlook.office365.com:993"), microsoftMail(), "ada", ""), AuthservID: "mx.microsoft.com"},
		"|proton|||ada|pw|folder": {
			Mailbox:    &Account{Server: "127.0.0.1:1143", Egress: []string{"127.0.0.1:1143"}, Pin: "127.0.0.1:1143", StartTLS: true, Username: "ada", Password: "pw"},
			AuthservID: "*.protonmail.ch",
		},
		"|other|Mail.example|ada|pw": {Mailbox: imap("mail.example:993")},
		"|other|localhost:143||ada|pw": {
			Mailbox: &Account{Server: "localhost:143", Egress: []string{"localhost:143"}, Pin: "127.0.0.1:143", StartTLS: true, Username: "ada", Password: "pw"},
		},
		"||nextcloud|cloud.example/nc/index.php/apps/calendar/|ada|pw": {Calendar: dav("https://cloud.example/nc/remote.php/dav", "cloud.example:443", "")},
		"||other|http://[fd00::5]:5232|ada|pw":                         {Calendar: dav("http://[fd00::5]:5232", "[fd00::5]:5232", "[fd00::5]:5232")},
		"||other|nas.example|ada|pw":                                   {Calendar: dav("https://nas.example", "nas.example:443", "")},
	} {
		want.Zone = "UTC"
		got, err := Wizard{script(answers), "UTC"}.Ask(t.Context())
		if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Account{}), cmpopts.EquateEmpty(), cmpopts.EquateComparable(netip.AddrPort{})); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", answers, err, diff)
		}
		if err := got.Write(filepath.Join(t.TempDir(), "emaildrop.hcl"), builtIn, false); err != nil {
			t.Errorf("%q: %v", answers, err)
		}
	}
}

func TestOCRIsTheBlockOfTheExamples(t *testing.T) {
	example, err := os.ReadFile("../../../examples/tools/ocr.hcl")
	source, renderErr := Answers{Zone: "UTC", OCR: true}.render("emaildrop.hcl", nil)
	if err != nil || renderErr != nil || !strings.Contains(string(source), string(example)) {
		t.Errorf("got %s, %v, %v", source, err, renderErr)
	}
}

func TestBadAnswersNameTheirQuestion(t *testing.T) {
	for answers, want := range map[string]string{
		"|hotmail":                         "choose one of",
		"|gmail":                           "User name",
		"|gmail|ada":                       "Password: this needs an answer",
		"|other|mail.example:imap":         "IMAP server",
		"||other|https://ada:pw@a.example": "leave the user name and password out",
		"||feed|8726":                      "The feed listens on",
		"|||91, 0":                         "latitude and longitude",
		"||||29d":                          "up to 28 days",
		"|||||perhaps":                     "yes or no",
		"|||||||ollama":                    "`ollama list` shows it: this needs an answer",
		"|||||||203.0.113.5:8080":          "on your own network",
		"|||NaN, 0":                        "latitude and longitude",
	} {
		if _, err := (Wizard{script(answers), "UTC"}).Ask(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", answers, err, want)
		}
	}
}

type person struct{ Console }

func (person) Interactive() bool { return true }

func TestAPersonIsAskedAgainAndMayLeave(t *testing.T) {
	got, err := Wizard{person{script("Berlin|Europe/Berlin||||||||")}, "UTC"}.Ask(t.Context())
	if err != nil || got.Zone != "Europe/Berlin" || got.Reminder != "30m" || !got.WaitingEntry || !got.OCR {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := (Wizard{person{script("UTC")}, "UTC"}).Ask(t.Context()); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want EOF", err)
	}
}

func TestPasswordFileIsReplacedOnlyByForceAndMadePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "emaildrop.hcl")
	answers := Answers{Zone: "UTC", Mailbox: &Account{Egress: []string{"a.example:993"}, Password: "new"}}
	file := answers.Logins(path)[0].PasswordFile
	if err := os.WriteFile(file, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := answers.Write(path, nil, false); err == nil || CheckFree(path, false) != nil {
		t.Fatalf("got %v, want a refusal and no configuration", err)
	}
	if err := answers.Write(path, nil, true); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func FuzzAnswerStaysText(f *testing.F) {
	for _, seed := range []string{`a"b\`, `${env("HOME")}`, "$${a} $$${b} %%{c} %{if true}", "\"\n}\ntool \"x\" {", "\x1b\r\u00a0\u2028é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || !norm.NFC.IsNormalString(text) { // HCL's strings are NFC
			return
		}
		if strings.HasPrefix(text, "https://") { // its login would go to a credential
			return
		}
		path := filepath.Join(t.TempDir(), "emaildrop.hcl")
		account := &Account{Egress: []string{"a.example:443"}, Server: text, Username: text, Calendar: text, Password: "pw"}
		if err := (Answers{Zone: "UTC", Mailbox: account, Calendar: account, AuthservID: text}).Write(path, nil, false); err != nil {
			t.Fatal(err)
		}
		loaded, err := config.Load(path, nil)
		if err != nil || len(loaded.Tools) != 2 {
			t.Fatalf("got %+v, %v", loaded, err)
		}
		var got struct{ URL, Username, Calendar, Password string }
		settings, _, err := loaded.Tools[1].Settings()
		if err = errors.Join(err, settings.Decode(&got)); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal([]string{got.URL, got.Username, got.Calendar, loaded.Senders.AuthservID, got.Password}, []string{text, text, text, text, "pw"}) {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
