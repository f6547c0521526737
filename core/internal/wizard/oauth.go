package wizard

import (
	"net/url"
	"regexp"
	"strings"
)

// OAuth is the user's own client at a provider.
type OAuth struct {
	AuthURL, TokenURL string
	Scopes            []string
	// Offline asks Google for a refresh token.
	Offline  bool
	Redirect string

	ClientID string
}

const (
	googleHint = `Google wants an OAuth client of your own. At console.cloud.google.com:
  1. Make a project. For a calendar, enable the CalDAV API in it.
  2. Under Google Auth Platform, choose the audience External, and publish the app:
     while it is in Testing, a login ends after 7 days. It need not be verified.
  3. Under Clients, create one of the type Desktop app.`
	microsoftHint = `Microsoft wants an OAuth client of your own. At entra.microsoft.com, under App registrations:
  1. Register an app for organizational and personal accounts.
  2. Give it the redirect http://localhost, of the kind "Public client (mobile and desktop)".`
)

func google(scope string) *OAuth {
	return &OAuth{
		AuthURL: "https://accounts.google.com/o/oauth2/v2/auth", TokenURL: "https://oauth2.googleapis.com/token",
		Scopes: []string{scope}, Offline: true,
	}
}

func microsoftMail() *OAuth {
	const base = "https://login.microsoftonline.com/common/oauth2/v2.0/"
	return &OAuth{
		AuthURL: base + "authorize", TokenURL: base + "token", Redirect: "http://localhost",
		Scopes: []string{"https://outlook.office.com/IMAP.AccessAsUser.All", "offline_access"},
	}
}

// client asks for an account's OAuth client, whose secret stands for a password.
// same, if it has a client at that provider, gives the defaults.
func (i *interview) client(a *Account, p provider, same *Account) {
	if same == nil || same.OAuth == nil || same.OAuth.TokenURL != p.oauth.TokenURL {
		same = &Account{OAuth: &OAuth{}}
		i.tell(p.hint)
	}
	a.OAuth = p.oauth
	a.OAuth.ClientID = ask(i, "The client's ID", same.OAuth.ClientID, verbatim)
	if p.clientSecret {
		a.Password = i.secret("The client's secret", same.Password)
	}
}

func (i *interview) googleCalendar(p provider, mailbox *Account) *Account {
	a := &Account{provider: p.name, Egress: p.egress}
	i.client(a, p, mailbox)
	var address string
	if mailbox != nil && strings.HasPrefix(mailbox.provider, "gmail") {
		address = mailbox.Username
	}
	i.tell("Your main calendar's ID is your address. Another's is in its settings, under Integrate calendar.")
	id := ask(i, "The calendar's ID", address, verbatim)
	a.Server = p.server + url.PathEscape(id) + "/events/"
	a.Paths = regexp.QuoteMeta("/caldav/v2/"+id+"/events") + "(/.*)?"
	return a
}
