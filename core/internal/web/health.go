package web

import (
	"net/http"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

// Health is the state of the daemon.
type Health struct {
	Problems []Problem
	// Queued mails are yet to be read, and Unwritten events to be written.
	Queued, Unwritten int
	// Waiting counts the chambers in the pool.
	Waiting int
	// Mishaps were put right, so they are no problems.
	Mishaps []store.Mishap
}

// A Problem is a part of the daemon that has stopped working.
type Problem struct{ Part, Detail string }

type healthReply struct {
	Status    string   `json:"status"`
	Failing   []string `json:"failing"`
	Queued    int      `json:"queued"`
	Unwritten int      `json:"unwritten"`
	Chambers  int      `json:"chambers_waiting"`
}

// serveHealth needs no token, so it names what fails but leaves why to the page.
func (p *Page) serveHealth(w http.ResponseWriter, r *http.Request) {
	health, err := p.Health(r.Context())
	if err != nil {
		health.Problems = append(health.Problems, Problem{Part: "store"})
	}
	reply := healthReply{"ok", []string{}, health.Queued, health.Unwritten, health.Waiting}
	for _, problem := range health.Problems {
		reply.Status, reply.Failing = "failing", append(reply.Failing, problem.Part)
	}
	w.Header().Set("Content-Type", "application/json")
	if len(reply.Failing) > 0 {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = plain.JSON(w, reply) // the client has gone
}
