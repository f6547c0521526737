// Package broker is the only way out of a chamber.
//
// A guest opens a stream and names a target in one line:
//
//	guest: "api.open-meteo.com:443\n"
//	host:  "OK\n", then raw bytes both ways
//	   or: "ERR reason\n", then the stream is closed
//
// A [Broker] parses the line strictly, matches it against the tool's [Policy],
// and only then resolves the name. It refuses if any answer is not a public
// address, tells its [Recorder], and dials the address that it vetted, never
// the name. [Request] is the guest's half.
//
// The broker speaks neither HTTP nor TLS and never looks at what it carries, so
// a tunnel to a server that hosts many sites can reach all of them.
package broker
