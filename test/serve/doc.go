// Package serve tests `emaildrop serve` from outside, as `make build` leaves it
// in bin/. The tests tagged interop also start Dovecot, Radicale and Chromium.
package serve
