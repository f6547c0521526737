package trust

import (
	"slices"
	"strings"
)

// Organisation returns what the addresses of one school, club or firm have in
// common: their registered domain. At a provider of mailboxes for the public,
// each address stands alone.
func Organisation(address string) string {
	domain := organization(domainOf(address))
	if name, _, _ := strings.Cut(domain, "."); slices.Contains(providers, name) || slices.Contains(providers, domain) {
		return address
	}
	return domain
}

// providers are names that count under any suffix, and whole domains.
var providers = []string{
	"aol", "fastmail", "gmail", "gmx", "googlemail", "hotmail", "icloud", "outlook", "protonmail", "tutanota", "yahoo", "yandex", "ymail",
	"126.com", "163.com", "att.net", "bellsouth.net", "bigpond.com", "bluewin.ch", "btinternet.com", "charter.net", "comcast.net",
	"cox.net", "earthlink.net", "free.fr", "freenet.de", "googlegroups.com", "groups.io", "hey.com", "laposte.net", "libero.it",
	"live.co.uk", "live.com", "live.de", "live.fr", "mac.com", "mail.com", "mail.ru", "mailbox.org", "me.com", "msn.com", "naver.com",
	"orange.fr", "pm.me", "posteo.de", "proton.me", "qq.com", "rogers.com", "sbcglobal.net", "sfr.fr", "shaw.ca", "sky.com",
	"t-online.de", "telefonica.net", "tuta.com", "verizon.net", "virginmedia.com", "wanadoo.fr", "web.de", "zoho.com",
}
