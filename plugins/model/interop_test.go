//go:build interop

package main

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/internal/llama/llamatest"
	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func TestLlamaServer(t *testing.T) {
	address := llamatest.Start(t, "--api-key", "sesame")
	chamber := func(key string, topics ...topic) *sdktest.Chamber {
		return &sdktest.Chamber{
			Plugin: plugin(), Egress: []string{target}, Servers: map[string]string{target: address},
			Settings: settings{URL: "http://" + target + "/v1", APIKey: key, Ask: topics},
		}
	}

	t.Run("check", func(t *testing.T) {
		if text := mustCall(t, chamber("sesame"), sdk.Call{Argv: []string{"check"}}).Text; !strings.Contains(text, "answers") {
			t.Errorf("got %q", text)
		}
	})
	t.Run("wrong key", func(t *testing.T) {
		wantOnlyWarning(t, mustCall(t, chamber("barley", aboutMissed), textCall(letter)), "api_key")
	})

	server, err := newServer(settings{URL: "http://" + address, APIKey: "sesame"})
	if err != nil {
		t.Fatal(err)
	}
	server.client = http.DefaultClient
	t.Run("names an event", func(t *testing.T) {
		var said opinion
		err := server.ask(t.Context(), newDoubt(sdk.Mail{Subject: "Book Fair"}, fair(nearMiss)), &said)
		if err != nil || said.Event == nil || !strings.Contains(strings.ToLower(said.Name), "book fair") {
			t.Errorf("got %+v, %v", said, err)
		}
	})
	t.Run("too long", func(t *testing.T) {
		q := question{user: strings.Repeat("Filler. ", 2048), schema: replySchema(maxClaims, []sdk.Callable{{Tool: "fetch"}})}
		if err := server.ask(t.Context(), q, &reply{}); !errors.Is(err, errTooLong) {
			t.Errorf("got %v", err)
		}
	})
}
