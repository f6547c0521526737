// Package booking reads schema.org reservations.
package booking

import (
	"time"

	"golang.org/x/net/html"

	"github.com/emaildrop/emaildrop/sdk"
)

func Find(page *html.Node, zone *time.Location) (events []sdk.Event, warnings []string) {
	return nil, nil
}
func FromJSON(data []byte, zone *time.Location) (events []sdk.Event, warnings []string) {
	return nil, nil
}
