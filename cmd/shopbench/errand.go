package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/shopbell/shopbell/internal/load"
)

const (
	mostRequests = 50_000 // in a cell: as many as a queue holds
	warmThings   = 100    // that a warm read goes round
	rowsInABody  = 100
	asACell      = -1 // a set-up of as many requests as a timed route would send
)

// errand is routes that build on each other. Request n of each is for the same user and the same things.
type errand []route

// route is a row of the table. Its request, body and row may hold the placeholders of inputs.
type route struct {
	request string // a method and a path
	note    string
	body    string
	row     string // what {rows} in the body repeats; the figure is then rows a second
	status  int    // 200 if zero
	want    string // in each answer, or once for each row
	keyed   bool   // has an idempotency key
	kind    answerKind

	makes string // name=path pairs: keeps that field of each answer for the placeholder {name}
	over  string // goes once through the things of this name, instead of until time is up
	warm  bool   // goes round a few things that have just been read
	most  int    // caps the requests
	setUp int    // is not timed, and sends this many
}

type answerKind int

const (
	plainAnswer answerKind = iota
	csvAnswer              // has a row for each of the things that the route is over
	endlessAnswer
)

func (r route) reads() bool { return strings.HasPrefix(r.request, http.MethodGet) }

func (r route) name() string {
	name := "`" + strings.Replace(r.request, " /v1/", " ", 1) + "` " + r.note
	if r.warm {
		name += " warm"
	}
	if r.row != "" || r.kind == csvAnswer {
		name += " (rows/s)"
	}
	if r.most > 0 {
		name += " *"
	}
	return strings.Join(strings.Fields(name), " ")
}

// errandRunner runs errands on one server.
type errandRunner struct {
	*routesScenario
	c       *contestant
	history sale // the stored orders
	ran     int  // errands so far, each of which has users of its own
}

// runAll fills a column. Of the routes that do not match, it runs only those that a later one may need.
func (e *errandRunner) runAll(ctx context.Context, connections int, record recorder) error {
	var pool load.Pool
	defer pool.Close()
	for _, routes := range e.errands() {
		e.ran++
		in := newInputs(e.ran<<32, e.history)
		for i, r := range routes {
			needed := (!r.reads() || r.setUp != 0) && slices.ContainsFunc(routes[i:], e.times)
			if !needed && !e.times(r) || e.history.stock == 0 && strings.Contains(r.request, "{stored}") {
				continue
			}
			value, err := e.run(ctx, r, in, load.Job{Connections: connections, Pool: &pool})
			if err != nil {
				return fmt.Errorf("%s: %w", r.name(), err)
			} else if e.times(r) {
				record(figure{name: r.name()}, value)
			}
		}
	}
	return nil
}

// run measures one cell, then lets the consumers catch up so that they do not slow the next.
func (e *errandRunner) run(ctx context.Context, r route, in *inputs, job load.Job) (float64, error) {
	e.size(r, in, &job)
	x, err := newExchange(r, in, job.Count)
	if err != nil {
		return 0, err
	}
	job.Build, job.Check = x.build, x.check
	if r.warm {
		first := job
		first.Count, first.Box = x.things, 0
		if _, err := e.c.load(ctx, first); err != nil {
			return 0, err
		}
	}
	result, err := e.c.load(ctx, job)
	if err != nil {
		return 0, err
	}
	x.keep(len(result.Latencies))
	if !r.reads() {
		err = e.c.settle(ctx)
	}
	if rows := x.rows.Load(); rows > 0 {
		return float64(rows) / result.Elapsed.Seconds(), err
	} else if job.Connections == 1 {
		return milliseconds(result.Percentile(50)), err
	}
	return result.Rate(), err
}

func (e *errandRunner) size(r route, in *inputs, job *load.Job) {
	if r.setUp > 0 {
		*job = load.Job{Connections: 32, Count: r.setUp}
		return
	}
	job.Count, job.Box, job.Each = cmp.Or(r.most, mostRequests), e.Box, e.Each
	if job.Connections == 1 {
		job.Count = min(job.Count, e.Lone)
	}
	if r.over == "" || r.warm {
		return
	}
	things := len(in.made[r.over])
	if r.row != "" {
		things = (things + rowsInABody - 1) / rowsInABody
	}
	if job.Count = min(job.Count, things); !r.reads() {
		job.Box = 0 // the next route counts on all of them having changed
	}
}
