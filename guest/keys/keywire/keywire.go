// Package keywire is what the host and a key chamber say to each other: lines
// of JSON on the program's standard input and output. The two are installed
// together, so it is no promise to anyone else.
//
// To serve, the program reads a list of [Rule] and answers with an empty object
// once it listens on [Socket]. Each connection there begins with a line that
// names its target, and goes on with a tool's plain HTTP. For each request the
// program writes a [Decision], and waits for the host's [Clearance].
//
// To get tokens, it reads one [Grant] and answers with [Tokens].
package keywire

import (
	"time"

	"github.com/emaildrop/emaildrop/guest/wire"
)

// The program's one argument.
const (
	Serve    = "serve"
	Exchange = "exchange"
)

// Socket is where the host joins a tool's streams to the key chamber.
const Socket = wire.Scratch + "/keys"

// A Rule allows some requests.
type Rule struct {
	// Target is host:port or *.suffix:port.
	Target  string
	Methods []string
	// Path is a regular expression for the whole of the normalised path.
	Path string
}

// A Decision is what the key chamber makes of one request.
type Decision struct {
	Method, Target, Path string
	// Refusal is empty if a rule allows the request.
	Refusal string
	// Again says that the server has answered this request with 401.
	Again bool
}

// A Clearance says that a [Decision] is in the audit log.
type Clearance struct {
	// Authorization is the header to send. If it is empty, nothing is sent.
	Authorization string
}

// A Grant is a request to an OAuth 2 token endpoint (RFC 6749, 4.1.3 and 6).
type Grant struct {
	TokenURL, ClientID, ClientSecret string
	// RefreshToken is empty at a login, which has the other three.
	RefreshToken             string
	Code, Verifier, Redirect string
}

// Tokens is the outcome of a [Grant].
type Tokens struct {
	Access, Refresh string
	// Lifetime is zero if the server named none.
	Lifetime time.Duration
	// Error says why there are none, and Refused that asking again is of no use.
	Error   string
	Refused bool
}
