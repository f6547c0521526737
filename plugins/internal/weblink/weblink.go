// Package weblink tells the links that do something, when they are merely opened, from those that show something.
package weblink

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A List holds words and phrases in lower case, without accents. An entry that
// ends in * also matches a longer word, and one that begins with * the end of one.
type List []string

// In reports whether text has one of the entries. All but letters and digits parts words.
func (l List) In(text string) bool {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := " " + strings.Join(strings.FieldsFunc(lang.Fold(text), isBreak), " ") + " "
	return slices.ContainsFunc(l, func(entry string) bool {
		return strings.Contains(words, strings.NewReplacer(" *", "", "* ", "").Replace(" "+entry+" "))
	})
}

var (
	leaving = List{
		"*unsub*", "opt out", "optout*", "remove", "preferences", "subscription*", "list manage com profile", "no longer", "stop receiving",
		"abmeld*", "abzumeld*", "abbestell*", "austragen", "desabonn*", "desinscri*", "baja", "desuscri*", "suscripcion",
	}
	signingIn = List{
		"*login*", "log in", "logon", "log on", "logout", "log out", "signin", "sign in", "sign on", "sso", "saml*", "oauth*", "auth", "authenticat*", "authoriz*",
		"magic link", "magiclink", "password*", "reset", "verif*", "activate", "activation", "otp",
		"anmelden", "einloggen", "passwort*", "connexion", "connecter", "connectez", "mot de passe", "iniciar sesion", "inicia sesion", "inicio de sesion", "contrasena",
	}
	answering = List{"confirm", "accept", "decline", "approve", "rsvp", "vote", "delete", "bestatigen", "confirmer", "confirmez", "confirmar"}
)

// Acts reports whether words speak of unsubscribing, signing in or answering.
func Acts(words string) bool { return leaving.In(words) || signingIn.In(words) || answering.In(words) }

// AddressActs is [Acts] for the words in an address, escaped or not.
func AddressActs(address string) bool {
	plain, _ := url.QueryUnescape(address)
	return Acts(address) || Acts(plain)
}
