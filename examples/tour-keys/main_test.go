package main

import (
	"testing"

	"github.com/emaildrop/emaildrop/examples/internal/tour"
)

func TestTour(t *testing.T) {
	if err := tour.Take("../../bin/emaildrop", t.Output(), steps); err != nil {
		t.Fatal(err)
	}
}
