package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/emaildrop/emaildrop/plugins/internal/weblink"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	maxSize      = 16 << 20
	maxRedirects = 5
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB, which is the limit", maxSize>>20)

// fetch sends no cookie, password or referrer, and loads nothing that the page names.
func fetch(ctx context.Context, address string) (sdk.Document, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return sdk.Document{}, err
	}
	if request.URL.Scheme == "webcal" {
		request.URL.Scheme = "https"
	}
	if err := vet(request.URL); err != nil {
		return sdk.Document{}, err
	}
	request.Header.Set("User-Agent", "emaildrop")
	client := sdk.HTTPClient()
	client.CheckRedirect = followRedirect
	response, err := client.Do(request)
	if failed := (*url.Error)(nil); errors.As(err, &failed) {
		return sdk.Document{}, failed.Err // without the address, which may hold a token
	} else if err != nil {
		return sdk.Document{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return sdk.Document{}, fmt.Errorf("%s answered %d %s; open the link yourself",
			response.Request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	if response.ContentLength > maxSize {
		return sdk.Document{}, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxSize+1))
	switch {
	case err != nil:
		return sdk.Document{}, fmt.Errorf("the download broke off: %w", err)
	case len(data) > maxSize:
		return sdk.Document{}, errTooLarge
	case len(data) == 0:
		return sdk.Document{}, errors.New("the server sent an empty page")
	}
	return sdk.Document{Type: cmp.Or(response.Header.Get("Content-Type"), "application/octet-stream"), Data: data}, nil
}

// followRedirect vets each hop, as a link that counts clicks hides where it leads.
func followRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	}
	next.Header.Del("Referer")
	return vet(next.URL)
}

func vet(address *url.URL) error {
	if address.User != nil || weblink.AddressActs(address.String()) {
		return fmt.Errorf("it leads to an address at %s that seems to sign in, unsubscribe or answer, which is never fetched", address.Host)
	}
	return nil
}
