package recipe

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
)

// Beyond the keys that make a redelivery harmless, only what lists a user's orders and inbox is indexed.
const schema = `
CREATE TABLE orders (
	id text PRIMARY KEY, sale_id text NOT NULL, user_id text NOT NULL, sku text NOT NULL, total bigint NOT NULL,
	status text NOT NULL DEFAULT 'unpaid', created_at timestamptz NOT NULL DEFAULT now());
CREATE INDEX ON orders (user_id);
CREATE TABLE inbox (
	order_id text PRIMARY KEY, user_id text NOT NULL, title text NOT NULL, body text NOT NULL,
	read boolean NOT NULL DEFAULT false, created_at timestamptz NOT NULL DEFAULT now());
CREATE INDEX ON inbox (user_id);`

// consume reads and acknowledges wins in bunches, and saves each in a transaction of its own.
// When Redis has been away or quiet, it first takes again what it has not acknowledged.
func (s *shop) consume(ctx context.Context, name string) error {
	const unacknowledged, fresh = "0", ">"
	for from := fresh; ctx.Err() == nil; {
		read := &redis.XReadGroupArgs{Group: group, Consumer: name, Streams: []string{stream, from}, Count: 64, Block: time.Second}
		streams, err := s.redis.XReadGroup(ctx, read).Result()
		if err != nil {
			from = unacknowledged
			continue
		} else if len(streams[0].Messages) == 0 {
			from = fresh
			continue
		}
		saved := make([]string, len(streams[0].Messages))
		for i, win := range streams[0].Messages {
			if err := s.save(ctx, win); err != nil {
				return err
			}
			saved[i] = win.ID
		}
		if s.redis.XAck(ctx, stream, group, saved...).Err() != nil {
			from = unacknowledged
		}
	}
	return ctx.Err()
}

// save takes one round trip: pgx runs a batch as one implicit transaction of prepared statements.
func (s *shop) save(ctx context.Context, win redis.XMessage) error {
	var batch pgx.Batch
	batch.Queue(`INSERT INTO orders (id, sale_id, user_id, sku, total) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		win.ID, win.Values["sale"], win.Values["user"], win.Values["sku"], win.Values["price"])
	batch.Queue(`INSERT INTO inbox (order_id, user_id, title, body) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		win.ID, win.Values["user"], "Order placed", "Your order "+win.ID+" is waiting for payment.")
	return s.db.SendBatch(ctx, &batch).Close()
}
