package journal

import (
	"context"
	"time"

	"github.com/shopbell/shopbell/platform/database"
)

const (
	// Indexing or dropping this many rows holds SQLite's one write lock for about a second.
	rowsInOneTurn = 500_000
	// SQLite's waiters poll, and sleep for up to half of what they have waited so far, or this long.
	longestPoll = 105 * time.Millisecond
	maxTurns    = 10
)

// turn runs a tool's write, again if it loses a fight for a lock. Beside a
// server on SQLite, it then stays away until that has had its next look at the lock.
func (j *Journal) turn(ctx context.Context, write func() error) error {
	for attempt := 1; ; attempt++ {
		started := time.Now()
		err := write()
		if err == nil && j.DB.Crowded() {
			time.Sleep(min(time.Since(started)/2+2*time.Millisecond, longestPoll))
		}
		if !database.Contended(err) || attempt == maxTurns || ctx.Err() != nil {
			return err
		}
		j.log.Info("waiting for a lock", "error", err)
	}
}

// discard drops a table. Where that would keep a server waiting, it first empties most of it in turns.
func (j *Journal) discard(ctx context.Context, name string) error {
	const step = 10_000
	if j.DB.Crowded() {
		rows, shrink, err := j.DB.Shrinker(ctx, name)
		for ; err == nil && rows > 4*rowsInOneTurn; rows -= step {
			err = j.turn(ctx, func() error { return shrink(step) })
		}
		if err != nil {
			return err
		}
	}
	return j.turn(ctx, func() error { return j.DB.Drop(ctx, name) })
}
