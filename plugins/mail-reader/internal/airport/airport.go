// Package airport knows the city and the time zone of each airport that has an
// IATA code, and so the zones of most cities.
//
// gen.go makes its table from airportsdata 20260905, under the LICENSE beside it.
package airport

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// table has a row for each airport, with the fields of [Airport] between tabs.
//
//go:embed airports.tsv
var table string

// An Airport is one row of the table.
type Airport struct {
	Code, City string
	// name is without words such as "Airport", and empty if that leaves the city.
	name string
	// region is the code of the country and, in the United States, of the state.
	region string
	// Zone is an IANA name.
	Zone string
	// rank runs from 0 for an airstrip to 4 for an airport that everybody knows.
	rank int
}

// all is read on first use, as most mail names no airport.
var all = sync.OnceValue(func() []Airport {
	airports := make([]Airport, 0, strings.Count(table, "\n"))
	for row := range strings.Lines(table) {
		var a Airport
		for _, field := range [...]*string{&a.Code, &a.City, &a.name, &a.region, &a.Zone} {
			*field, row, _ = strings.Cut(row, "\t")
		}
		a.rank = int(row[0] - '0')
		airports = append(airports, a)
	}
	return airports
})

// ByCode returns the airport with an IATA code, such as "BOS".
func ByCode(code string) (Airport, bool) {
	at, found := slices.BinarySearchFunc(all(), code, func(a Airport, code string) int { return strings.Compare(a.Code, code) })
	if !found {
		return Airport{}, false
	}
	return all()[at], true
}
