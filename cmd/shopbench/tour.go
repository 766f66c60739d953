package main

import (
	"context"
	"fmt"

	"github.com/shopbell/shopbell/internal/load"
)

// tour takes one server through a series of loads. After a failure its steps do nothing.
type tour struct {
	ctx         context.Context
	c           *contestant
	record      recorder
	connections int
	err         error
}

// step sends count requests, and records their rate if it has a name.
func (t *tour) step(name string, count int, check func(int, int, []byte) error, build func(int, *load.Request)) {
	if t.err != nil {
		return
	}
	result, err := t.c.load(t.ctx, load.Job{Connections: t.connections, Count: count, Build: build, Check: check})
	if err != nil {
		t.err = fmt.Errorf("%s: %w", name, err)
	} else if name != "" {
		t.record(figure{name: name}, result.Rate())
	}
}
