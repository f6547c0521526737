package main

import (
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestWarmUpTakesTheUsualPaths(t *testing.T) {
	p := plugin()
	result, err := p.Call(t.Context(), p.WarmUp)
	if err != nil {
		t.Fatal(err)
	}
	origins := map[sdk.Origin]int{}
	for _, event := range result.Events {
		origins[event.Origin]++
	}
	if origins[sdk.FromInvitation] != 1 || origins[sdk.FromProse] < 2 || !strings.Contains(result.Mail.Text, " | ") {
		t.Errorf("got events %v from:\n%s", origins, result.Mail.Text)
	}
}

func TestOtherCallsAreRefused(t *testing.T) {
	for want, call := range map[string]*sdk.Call{
		`["read"]`:          {Hook: sdk.HookMail, Argv: []string{"write"}},
		"emaildrop extract": {Argv: []string{"read"}},
	} {
		if _, err := plugin().Call(t.Context(), call); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %s", err, want)
		}
	}
}

func TestDeadlinesCanBeTurnedOff(t *testing.T) {
	const mail = "Date: Fri, 16 Apr 2027 09:00:00 +0000\nSubject: Zoo trip\n\nThe zoo trip is on May 14. Please return the permission slip by May 3.\n"
	read := func(settings string) (*sdk.Result, error) {
		call := cases.Case{Mail: mail, Zone: "UTC", DateOrder: sdk.MonthFirst}.Call()
		call.Hook, call.Argv, call.Settings = sdk.HookMail, []string{"read"}, sdk.Settings(settings)
		return plugin().Call(t.Context(), call)
	}
	for settings, want := range map[string]int{``: 2, `{"other": 1}`: 2, `{"deadlines": true}`: 2, `{"deadlines": false}`: 1} {
		if result, err := read(settings); err != nil || len(result.Events) != want || result.Events[0].Kind != sdk.KindEvent {
			t.Errorf("%s: got %+v, %v, want %d entries", settings, result, err, want)
		}
	}
	if _, err := read(`{"deadlines": "no"}`); err == nil || !strings.Contains(err.Error(), "true or false") {
		t.Errorf("got %v, want the setting refused", err)
	}
}
