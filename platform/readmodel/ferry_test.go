package readmodel

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// harbour has a ferry of one turn and three seats, whose trips last until the test ends them.
type harbour struct {
	*ferry[int]
	trips   [][]int
	endings chan func() error
}

func newHarbour() *harbour {
	h := &harbour{endings: make(chan func() error)}
	h.ferry = newFerry(make(chan struct{}, 1), 3, func(_ context.Context, jobs []int) error {
		h.trips = append(h.trips, jobs)
		return (<-h.endings)()
	})
	return h
}

// send returns once the job is under way or waiting.
func (h *harbour) send(ctx context.Context, job int) <-chan error {
	outcome := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				outcome <- cause.(error)
			}
		}()
		outcome <- h.carry(ctx, job)
	}()
	synctest.Wait()
	return outcome
}

func (h *harbour) end(err error) {
	h.endings <- func() error { return err }
	synctest.Wait()
}

func TestThoseWhoWaitShareTheNextTripAndItsOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, errSunk := newHarbour(), errors.New("sunk")
		var outcomes []<-chan error
		for job := range 5 {
			outcomes = append(outcomes, h.send(t.Context(), job))
		}
		h.end(nil)
		h.end(errSunk)
		h.end(nil)
		require.Equal(t, [][]int{{0}, {1, 2, 3}, {4}}, h.trips)
		for job, want := range []error{nil, errSunk, errSunk, errSunk, nil} {
			assert.Equal(t, want, <-outcomes[job], "job %d", job)
		}
	})
}

func TestGivingUpOrAPanicStrandsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, errBug := newHarbour(), errors.New("bug")
		impatient, giveUp := context.WithCancel(t.Context())
		h.send(t.Context(), 0)
		gone, leader, rider := h.send(impatient, 1), h.send(t.Context(), 2), h.send(t.Context(), 3)
		giveUp()
		require.ErrorIs(t, <-gone, context.Canceled)
		h.end(nil)
		h.endings <- func() error { panic(errBug) }
		require.ErrorIs(t, <-leader, errBug)
		require.ErrorIs(t, <-rider, errStranded)

		later := h.send(t.Context(), 4)
		h.end(nil)
		require.NoError(t, <-later)
		require.Equal(t, [][]int{{0}, {2, 3}, {4}}, h.trips)
	})
}
