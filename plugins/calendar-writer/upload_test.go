package main

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

// chamberFor reaches server as dav.example. settings are pairs of name and value.
func chamberFor(server http.Handler, settings ...string) *sdktest.Chamber {
	given := map[string]string{"url": "http://dav.example/", "username": "ann", "password": "secret\n"}
	for i := 0; i < len(settings); i += 2 {
		given[settings[i]] = settings[i+1]
	}
	return &sdktest.Chamber{
		Plugin: plugin(), Settings: given,
		Egress:   []string{"dav.example:443", "dav.example:80"},
		Handlers: map[string]http.Handler{"dav.example:443": server, "dav.example:80": server},
	}
}

// send uploads one series, expects the outcome and returns the receipt.
func send(t *testing.T, chamber *sdktest.Chamber, s sdk.Series, want sdk.Conflict) []byte {
	t.Helper()
	result, err := call(t, chamber, "caldav", s)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Written) != 1 || result.Written[0].Conflict != want || result.Written[0].UID != s.UID {
		t.Fatalf("got %+v, want the conflict %q", result, want)
	}
	return result.Written[0].Receipt
}

func (s *fakeServer) mustHold(t *testing.T, text string) {
	t.Helper()
	if held := s.held(); text == "" && len(held) > 0 || text != "" && (len(held) != 1 || !strings.Contains(held[0], text)) {
		t.Fatalf("the server holds %q, want %q", held, text)
	}
}

func eachServer(t *testing.T, test func(*testing.T, *fakeServer, *sdktest.Chamber)) {
	t.Helper()
	for name, server := range map[string]*fakeServer{
		"plain":     {},
		"no ETags":  {noETags: true},
		"rewriting": {rewrite: strings.NewReplacer("\r\n ", "", "DTSTAMP:1970", "X-SERVER:1\r\nDTSTAMP:2026").Replace},
	} {
		t.Run(name, func(t *testing.T) { test(t, server, chamberFor(server)) })
	}
}

func TestCreateUpdateDelete(t *testing.T) {
	eachServer(t, func(t *testing.T, server *fakeServer, chamber *sdktest.Chamber) { //nolint:thelper // it is the test
		receipt := send(t, chamber, series("Swim", nil), "")
		server.mustHold(t, homePath+"home/"+hash(testUID)+".ics\n")
		receipt = send(t, chamber, series("Dive", receipt), "")
		server.mustHold(t, "SUMMARY:Dive")
		receipt = send(t, chamber, series("", receipt), "")
		server.mustHold(t, "")
		send(t, chamber, series("Swim", receipt), "")
		server.mustHold(t, "SUMMARY:Swim")
	})
}

func TestALostReceiptDoesNoHarm(t *testing.T) {
	eachServer(t, func(t *testing.T, server *fakeServer, chamber *sdktest.Chamber) { //nolint:thelper // it is the test
		first := send(t, chamber, series("Swim", nil), "")
		send(t, chamber, series("Swim", nil), "")
		if server.writes != 1 {
			t.Errorf("%d writes of one version", server.writes)
		}
		for _, stale := range [][]byte{first, nil, []byte(`{"version":99}`)} {
			send(t, chamber, series("Dive", stale), "")
			send(t, chamber, series("Swim", stale), "")
			server.mustHold(t, "SUMMARY:Swim")
		}
		send(t, chamber, series("Row", first), "")
		send(t, chamber, series("", first), "")
		send(t, chamber, series("", first), "")
		server.mustHold(t, "")
	})
}

func TestTheUsersChangeWins(t *testing.T) {
	eachServer(t, func(t *testing.T, server *fakeServer, chamber *sdktest.Chamber) { //nolint:thelper // it is the test
		receipt := send(t, chamber, series("Swim", nil), "")
		server.edit("SUMMARY:Swim", "SUMMARY:Mine")
		for _, s := range []sdk.Series{series("Dive", receipt), series("Dive", nil), series("", receipt), series("", nil)} {
			send(t, chamber, s, sdk.UserEdited)
			server.mustHold(t, "SUMMARY:Mine")
		}
		receipt = send(t, chamber, series("Swim", receipt), "")
		send(t, chamber, series("Dive", receipt), sdk.UserEdited)
		server.mustHold(t, "SUMMARY:Mine")
		server.edit("", "")
		receipt = send(t, chamber, series("Dive", receipt), sdk.UserDeleted)
		send(t, chamber, series("Row", receipt), sdk.UserDeleted)
		server.mustHold(t, "")
	})
}

func TestAServerThatAltersEventsIsNotTheUser(t *testing.T) {
	server := &fakeServer{noETags: true, rewrite: strings.NewReplacer("X-EMAILDROP", "X-GONE", "a towel", "it").Replace}
	chamber := chamberFor(server)
	receipt := send(t, chamber, series("Swim", nil), "")
	receipt = send(t, chamber, series("Dive", receipt), "")
	server.edit("SUMMARY:Dive", "SUMMARY:Mine")
	send(t, chamber, series("Row", receipt), sdk.UserEdited)
}

func TestAnEditJustBeforeTheWriteWins(t *testing.T) {
	for _, title := range []string{"Dive", ""} {
		server := new(fakeServer)
		server.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if file, ok := server.files[r.URL.Path]; ok && r.Method != http.MethodGet {
				server.files[r.URL.Path] = strings.Replace(file, "SUMMARY:Swim", "SUMMARY:Mine", 1)
			}
			return false
		}
		chamber := chamberFor(server)
		send(t, chamber, series(title, send(t, chamber, series("Swim", nil), "")), sdk.UserEdited)
		server.mustHold(t, "SUMMARY:Mine")
	}
}

func TestAnotherCalendarIsNoDeletion(t *testing.T) {
	server := new(fakeServer)
	receipt := send(t, chamberFor(server), series("Swim", nil), "")
	server.edit("", "")
	send(t, chamberFor(server, "calendar", "Work"), series("Swim", receipt), "")
	server.mustHold(t, homePath+"work/")
}

func TestOccurrencesAloneGetASeries(t *testing.T) {
	server := new(fakeServer)
	s := series("Swim", nil)
	s.Events[0].RecurrenceID = s.Events[0].Start
	send(t, chamberFor(server), s, "")
	if file := server.held()[0]; strings.Contains(file, "RECURRENCE-ID") || strings.Contains(file, "WEEKLY") {
		t.Errorf("one occurrence is not a plain event:\n%s", file)
	}
	s.Events = append(s.Events, sdk.Event{RecurrenceID: sdk.Date(2027, 3, 16), Status: sdk.Cancelled})
	send(t, chamberFor(server), s, "")
	server.mustHold(t, "RECURRENCE-ID;TZID=Europe/Berlin:20270309T090000")
	server.mustHold(t, "EXDATE;TZID=Europe/Berlin:20270316T090000")
}

func TestOnlyAFaultOfTheEventIsARefusalForGood(t *testing.T) {
	other := series("Fine", nil)
	other.UID = "other"
	for _, c := range []struct {
		status  int
		body    string
		forGood bool
	}{
		{http.StatusBadRequest, "", true},
		{http.StatusForbidden, "<error><C:max-instances/></error>", true},
		{http.StatusForbidden, "<error><need-privileges/></error>", false},
		{http.StatusInsufficientStorage, "", false},
		{http.StatusInternalServerError, "", false},
	} {
		chamber := chamberFor(&fakeServer{intercept: func(w http.ResponseWriter, r *http.Request) bool {
			refuse := r.Method == http.MethodPut && strings.Contains(r.URL.Path, hash(testUID))
			if refuse {
				http.Error(w, c.body, c.status)
			}
			return refuse
		}})
		result, err := call(t, chamber, "caldav", series("Swim", nil), other)
		if err != nil || len(result.Written)+len(result.Warnings) != 2 || result.Written[len(result.Written)-1].UID != "other" {
			t.Fatalf("%d blocks the next event: %+v, %v", c.status, result, err)
		}
		if refused := result.Written[0].Refusal != ""; refused != c.forGood {
			t.Errorf("%d %s: refused for good: %v", c.status, c.body, refused)
		}
		if _, err := call(t, chamber, "caldav", series("Swim", nil)); (err != nil) != (c.status >= 500) {
			t.Errorf("%d alone: %v", c.status, err)
		}
	}
}

func TestReceiptsComeBackBeforeTheTimeout(t *testing.T) {
	t.Parallel()
	other := series("Never answered", nil)
	other.UID = "other"
	// A slow machine may need longer to get as far as the second event.
	for timeout := time.Second; timeout < time.Minute; timeout *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		chamber := chamberFor(&fakeServer{intercept: func(_ http.ResponseWriter, r *http.Request) bool {
			if strings.Contains(r.URL.Path, hash(other.UID)) {
				<-r.Context().Done()
			}
			return false
		}})
		result, err := chamber.Call(ctx, sdk.Call{Hook: sdk.HookWrite, Argv: []string{"caldav"}, Series: []sdk.Series{series("Swim", nil), other}})
		inTime := ctx.Err() == nil
		if cancel(); err == nil && inTime {
			if len(result.Written) != 1 || len(result.Written[0].Receipt) == 0 || len(result.Warnings) > 0 {
				t.Errorf("got %+v", result)
			}
			return
		}
	}
	t.Error("no call returned before its deadline")
}

func TestADownServerIsAnError(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"503":               func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"cannot be reached": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"no CalDAV account": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Welcome") },
	} {
		if _, err := call(t, chamberFor(handler), "caldav", series("Swim", nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDiscovery(t *testing.T) {
	for _, test := range []struct {
		settings []string
		want     string
	}{
		{[]string{"url", "dav.example"}, `"Home" at https://dav.example/dav/calendars/ann/home/`},
		{[]string{"url", "http://dav.example/dav/ann/"}, `"Home"`},
		{[]string{"url", "http://dav.example" + homePath}, `"Home"`},
		{[]string{"url", "http://dav.example" + homePath + "work/"}, `"Work"`},
		{[]string{"url", "http://dav.example" + homePath + "wrok/"}, "there is nothing at"},
		{[]string{"calendar", "work"}, `"Work"`},
		{[]string{"calendar", "Tasks"}, `set calendar to one of "Home", "Work"`},
		{[]string{"password", "wrong"}, "app password"},
	} {
		var got string
		if result, err := call(t, chamberFor(new(fakeServer), test.settings...), "check"); err != nil {
			got = err.Error()
		} else {
			got = result.Text
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%v: got %q, want %q", test.settings, got, test.want)
		}
	}
}

func TestThePasswordFollowsOnlySafeRedirects(t *testing.T) {
	for _, test := range []struct{ url, target, refusal string }{
		{"https://caldav.dav.example", "caldav.dav.example:443", ""},
		{"http://dav.example", "dav.example:80", "unencrypted"},
		{"https://other.example", "other.example:443", "if you trust"},
	} {
		var reached atomic.Bool
		chamber := chamberFor(http.RedirectHandler(test.url+"/dav/", http.StatusFound), "url", "https://dav.example/")
		chamber.Egress = append(chamber.Egress, test.target)
		chamber.Handlers[test.target] = &fakeServer{intercept: func(http.ResponseWriter, *http.Request) bool { reached.Store(true); return false }}
		_, err := call(t, chamber, "check")
		if safe := test.refusal == ""; reached.Load() != safe || (err == nil) != safe || !safe && !strings.Contains(err.Error(), test.refusal) {
			t.Errorf("%s: reached = %v, error %v", test.url, reached.Load(), err)
		}
	}
}
