package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

// Sizes of the model's context, in tokens.
const (
	defaultContext = 4096
	minContext     = 2048
	maxContext     = 1 << 20
)

// A topic is something that the model may be asked about.
type topic string

const (
	aboutEvent  topic = "event"
	aboutTitle  topic = "title"
	aboutMissed topic = "missed"
)

type settings struct {
	URL         string  `json:"url"`
	Model       string  `json:"model"`
	APIKey      string  `json:"api_key"`
	ContextSize int     `json:"context_size"`
	Ask         []topic `json:"ask"`
}

func readSettings(given sdk.Settings) (settings, error) {
	s := settings{Ask: []topic{aboutEvent, aboutMissed}}
	if err := given.Decode(&s); err != nil {
		return s, err
	}
	known := []topic{aboutEvent, aboutTitle, aboutMissed}
	for _, t := range s.Ask {
		if !slices.Contains(known, t) {
			return s, fmt.Errorf("the setting ask lists some of %q, not %q", known, t)
		}
	}
	return s, nil
}

func newServer(settings settings) (*server, error) {
	endpoint, err := chatEndpoint(settings.URL)
	if err != nil {
		return nil, err
	}
	size := cmp.Or(settings.ContextSize, defaultContext)
	if size < minContext {
		return nil, fmt.Errorf("the setting context_size must be at least %d tokens, or no mail fits beside the instructions", minContext)
	}
	return &server{
		client: sdk.HTTPClient(), endpoint: endpoint,
		model: settings.Model, key: strings.TrimSpace(settings.APIKey), context: min(size, maxContext),
	}, nil
}

// chatEndpoint takes the address as any server's manual gives it: bare, with
// /v1, or with the whole path.
func chatEndpoint(base string) (string, error) {
	const chat = "/chat/completions"
	address, err := url.Parse(strings.TrimSpace(base))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New(`the setting url must be the model server's address, such as "http://model.internal:8080/v1"`)
	}
	address.Path = strings.TrimSuffix(cmp.Or(strings.TrimRight(address.Path, "/"), "/v1"), chat) + chat
	return address.String(), nil
}
