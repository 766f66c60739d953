package readmodel

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/sony/gobreaker/v2"
	"golang.org/x/sync/semaphore"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/redis"
)

const (
	// Entries live between one and two of these, so they do not all lapse together.
	ttl           = 10 * time.Minute
	maxEntryBytes = 1 << 20
	// SQL answers in less, so waiting longer for Redis saves nothing.
	patience = 250 * time.Millisecond
)

// Shared is what all read models have in common: Redis, through which replicas
// share their fills, and a cap on fills from SQL. A fill is one indexed
// snapshot, cheaper than a lock around it, so replicas do not wait for each other's.
type Shared struct {
	redis    *redis.Redis
	breaker  *gobreaker.CircuitBreaker[[]byte]
	sqlFills *semaphore.Weighted
}

// NewShared makes the shared part.
func NewShared(r *redis.Redis) *Shared {
	return &Shared{
		redis: r,
		breaker: gobreaker.NewCircuitBreaker[[]byte](gobreaker.Settings{
			Timeout:      2 * time.Second,
			ReadyToTrip:  func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= 3 },
			IsSuccessful: func(err error) bool { return err == nil || errors.Is(err, goredis.Nil) },
		}),
		sqlFills: semaphore.NewWeighted(database.Readers / 2),
	}
}

// call returns nil on any failure, which is just a miss. It skips the embedded
// Redis, which would hold a second copy of what is in memory and never evict it.
func (s *Shared) call(ctx context.Context, do func(context.Context) ([]byte, error)) []byte {
	if s.redis.Embedded {
		return nil
	}
	data, err := s.breaker.Execute(func() ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return do(ctx)
	})
	if err != nil {
		return nil
	}
	return data
}

// Inlining get or set would show go-redis to every module; see redis.Redis.
//
//go:noinline
func (s *Shared) get(ctx context.Context, name string) []byte {
	return s.call(ctx, func(ctx context.Context) ([]byte, error) {
		return redis.Client(s.redis).Get(ctx, s.redis.Key(name)).Bytes()
	})
}

//go:noinline
func (s *Shared) set(ctx context.Context, name string, data []byte) {
	if len(data) > maxEntryBytes {
		return
	}
	s.call(ctx, func(ctx context.Context) ([]byte, error) {
		return nil, redis.Client(s.redis).Set(ctx, s.redis.Key(name), data, ttl+rand.N(ttl)).Err()
	})
}
