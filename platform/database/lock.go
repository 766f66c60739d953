package database

import (
	"context"
	"errors"
)

// sessionLock takes a server's advisory lock by a query that answers true.
// Discarding the connection releases it, whatever state the connection is in.
func sessionLock(ctx context.Context, db *DB, query, name string) (func(), error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	release := func() { discard(conn) }
	var locked bool
	if err = conn.QueryRowContext(ctx, query, name).Scan(&locked); err == nil && !locked {
		err = errors.New("another process has held it for too long")
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}
