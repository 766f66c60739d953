// Package recipe is the usual flash-sale design, written with care:
// a Redis script takes the stock and queues the win, and consumers save each order in a PostgreSQL transaction.
// It takes the same requests as Shopbell, but checks no API key and ignores Idempotency-Key.
package recipe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"
)

const (
	stream    = "wins"
	group     = "orders"
	consumers = 16
)

// RedisArgs make Redis sync every win before it answers, and spare it snapshots.
var RedisArgs = []string{"--appendonly", "yes", "--appendfsync", "always", "--save", ""}

// Config names an empty database and an empty Redis.
type Config struct {
	Listen   string `required:""`
	Database string `required:"" env:"RECIPE_DATABASE"`
	Redis    string `required:"" help:"A URL; with master_name, a Sentinel's."`
	Buyers   int    `required:"" help:"Requests in flight, each of which gets a Redis connection."`
}

type shop struct {
	redis redis.UniversalClient
	db    *pgxpool.Pool
}

// Run serves until ctx ends or a consumer fails.
func (c *Config) Run(ctx context.Context) error {
	s, err := c.connect(ctx)
	if err != nil {
		return err
	}
	defer s.db.Close()
	defer s.redis.Close()
	if err := s.prepare(ctx); err != nil {
		return err
	}

	server := &http.Server{Addr: c.Listen, Handler: s.routes(), ReadHeaderTimeout: time.Minute}
	workers, working := errgroup.WithContext(ctx)
	context.AfterFunc(working, func() { _ = server.Close() })
	workers.Go(server.ListenAndServe)
	for i := range consumers {
		workers.Go(func() error { return s.consume(working, fmt.Sprint("consumer-", i)) })
	}
	if err := workers.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func (c *Config) connect(ctx context.Context) (*shop, error) {
	pool, err := pgxpool.ParseConfig(c.Database)
	if err != nil {
		return nil, err
	}
	pool.MinConns, pool.MaxConns = consumers, consumers
	db, err := pgxpool.NewWithConfig(ctx, pool)
	if err != nil {
		return nil, err
	}
	o, err := redis.ParseFailoverURL(c.Redis)
	if err != nil {
		return nil, err
	}
	// Nobody waits for a connection, so one fsync covers as many wins as it can.
	return &shop{db: db, redis: redis.NewUniversalClient(&redis.UniversalOptions{
		Addrs: o.SentinelAddrs, MasterName: o.MasterName, PoolSize: c.Buyers + consumers,
	})}, nil
}

func (s *shop) prepare(ctx context.Context) error {
	_, err := s.db.Exec(ctx, schema)
	return errors.Join(err, takeStock.Load(ctx, s.redis).Err(), s.redis.XGroupCreateMkStream(ctx, stream, group, "0").Err())
}
