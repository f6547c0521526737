package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

// The ways to protect a connection. There is none that sends a password in clear.
const (
	implicitTLS = "tls"
	startTLS    = "starttls"
)

const (
	inbox = "INBOX"
	// maxFolders stays below the connections that servers allow one user.
	maxFolders  = 8
	maxSyncDays = 36500
)

type settings struct {
	Server        string   `json:"server"`
	Username      string   `json:"username"`
	Password      string   `json:"password"`
	AccessToken   string   `json:"access_token"`
	Security      string   `json:"security"`
	Folder        string   `json:"folder"`
	Folders       []string `json:"folders"`
	FirstSyncDays int      `json:"first_sync_days"`

	host string
}

func parseSettings(encoded sdk.Settings) (settings, error) {
	s := settings{FirstSyncDays: 14}
	if err := encoded.Decode(&s); err != nil {
		return s, err
	}
	s.Server = strings.ToLower(strings.TrimSpace(s.Server))
	s.Username = strings.TrimSpace(s.Username)
	s.Password = strings.TrimRight(s.Password, "\r\n") // as an editor saves it
	s.Security = strings.ToLower(cmp.Or(s.Security, implicitTLS))
	if s.Folder != "" && len(s.Folders) > 0 {
		return s, errors.New("the settings folder and folders are both given: list them all in folders")
	}
	s.Folders = folderNames(s.Folder, s.Folders)

	var err error
	s.host, _, err = net.SplitHostPort(s.Server)
	switch {
	case err != nil || s.host == "":
		return s, fmt.Errorf(`the setting server is %q: make it host:port, such as "imap.example.com:993"`, s.Server)
	case s.Username == "":
		return s, errors.New("the setting username is missing")
	case s.Password == "" && s.AccessToken == "":
		return s, errors.New("the setting password is missing or empty: give an app password, with env() or file(), " +
			"or give the tool an OAuth credential that has no request block")
	case len(s.Folders) > maxFolders:
		return s, fmt.Errorf("the setting folders names %d: a tool watches up to %d", len(s.Folders), maxFolders)
	case s.Security != implicitTLS && s.Security != startTLS:
		return s, fmt.Errorf(`the setting security is %q: make it "tls" or "starttls"; a password is never sent in clear`, s.Security)
	case s.FirstSyncDays < 0 || s.FirstSyncDays > maxSyncDays:
		return s, fmt.Errorf("the setting first_sync_days is %d: make it from 0 to %d", s.FirstSyncDays, maxSyncDays)
	}
	return s, nil
}

// folderNames returns each folder once, and at least one.
func folderNames(one string, several []string) (names []string) {
	if len(several) == 0 {
		several = []string{one}
	}
	for _, name := range several {
		if name == "" || strings.EqualFold(name, inbox) { // RFC 9051, 5.1
			name = inbox
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
