package main

import (
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

type format string

const (
	formatNtfy  format = "ntfy"
	formatSlack format = "slack"
	formatJSON  format = "json"
	formatMail  format = "mail"
)

type settings struct {
	URL                       string
	Format                    format
	Token, Username, Password string
	To, From                  string
	Cleartext, Links          bool

	address    *url.URL
	sender     *mail.Address
	recipients []*mail.Address
}

func readSettings(raw sdk.Settings) (settings, error) {
	s := settings{Links: true}
	if err := raw.Decode(&s); err != nil {
		return s, err
	}
	schemes := []string{"https", "http"}
	switch s.Format {
	case formatNtfy, formatSlack, formatJSON:
	case formatMail:
		schemes = []string{"smtps", "smtp"}
	default:
		return s, fmt.Errorf(`the setting format is %q: make it "ntfy", "slack", "json" or "mail"`, s.Format)
	}
	// The error does not quote the address, which is as good as a password.
	address, err := url.Parse(strings.TrimSpace(s.URL))
	if err != nil || address.Hostname() == "" || !slices.Contains(schemes, address.Scheme) {
		return s, fmt.Errorf("for the format %s, the setting url must begin with %s:// or %s:// and a host", s.Format, schemes[0], schemes[1])
	}
	if s.address = address; s.Format == formatMail {
		err = s.readAddresses()
	}
	return s, err
}

func (s *settings) readAddresses() (err error) {
	if s.Cleartext && s.Username != "" {
		return errors.New("a password is never sent in clear: leave out cleartext, or the username")
	}
	if s.recipients, err = mail.ParseAddressList(s.To); err != nil {
		return fmt.Errorf("the setting to is %q: give one or more addresses, parted by commas", s.To)
	}
	if s.From != "" {
		if s.sender, err = mail.ParseAddress(s.From); err != nil {
			return fmt.Errorf("the setting from is %q, which is no mail address", s.From)
		}
		return nil
	}
	s.sender = &mail.Address{Name: "emaildrop", Address: s.recipients[0].Address}
	if account, err := mail.ParseAddress(s.Username); err == nil {
		s.sender.Address = account.Address
	}
	return nil
}
