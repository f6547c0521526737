package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

// Sizes of the model's context, in tokens.
const (
	defaultContext = 4096
	minContext     = 2048
	maxContext     = 1 << 20
)

func newServer(given sdk.Settings) (*server, error) {
	var settings struct {
		URL         string `json:"url"`
		Model       string `json:"model"`
		APIKey      string `json:"api_key"`
		ContextSize int    `json:"context_size"`
	}
	if err := given.Decode(&settings); err != nil {
		return nil, err
	}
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
