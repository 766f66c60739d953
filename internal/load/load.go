// Package load is an HTTP/1.1 load generator for a server on this machine.
// It shares the server's cores, so it writes to raw connections and allocates nothing per request.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Job is a number of requests, each connection sending its next when the last is answered.
// Build and Check are called from many goroutines at once.
type Job struct {
	Address     string // a loopback IP and a port
	Connections int
	Count       int
	Timeout     time.Duration // for the whole job
	Pool        *Pool         // if nil, the job has connections of its own

	// Box, if set, ends the job before Count: a connection stops once that
	// long has passed and it has sent Each requests. No number is skipped.
	Box  time.Duration
	Each int
	// Rate, if set, makes request n due n/Rate seconds from the start. Its
	// latency counts from then, also if no connection was free to send it.
	Rate float64

	// Build fills in request number n, from 0 to Count-1. It is handed an empty GET.
	Build func(n int, r *Request)
	// Check, if set, sees each answer, and ends the job by returning an error. It must not keep body.
	Check func(n, status int, body []byte) error
}

// Run connects, then sends every request exactly once. Nothing is retried: a broken connection is an error.
func Run(ctx context.Context, job Job) (Result, error) {
	if err := job.validate(); err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, job.Timeout, fmt.Errorf("load not finished after %s", job.Timeout))
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	if job.Pool == nil {
		job.Pool = new(Pool)
		defer job.Pool.Close()
	}
	connections, err := job.Pool.open(ctx, job.Address, min(job.Connections, job.Count))
	if err != nil {
		job.Pool.Close()
		return Result{}, err
	}

	r := run{Job: job, statuses: make([]int, job.Count), latencies: make([]time.Duration, job.Count), started: time.Now()}
	r.taken.Store(int64(len(connections)))
	for first, c := range connections {
		group.Go(func() error { return r.work(ctx, c, first) })
	}
	if err := group.Wait(); err != nil {
		job.Pool.Close()
		return Result{}, err
	}
	sent := min(int(r.taken.Load()), job.Count)
	result := Result{Started: r.started, Elapsed: time.Since(r.started), Statuses: map[int]int{}, Latencies: r.latencies[:sent]}
	for _, status := range r.statuses[:sent] {
		result.Statuses[status]++
	}
	return result, nil
}

// run is a job under way.
type run struct {
	Job
	started   time.Time
	taken     atomic.Int64 // how many numbers the connections have
	statuses  []int
	latencies Latencies
}

func (r *run) work(ctx context.Context, c *connection, first int) error {
	defer func() { c.unwatch() }()
	for n, sent := first, 1; n < r.Count; n, sent = int(r.taken.Add(1)-1), sent+1 {
		answered, err := r.send(ctx, c, n)
		if err != nil {
			return fmt.Errorf("request %d: %w", n, cmp.Or(context.Cause(ctx), err))
		} else if r.Box > 0 && answered >= r.Box && sent >= r.Each {
			break
		}
	}
	return nil
}

// send keeps times as spans from the start, for which only one clock is read.
func (r *run) send(ctx context.Context, c *connection, n int) (answered time.Duration, err error) {
	c.request.reset()
	r.Build(n, &c.request)
	from := time.Since(r.started)
	if r.Rate > 0 {
		due := time.Duration(float64(n) / r.Rate * float64(time.Second))
		for ; from < due && ctx.Err() == nil; from = time.Since(r.started) {
			time.Sleep(min(due-from, time.Second))
		}
		from = due
	}
	if err = ctx.Err(); err == nil {
		err = c.exchange(ctx)
	}
	answered = time.Since(r.started)
	r.statuses[n], r.latencies[n] = c.response.status, answered-from
	if err == nil && r.Check != nil {
		err = r.Check(n, c.response.status, c.response.body.Bytes())
	}
	return answered, err
}

func (job *Job) validate() error {
	if target, err := netip.ParseAddrPort(job.Address); err != nil || !target.Addr().IsLoopback() {
		return fmt.Errorf("load goes only to a loopback IP and port, not to %q", job.Address)
	}
	if job.Connections < 1 || job.Count < 1 || job.Timeout <= 0 {
		return errors.New("load needs a positive number of connections, count and timeout")
	}
	return nil
}
