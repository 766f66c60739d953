package journal

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

const (
	// Indexing or dropping this many rows holds SQLite's one write lock for about a second.
	rowsInOneTurn = 500_000
	// SQLite's waiters poll, and sleep for up to half of what they have waited so far, or this long.
	longestPoll = 105 * time.Millisecond
	maxTurns    = 10
)

func (j *Journal) takesTurns(polite bool) bool { return polite && j.DB.Crowded() }

// turn runs a tool's write, again if it loses a fight for a lock. A polite one
// then stays away until a waiting server has had its next look at the lock.
func (j *Journal) turn(ctx context.Context, polite bool, write func() error) error {
	for attempt := 1; ; attempt++ {
		started := time.Now()
		err := write()
		if err == nil && j.takesTurns(polite) {
			time.Sleep(min(time.Since(started)/2+2*time.Millisecond, longestPoll))
		}
		if !database.Contended(err) || attempt == maxTurns || ctx.Err() != nil {
			return err
		}
		j.log.Info("waiting for a lock", "error", err)
	}
}

// discard drops a table. Where that would keep a server waiting, it first empties most of it in turns.
func (j *Journal) discard(ctx context.Context, name string, polite bool) error {
	const step = 10_000
	if j.takesTurns(polite) {
		var rows int64
		var key string
		err := j.DB.NewRaw("SELECT (SELECT count(*) FROM ?), name FROM pragma_table_info(?) WHERE pk", bun.Ident(name), name).Scan(ctx, &rows, &key)
		for ; err == nil && rows > 4*rowsInOneTurn; rows -= step {
			err = j.turn(ctx, polite, func() error {
				return j.DB.Update(ctx, func(tx *database.Tx) error {
					_, err := tx.ExecContext(ctx, "DELETE FROM ?0 WHERE ?1 IN (SELECT ?1 FROM ?0 LIMIT ?2)", bun.Ident(name), bun.Ident(key), step)
					return err
				})
			})
		}
		if err != nil {
			return err
		}
	}
	return j.turn(ctx, polite, func() error { return j.DB.Drop(ctx, name) })
}
