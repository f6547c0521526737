package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/sdk"
)

// The two configurations.
const alone, withModel = "alone.hcl", "model.hcl"

const readerBlock = `tool "mail-reader" {
  plugin = "mail-reader"
  allow { argv = ["read"] }
  on "mail" { argv = ["read"] }
}
`

const modelBlock = `tool "model" {
  plugin   = "model"
  egress   = ["model.internal:80"]
  pin      = { "model.internal:80" = %q }
  timeout  = "30m"
  settings = %s
  allow { argv = [one_of("read", "check")] }
  on "text" { argv = ["read"] }
}
`

// A bench runs emaildrop in a scratch folder, and counts its requests to the model.
type bench struct {
	emaildrop, folder string
	proxy             *httptest.Server
	requests          atomic.Int64
}

func newBench(o options) (_ *bench, err error) {
	b := &bench{emaildrop: o.emaildrop}
	if b.folder, err = os.MkdirTemp("", "eval-model"); err != nil {
		return nil, err
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: o.server})
	b.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.requests.Add(1)
		forward.ServeHTTP(w, r)
	}))
	settings, err := json.Marshal(struct {
		URL   string   `json:"url"`
		Model string   `json:"model"`
		Ask   []string `json:"ask,omitempty"`
	}{"http://model.internal/v1", o.model, strings.FieldsFunc(o.ask, func(r rune) bool { return r == ',' })})
	both := readerBlock + fmt.Sprintf(modelBlock, b.proxy.Listener.Addr(), settings)
	if err := errors.Join(err, b.write(alone, readerBlock), b.write(withModel, both)); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) close() {
	b.proxy.Close()
	os.RemoveAll(b.folder)
}

func (b *bench) write(name, text string) error {
	return os.WriteFile(filepath.Join(b.folder, name), []byte(text), 0o600)
}

func (b *bench) run(ctx context.Context, config string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, b.emaildrop, args...)
	command.Env = append(os.Environ(), "EMAILDROP_CONFIG="+filepath.Join(b.folder, config), "EMAILDROP_DATA_DIR="+filepath.Join(b.folder, "data"))
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("emaildrop %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}

// A trial is one case, read both ways.
type trial struct {
	cases.Case
	alone, withModel reading
	requests         int
}

type reading struct {
	events   []sdk.Event
	warnings []string
	took     time.Duration
}

func (b *bench) try(ctx context.Context, c cases.Case) (t trial, err error) {
	if err := b.write("mail", c.Mail); err != nil {
		return t, err
	}
	b.requests.Store(0)
	if t.alone, err = b.extract(ctx, alone, c.Call()); err == nil {
		t.withModel, err = b.extract(ctx, withModel, c.Call())
	}
	t.Case, t.requests = c, int(b.requests.Load())
	return t, err
}

func (b *bench) extract(ctx context.Context, config string, call *sdk.Call) (reading, error) {
	began := time.Now()
	out, err := b.run(ctx, config, "extract", "--json", "--zone", call.Location().String(), "--date-order", string(call.DateOrder),
		"--now", call.Now.Format(time.RFC3339), filepath.Join(b.folder, "mail"))
	if err != nil {
		return reading{}, err
	}
	var printed struct {
		Events   []listing
		Warnings []string
	}
	if err := json.Unmarshal(out, &printed); err != nil {
		return reading{}, err
	}
	r := reading{warnings: printed.Warnings, took: time.Since(began)}
	for _, l := range printed.Events {
		r.events = append(r.events, sdk.Event{
			Title: l.Title, Location: l.Location, Start: l.Start.Time, End: l.End.Time, RRule: l.RRule, Status: l.Status, Kind: l.Kind, Review: l.Reason,
		})
	}
	return r, nil
}

// A listing is what the scorer needs of an event in emaildrop's JSON.
type listing struct {
	Title, Location, RRule string
	Start, End             moment
	Status                 sdk.Status
	Kind                   sdk.Kind
	Reason                 string `json:"review_reason"`
}

// A moment is a plain date, an instant, or empty.
type moment struct{ Time sdk.Time }

func (m *moment) UnmarshalText(text []byte) (err error) {
	switch len(text) {
	case 0:
	case len(time.DateOnly):
		m.Time.Wall, err = time.Parse(time.DateOnly, string(text))
	default:
		var instant time.Time
		instant, err = time.Parse(time.RFC3339, string(text))
		m.Time = sdk.At(instant.UTC())
	}
	return err
}
