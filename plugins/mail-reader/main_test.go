package main

import (
	"strings"
	"testing"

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
