// Package sdk is all that the author of an emaildrop plugin imports.
//
// A plugin is one function, handed to [Serve]. emaildrop starts the plugin in
// a new chamber, calls the function once, and destroys the chamber, so there
// is nothing to clean up, and nothing is kept but [Call.State]. The function
// gets a [Call] and returns a [Result]; which of their fields matter depends on
// the [Hook] that emaildrop.hcl puts the tool on.
//
// A chamber has no network. [Dial] and [HTTPClient] reach the hosts that the
// tool's egress list names, and no others.
//
// Package sdktest runs a plugin in a plain Go test, with no chamber.
package sdk
