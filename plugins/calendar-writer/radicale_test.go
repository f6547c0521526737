//go:build interop

package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func startRadicale(t *testing.T) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address = listener.Addr().String()
	listener.Close()
	folder := t.TempDir()
	config := fmt.Sprintf("[server]\nhosts = %s\n[auth]\ntype = htpasswd\nhtpasswd_filename = %[2]s/users\nhtpasswd_encryption = plain\ndelay = 0\n"+
		"[storage]\nfilesystem_folder = %[2]s/data\n", address, folder)
	for name, content := range map[string]string{"config": config, "users": "ann:secret\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	server := exec.CommandContext(t.Context(), "radicale", "--config", filepath.Join(folder, "config"))
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatalf("this test needs Radicale: %v", err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
			return address
		}
		if time.Now().After(deadline) {
			t.Fatalf("Radicale did not start: %v", err)
		}
	}
}

func TestRadicale(t *testing.T) {
	address := startRadicale(t)
	// user makes a request as the user's phone would.
	user := func(method, path, body string) string {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), method, "http://"+address+"/ann/home/"+path, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		request.SetBasicAuth("ann", "secret")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode >= 300 {
			t.Fatalf("%s %s: %s, %v", method, path, response.Status, err)
		}
		return string(reply)
	}
	mustHold := func(text string, count int) {
		t.Helper()
		if all := user("GET", "", ""); strings.Count(all, text) != count {
			t.Fatalf("want %q %d times in\n%s", text, count, all)
		}
	}
	reach := func(settings ...string) *sdktest.Chamber {
		chamber := chamberFor(nil, append(settings, "reminder", "30m")...)
		chamber.Handlers, chamber.Servers = nil, map[string]string{"dav.example:80": address}
		return chamber
	}
	user("MKCALENDAR", "", "")
	chamber, name := reach(), hash(testUID)+".ics"

	for _, path := range []string{"", "/.well-known/caldav", "/ann/", "/ann/home"} {
		if result, err := call(t, reach("url", "http://dav.example"+path), "check"); err != nil || !strings.Contains(result.Text, "/ann/home") {
			t.Errorf("check of %q: %+v, %v", path, result, err)
		}
	}
	if _, err := call(t, reach("password", "wrong"), "check"); err == nil || !strings.Contains(err.Error(), "password") {
		t.Errorf("a wrong password: %v", err)
	}

	// Radicale writes each file anew. No version may then look edited, even with no receipt.
	first := send(t, chamber, series("Swim", nil), "")
	for _, change := range []func(*sdk.Event){
		func(e *sdk.Event) { e.Title, e.Location = `Zoë, 日本語; a\b`, strings.Repeat("é, ", 90)+"\nx" },
		func(e *sdk.Event) { e.URL = "https://example.org/a,b;c?d=e" },
		func(e *sdk.Event) { e.Start.Zone = ics.FixedZone(-7 * 3600) },
		func(e *sdk.Event) { e.Start.Zone.Name, e.ExDates = "Africa/Cairo", []sdk.Time{sdk.Date(2027, 3, 16)} },
		func(e *sdk.Event) {
			e.Start, e.AllDay, e.RRule = sdk.Date(2027, 3, 9), true, "FREQ=DAILY;UNTIL=20270320"
		},
		func(e *sdk.Event) { e.RecurrenceID, e.Status = e.Start, sdk.Cancelled },
	} {
		s := series("Swim", nil)
		change(&s.Events[0])
		send(t, chamber, s, "")
		mustHold("BEGIN:VEVENT", 1)
	}
	some := series("Swim", nil)
	some.Events = append(some.Events, some.Events[0])
	for i := range some.Events {
		e := &some.Events[i]
		e.Start.Wall = e.Start.Wall.AddDate(0, 0, 7*i)
		e.RecurrenceID = e.Start
	}
	send(t, chamber, some, "")
	mustHold("RECURRENCE-ID", 2)

	receipt := send(t, chamber, series("Dive", first), "")
	mustHold("SUMMARY:Dive", 1)
	receipt = send(t, chamber, series("", receipt), "")
	mustHold("BEGIN:VEVENT", 0)

	receipt = send(t, chamber, series("Swim", receipt), "")
	edited := strings.Replace(user("GET", name, ""), "SUMMARY:Swim", "SUMMARY:Mine", 1)
	user("PUT", name, edited)
	send(t, chamber, series("Dive", receipt), sdk.UserEdited)
	user("DELETE", name, "")
	send(t, chamber, series("Dive", receipt), sdk.UserDeleted)

	user("PUT", "accepted-elsewhere.ics", edited)
	send(t, chamber, series("Dive", nil), "")
	mustHold("BEGIN:VEVENT", 1)
	mustHold("SUMMARY:Mine", 1)
}
