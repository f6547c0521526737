package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/emaildrop/emaildrop/broker"
)

// OAuth is a client of an OAuth 2 server.
type OAuth struct {
	AuthURL, TokenURL *url.URL
	ClientID          string
	Scopes            []string
	// Params are added to the address that the user opens.
	Params map[string]string
	// Redirect is on loopback. With no port, any free one is taken.
	Redirect *url.URL
	// Egress is the host of TokenURL.
	Egress broker.Policy

	clientSecret settings
}

type oauthBlock struct {
	Range        hcl.Range      `hcl:",def_range"`
	AuthURL      *hcl.Attribute `hcl:"auth_url"`
	TokenURL     *hcl.Attribute `hcl:"token_url"`
	ClientID     *hcl.Attribute `hcl:"client_id"`
	ClientSecret *hcl.Attribute `hcl:"client_secret"`
	Scopes       *hcl.Attribute `hcl:"scopes"`
	Params       *hcl.Attribute `hcl:"params"`
	Redirect     *hcl.Attribute `hcl:"redirect"`
}

// ClientSecret is empty for a public client. Its error is an [*Error].
func (o *OAuth) ClientSecret() (secret string, err error) {
	if o.clientSecret.expression != nil {
		err = o.clientSecret.reveal(&secret)
	}
	return secret, err
}

func (d *decoder) oauth(block *oauthBlock) *OAuth {
	if block.AuthURL == nil || block.TokenURL == nil || block.ClientID == nil {
		d.fail(block.Range, "Missing required argument", errors.New(`an oauth block needs "auth_url", "token_url" and "client_id"`))
	}
	o := &OAuth{Redirect: &url.URL{Scheme: "http", Host: "127.0.0.1"}}
	parse(d, block.AuthURL, &o.AuthURL, parseHTTPS)
	read(d, block.TokenURL, func(text string) (err error) {
		if o.TokenURL, err = parseHTTPS(text); err != nil {
			return err
		}
		return o.Egress.Allow(net.JoinHostPort(o.TokenURL.Hostname(), cmp.Or(o.TokenURL.Port(), "443")))
	})
	parse(d, block.ClientID, &o.ClientID, asGiven[string])
	parse(d, block.Scopes, &o.Scopes, asGiven[[]string])
	parse(d, block.Params, &o.Params, asGiven[map[string]string])
	parse(d, block.Redirect, &o.Redirect, parseRedirect)
	o.clientSecret = d.secret(block.ClientSecret, cty.String, `file("client-secret")`)
	return o
}

func asGiven[T any](value T) (T, error) { return value, nil }

func parseHTTPS(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "https" || address.Hostname() == "" || address.User != nil {
		return nil, errors.New("it is not an address such as https://login.example/token")
	}
	return address, nil
}

func parseRedirect(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" || address.Hostname() != "127.0.0.1" && address.Hostname() != "localhost" {
		return nil, fmt.Errorf("%q is not http://127.0.0.1 or http://localhost, with or without a port and a path", text)
	}
	return address, nil
}
