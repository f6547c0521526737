// Package protocol is the wire protocol between emaildrop and its plugins:
// tool.proto, the code generated from it, and the go-plugin handshake.
// A plugin written in Go needs only package sdk.
package protocol

// The go-plugin handshake.
const (
	// Version changes only if an old plugin could not work with a new host.
	Version = 1
	// CookieKey names the variable that tells a plugin that emaildrop started it.
	CookieKey = "EMAILDROP_PLUGIN"
	// CookieValue is that variable's value. It is no secret.
	CookieValue = "chamber"
	// PluginName is the name under which go-plugin dispenses the Tool service.
	PluginName = "tool"
)
