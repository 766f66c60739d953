package readmodel

import (
	"context"
	"errors"
)

var errStranded = errors.New("a read that this one shared has panicked")

// ferry does jobs in shared trips. Whoever gets a turn takes along those who are
// waiting for one, so a lone job is not delayed, and a crowd pays for few trips.
type ferry[J any] struct {
	turns chan struct{} // holds one for each trip under way
	seats int
	// trip does the jobs. Its error is that of them all.
	trip    func(context.Context, []J) error
	waiting chan passenger[J]
}

type passenger[J any] struct {
	job     J
	arrived chan error
}

func newFerry[J any](turns chan struct{}, seats int, trip func(context.Context, []J) error) *ferry[J] {
	return &ferry[J]{turns: turns, seats: seats, trip: trip, waiting: make(chan passenger[J])}
}

// carry returns once a trip that began after the call has done the job. Ctx ends only the wait for one.
func (f *ferry[J]) carry(ctx context.Context, job J) error {
	own := passenger[J]{job, make(chan error, 1)}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case f.waiting <- own:
	case f.turns <- struct{}{}:
		f.cross(context.WithoutCancel(ctx), f.board(own))
	}
	return <-own.arrived
}

func (f *ferry[J]) board(aboard ...passenger[J]) []passenger[J] {
	for len(aboard) < f.seats {
		select {
		case p := <-f.waiting:
			aboard = append(aboard, p)
		default:
			return aboard
		}
	}
	return aboard
}

func (f *ferry[J]) cross(ctx context.Context, aboard []passenger[J]) {
	jobs, err := make([]J, len(aboard)), errStranded
	defer func() {
		<-f.turns
		for _, p := range aboard {
			p.arrived <- err
		}
	}()
	for i, p := range aboard {
		jobs[i] = p.job
	}
	err = f.trip(ctx, jobs)
}
