package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
)

func wantWarning(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || (want == "" && got != "") {
		t.Errorf("warned %q, want %q", got, want)
	}
}

func numbered(count int) []string {
	mails := make([]string, count)
	for i := range mails {
		mails[i] = fmt.Sprintf("mail %03d", i)
	}
	return mails
}

func TestEachMailComesOnceAndUnchanged(t *testing.T) {
	a := newAccount(t, implicitTLS)
	mails := append(numbered(120), "\xff bare\nline {5}\r\n")
	a.deliver(0, mails...)
	for batch := range slices.Chunk(mails, 50) {
		wantWarning(t, a.expect(batch...), "")
	}
	a.deliver(0, "later")
	a.expect("later")
}

func TestMailboxIsNeverChanged(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.deliver(0, "first")
	a.expect("first")
	a.behave(quirks{onIdle: func(*imapserver.Conn) { a.deliver(0, "second") }})
	a.expect("second")

	harmless := regexp.MustCompile(`^(DONE|T\d+ (CAPABILITY|LOGIN .*|EXAMINE INBOX|UID SEARCH .*|` +
		`UID FETCH \S+ \(UID (RFC822\.SIZE|BODY\.PEEK\[\])\)|IDLE|LOGOUT))\r\n$`)
	for line := range strings.Lines(a.transcript()) {
		if !harmless.MatchString(line) {
			t.Errorf("sent %q", line)
		}
	}
	status, err := a.user.Status(inbox, &imap.StatusOptions{NumUnseen: true})
	if check(t, err); *status.NumUnseen != 2 {
		t.Errorf("%d mails are unseen, want 2", *status.NumUnseen)
	}
}

func TestFirstSyncLeavesOldMail(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.limits.batchMails = 1
	a.deliver(15, "old")
	a.deliver(14, "recent")
	a.deliver(400, "imported")
	a.deliver(0, "today")
	a.deliver(400, "imported last")
	a.expect("recent")
	a.deliver(400, "filed by the user")
	a.now = a.now.AddDate(0, 1, 0) // a pause does not move the window
	a.expect("today")
	a.expect("filed by the user")
}

func TestFirstSyncOfNoDays(t *testing.T) {
	for name, rewrite := range map[string]*strings.Replacer{"UIDNEXT": nil, "no UIDNEXT": strings.NewReplacer("UIDNEXT", "OTHER")} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, implicitTLS)
			a.behave(quirks{rewrite: rewrite})
			a.settings["first_sync_days"] = 0
			a.deliver(0, "one", "two")
			a.expect()
			a.deliver(0, "three")
			a.expect("three")
		})
	}
}

func TestSyncStartsAnew(t *testing.T) {
	tests := map[string]func(*account){
		"renumbered": func(a *account) {
			check(t, a.user.Delete(inbox))
			check(t, a.user.Create(inbox, nil))
			a.deliver(0, "recent")
			a.deliver(30, "old")
		},
		"folder has changed": func(a *account) {
			check(t, a.user.Rename(inbox, "Entwürfe", nil)) // with the same UIDVALIDITY
			a.settings["folder"] = "Entwürfe"
		},
		"account or": func(a *account) { a.cursor = []byte(strings.Replace(string(a.cursor), "ada@", "bob@", 1)) },
		"damaged":    func(a *account) { a.cursor = a.cursor[:9] },
		"version": func(a *account) {
			a.cursor = []byte(strings.Replace(string(a.cursor), `"version":1`, `"version":2`, 1))
		},
	}
	for want, change := range tests {
		t.Run(want, func(t *testing.T) {
			a := newAccount(t, implicitTLS)
			a.deliver(30, "old")
			a.deliver(0, "recent")
			a.expect("recent")
			change(a)
			wantWarning(t, a.expect("recent"), want)
		})
	}
}

func TestBatchesAreBoundedBySize(t *testing.T) {
	for name, rewrite := range map[string]*strings.Replacer{"true sizes": nil, "wrong sizes": strings.NewReplacer("RFC822.SIZE ", "RFC822.SIZE 1 MODSEQ (1) BINARY.SIZE[] ")} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, implicitTLS)
			a.behave(quirks{rewrite: rewrite})
			a.limits.batchBytes, a.limits.mailBytes = int64(2*len(header)+10), int64(len(header)+40)
			large, tooLarge := strings.Repeat("L", 40), strings.Repeat("X", 41)
			a.deliver(0, "aaaaa", "bbbbb", "c", large, "d", tooLarge, "e", tooLarge)
			a.expect("aaaaa", "bbbbb")
			a.expect("c")
			a.expect(large)
			a.expect("d")
			a.expect("e")
			a.expect()
			a.wantMissed("test the mail with UID 6 in INBOX is larger", "UID 8 in INBOX is larger")
			if downloaded := strings.Contains(a.transcript(), "FETCH 6 (UID BODY"); downloaded != (rewrite != nil) {
				t.Errorf("the mail that is too large was downloaded: %t", downloaded)
			}
		})
	}
}

func TestMailEndsTheWait(t *testing.T) {
	tests := map[string]func(*account){
		"IDLE": func(a *account) {
			a.behave(quirks{onIdle: func(*imapserver.Conn) { a.deliver(0, "new") }})
		},
		"mail just before IDLE": func(a *account) {
			a.behave(quirks{onSearch: sync.OnceFunc(func() { a.deliver(0, "new") })})
		},
		"silent IDLE": func(a *account) {
			a.limits.idleFor = time.Millisecond
			a.behave(quirks{rewrite: strings.NewReplacer("EXISTS", "RECENT"), onSearch: sync.OnceFunc(func() { a.deliver(0, "new") })})
		},
		"no IDLE": func(a *account) {
			a.limits.pollEvery = time.Millisecond
			a.behave(quirks{
				rewrite:  strings.NewReplacer(" IDLE", "", "EXISTS", "RECENT"),
				onSearch: sync.OnceFunc(func() { a.deliver(0, "new") }),
				onIdle:   func(*imapserver.Conn) { t.Error("sent IDLE to a server that has none") },
			})
		},
	}
	for name, arrange := range tests {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, implicitTLS)
			a.deliver(0, "known")
			a.expect("known")
			arrange(a)
			a.expect("new")
		})
	}
}

func TestQuietPollReturnsTheCursorBeforeTheDeadline(t *testing.T) {
	t.Parallel()
	a := newAccount(t, implicitTLS)
	a.deliver(0, "known")
	a.expect("known")
	// A slow machine may need longer to get as far as waiting.
	for timeout := time.Second; timeout < time.Minute; timeout *= 2 {
		start := time.Now()
		result, err := a.call(timeout, "poll")
		if err == nil && time.Since(start) < timeout && strings.Contains(a.transcript(), "IDLE") {
			if len(result.Mails) > 0 {
				t.Errorf("got %q again", result.Mails)
			}
			a.deliver(0, "new")
			a.expect("new")
			return
		}
	}
	t.Error("no poll returned before its deadline")
}

func TestConnectionLostWhileWaiting(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.expect()
	a.behave(quirks{onIdle: func(conn *imapserver.Conn) { _ = conn.NetConn().Close() }})
	a.expectError("while waiting for mail")
}

func TestBrokenDownloadLosesNothing(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.deliver(0, "one", "the second", "three")
	a.behave(quirks{hangUpAt: "the second"})
	a.expect("one")
	a.expect()
	a.wantMissed("UID 2 in INBOX could not be downloaded")
	a.behave(quirks{})
	a.expect("three")
	a.expect("the second")
	a.wantMissed()
}

// stall never answers for one mail.
func stall(t *testing.T, stalling imap.UID) func(imap.UID) error {
	t.Helper()
	return func(uid imap.UID) error {
		if uid == stalling {
			<-t.Context().Done()
		}
		return nil
	}
}

func TestMailThatAlwaysStallsIsListedAndBlocksNothing(t *testing.T) {
	t.Parallel()
	a := newAccount(t, implicitTLS)
	a.limits.silence, a.noWait = time.Second, true
	a.deliver(0, "one", "two", "three")
	a.behave(quirks{onFetch: stall(t, 2)})
	a.expect("one")
	a.wantMissed("UID 2 in INBOX could not be downloaded (the server said nothing for 1s)")
	a.expect("three")
	a.expect()
	a.wantMissed("test the mail with UID 2")

	// From now on it is left alone for a while, even by a server that is well again.
	a.behave(quirks{})
	a.deliver(0, "four")
	a.expect("four")
	a.expect()
	a.now = a.now.Add(time.Minute)
	a.expect("two")
	a.wantMissed()
}

func TestMailThatOutlastsTheTimeoutBlocksNothing(t *testing.T) {
	t.Parallel()
	a := newAccount(t, implicitTLS)
	a.expect()
	a.deliver(0, "one", "two")
	a.behave(quirks{onFetch: stall(t, 1)})
	// A slow machine may need longer to get as far as the download.
	for timeout := time.Second; timeout < time.Minute && len(a.missed) == 0; timeout *= 2 {
		_, _ = a.call(timeout, "poll")
	}
	a.wantMissed("UID 1")
	a.expect("two")
}

func TestServerThatFallsSilentIsAnError(t *testing.T) {
	t.Parallel()
	a := newAccount(t, implicitTLS)
	a.expect()
	a.limits.silence = 500 * time.Millisecond
	a.behave(quirks{onSearch: func() { <-t.Context().Done() }})
	a.expectError("the server said nothing for 1s")
}

func withhold(uids ...imap.UID) func(imap.UID) error {
	return func(uid imap.UID) error {
		if len(uids) == 0 || slices.Contains(uids, uid) {
			return &imap.Error{Type: imap.StatusResponseTypeNo, Text: "Some messages could not be fetched"}
		}
		return nil
	}
}

func TestWithheldMailBlocksNothingAndIsNotLost(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.deliver(0, "one", "two", "three")
	a.behave(quirks{onFetch: withhold(2)})
	a.expect("one", "three")
	a.wantMissed("UID 2")
	a.behave(quirks{onFetch: withhold(2), onIdle: func(*imapserver.Conn) { a.deliver(0, "four") }})
	wantWarning(t, a.expect("four"), "")
	a.behave(quirks{})
	a.expect("two")
	a.wantMissed()
	a.deliver(0, "five")
	a.expect("five")
}

func TestEmptyAnswerCountsAsWithheld(t *testing.T) {
	for _, nothing := range []string{"NIL", `""`} {
		a := newAccount(t, implicitTLS)
		a.deliver(0, "one")
		a.behave(quirks{rewrite: strings.NewReplacer("{20}\r\n", nothing, header+"one", "")})
		a.expect()
		a.wantMissed("UID 1")
		a.behave(quirks{})
		a.expect("one")
	}
}

func TestServerThatWithholdsEverything(t *testing.T) {
	a := newAccount(t, implicitTLS)
	mails := numbered(30)
	a.deliver(0, mails...)
	a.behave(quirks{onFetch: withhold()})
	a.expect()
	a.expectError("does not hand over")
	a.behave(quirks{})
	a.expect(mails...)
}

func TestEveryMailComesOnceWhateverFails(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a := newAccount(t, implicitTLS)
	a.limits.batchMails = 7
	mails := numbered(100)
	var got []string
	for delivered, round := 0, 0; len(got) < len(mails) && round < 500; round++ {
		arrivals := min(1+random.IntN(8), len(mails)-delivered)
		a.deliver(0, mails[delivered:delivered+arrivals]...)
		delivered += arrivals
		next := len(got) + random.IntN(7)
		faults := quirks{
			hangUpAt: []string{"", "SEARCH", "RFC822.SIZE", fmt.Sprintf("mail %03d", next)}[random.IntN(4)],
			onFetch:  withhold(imap.UID(1 + len(got) + random.IntN(7))),
			onIdle:   func(conn *imapserver.Conn) { _ = conn.NetConn().Close() },
		}
		a.behave(faults)
		a.now = a.now.Add(10 * time.Minute)
		if result, err := a.call(time.Minute, "poll"); err == nil {
			got = append(got, bodies(result)...)
		}
	}
	if slices.Sort(got); !slices.Equal(got, mails) {
		t.Errorf("got %q", got)
	}
	a.wantMissed()
}

func FuzzResume(f *testing.F) {
	f.Add([]byte(`{"version":1,"folder":"INBOX","uid_validity":7,"last_uid":3,"owed":[2],"backlog":{"through_uid":9,"since":"2026-09-01T00:00:00Z"}}`))
	f.Fuzz(func(t *testing.T, saved []byte) {
		from := origin{Folder: inbox}
		first, _ := resume(saved, from, 7)
		if first == nil {
			return
		}
		encoded, err := json.Marshal(first)
		if err != nil {
			return // a time that parses but has no spelling
		}
		if second, reason := resume(encoded, from, 7); second == nil || second.Last != first.Last || !slices.Equal(second.Owed, first.Owed) {
			t.Errorf("%s came back as %+v: %s", encoded, second, reason)
		}
	})
}
