package web

import (
	"net/http"
	"net/url"
	"strconv"
)

// A pager cuts a list into pages, by one parameter of the query.
type pager struct {
	// Previous and Next are empty where there is no such page.
	Previous, Next string

	skip, size int
	link       func(page int) string
}

func (s *site) pager(r *http.Request, f frame, name string, size int) pager {
	const lastPage = 1_000_000
	p := pager{skip: (int(min(max(number(r.URL.Query().Get(name)), 1), lastPage)) - 1) * size, size: size}
	p.link = func(page int) string { return s.address(f.Here+"#"+name, url.Values{name: {strconv.Itoa(page)}}) }
	return p
}

// fetch is how many entries to ask for after those skipped: one more tells that there is a next page.
func (p *pager) fetch() int { return p.size + 1 }

// cut returns the page, of a list that begins with it.
func cut[T any](p *pager, list []T) []T {
	page := p.skip/p.size + 1
	if page > 1 {
		p.Previous = p.link(page - 1)
	}
	if len(list) > p.size {
		p.Next = p.link(page + 1)
	}
	return list[:min(len(list), p.size)]
}

// cutWhole returns the page, of a list from its start. Past the end that is the last page, as a list may have shrunk.
func cutWhole[T any](p *pager, list []T) []T {
	p.skip = min(p.skip, max(len(list)-1, 0)/p.size*p.size)
	return cut(p, list[p.skip:])
}
