package wizard

// A provider is one choice of mailbox or calendar.
type provider struct {
	name string
	// hint says where to get a password.
	hint string
	// server is an IMAP host or a CalDAV URL. If it is empty the user is asked,
	// and suffix completes the answer.
	server, suffix string
	// bridge is the usual address of a program on this machine that stands for the server.
	bridge string
	// egress replaces the server's own host in the allowlist.
	egress []string
	// authservID is the provider's name in Authentication-Results.
	authservID string
	// calendar is the calendar that goes with a mailbox.
	calendar string
	// oauth is set if the provider takes no password, and clientSecret if its clients have a secret.
	oauth        *OAuth
	clientSecret bool
}

const (
	appleHint    = "Make an app-specific password at account.apple.com, under Sign-In and Security."
	fastmailHint = "Make an app password in Fastmail's settings, under Privacy & Security."
)

func mailProviders() []provider {
	return []provider{
		{name: "none", calendar: "folder"},
		{
			name: "gmail", server: "imap.gmail.com", authservID: "mx.google.com", calendar: "feed",
			hint: "Make an app password at myaccount.google.com/apppasswords; it needs 2-Step Verification.",
		},
		{
			name: "gmail-oauth", server: "imap.gmail.com", authservID: "mx.google.com", calendar: "google",
			hint: googleHint, oauth: google("https://mail.google.com/"), clientSecret: true,
		},
		{name: "outlook", server: "outlook.office365.com", authservID: "mx.microsoft.com", calendar: "feed", hint: microsoftHint, oauth: microsoftMail()},
		{
			name: "proton", authservID: "*.protonmail.ch", calendar: "feed", bridge: "127.0.0.1:1143",
			hint: "Proton Mail Bridge must be running. Export its TLS certificate, under Settings, Advanced settings,\n" +
				"and use the password that it shows, not your account's.",
		},
		{name: "icloud", server: "imap.mail.me.com", authservID: "*.icloud.com", calendar: "icloud", hint: appleHint},
		{name: "fastmail", server: "imap.fastmail.com", authservID: "*.messagingengine.com", calendar: "fastmail", hint: fastmailHint},
		{name: "other", calendar: "folder"},
	}
}

func calendarProviders() []provider {
	return []provider{
		{name: "folder"},
		{name: "feed"},
		{
			name: "google", server: "https://apidata.googleusercontent.com/caldav/v2/", egress: []string{"apidata.googleusercontent.com:443"},
			hint: googleHint, oauth: google("https://www.googleapis.com/auth/calendar"), clientSecret: true,
		},
		// Each account lives on a numbered host, such as p12-caldav.icloud.com.
		{name: "icloud", server: "https://caldav.icloud.com/", egress: []string{"*.icloud.com:443"}, hint: appleHint},
		{name: "fastmail", server: "https://caldav.fastmail.com/dav/", hint: fastmailHint},
		{name: "nextcloud", suffix: "/remote.php/dav", hint: "Make an app password in Nextcloud's personal settings, under Security."},
		{name: "other"},
	}
}
