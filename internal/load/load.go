// Package load is a closed-loop HTTP/1.1 load generator for a server on this machine.
// It shares the server's cores, so it writes to raw connections and allocates nothing per request.
package load

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Job is a fixed number of requests, each connection sending its next when the last is answered.
// Build and Check are called from many goroutines at once.
type Job struct {
	Address     string // a loopback IP and a port
	Connections int
	Count       int
	Timeout     time.Duration // for the whole job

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

	connections := make([]*connection, min(job.Connections, job.Count))
	for i := range connections {
		connections[i] = &connection{address: job.Address}
		defer connections[i].close()
		if err := connections[i].dial(ctx); err != nil {
			return Result{}, err
		}
	}

	var next atomic.Int64
	statuses := make([]int, job.Count)
	result := Result{Statuses: map[int]int{}, latencies: make([]time.Duration, job.Count), Started: time.Now()}
	for _, c := range connections {
		group.Go(func() (err error) {
			for n := int(next.Add(1) - 1); n < job.Count; n = int(next.Add(1) - 1) {
				if statuses[n], result.latencies[n], err = job.send(ctx, c, n); err != nil {
					return fmt.Errorf("request %d: %w", n, err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	result.Elapsed = time.Since(result.Started)
	slices.Sort(result.latencies)
	for _, status := range statuses {
		result.Statuses[status]++
	}
	return result, nil
}

func (job *Job) send(ctx context.Context, c *connection, n int) (status int, latency time.Duration, err error) {
	c.request.reset()
	job.Build(n, &c.request)
	sent := time.Now()
	err = c.exchange(ctx)
	latency = time.Since(sent)
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err == nil && job.Check != nil:
		err = job.Check(n, c.response.status, c.response.body.Bytes())
	}
	return c.response.status, latency, err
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
