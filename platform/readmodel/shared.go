package readmodel

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/sony/gobreaker/v2"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/redis"
)

const (
	// Entries live between one and two of these, so they do not all lapse together.
	ttl           = 10 * time.Minute
	maxEntryBytes = 1 << 20
	// SQL answers in less, so waiting longer for a pipeline, or for its replies, saves nothing.
	patience = 250 * time.Millisecond

	pipelinesAtOnce = 2
	callsInPipeline = 256
)

// Shared is what all read models have in common: Redis, through which replicas
// share their fills, and a cap on snapshots of SQL. A fill is a few indexed
// reads, cheaper than a lock around them, so replicas do not wait for each other's.
type Shared struct {
	redis     *redis.Redis
	breaker   *gobreaker.CircuitBreaker[struct{}]
	pipelines *ferry[*call]
	sqlTurns  chan struct{}
}

// call stores its data, or if it has none, is given what is stored.
type call struct {
	key  string
	data []byte
}

// NewShared makes the shared part.
func NewShared(r *redis.Redis) *Shared {
	s := &Shared{
		redis: r,
		breaker: gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
			Timeout:     2 * time.Second,
			ReadyToTrip: func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= 3 },
		}),
		sqlTurns: make(chan struct{}, database.Readers/2),
	}
	s.pipelines = newFerry(make(chan struct{}, pipelinesAtOnce), callsInPipeline, func(ctx context.Context, calls []*call) error {
		_, err := s.breaker.Execute(func() (struct{}, error) { return struct{}{}, s.pipeline(ctx, calls) })
		return err
	})
	return s
}

func (s *Shared) get(ctx context.Context, name string) []byte { return s.call(ctx, name, nil) }

func (s *Shared) set(ctx context.Context, name string, data []byte) {
	if len(data) <= maxEntryBytes {
		s.call(ctx, name, data)
	}
}

// call skips the embedded Redis, which would hold a second copy of what is in memory and never evict it.
func (s *Shared) call(ctx context.Context, name string, data []byte) []byte {
	if s.redis.Embedded {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c := &call{s.redis.Key(name), data}
	_ = s.pipelines.carry(ctx, c) // any failure is just a miss
	return c.data
}

// Inlining this would show go-redis to every module; see redis.Redis.
//
//go:noinline
func (s *Shared) pipeline(ctx context.Context, calls []*call) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	replies, err := redis.Client(s.redis).Pipelined(ctx, func(p goredis.Pipeliner) error {
		for _, c := range calls {
			if c.data == nil {
				p.Get(ctx, c.key)
			} else {
				p.Set(ctx, c.key, c.data, ttl+rand.N(ttl))
			}
		}
		return nil
	})
	if errors.Is(err, goredis.Nil) {
		err = nil // a miss, which may hide the failure of a later call
	}
	for i, reply := range replies {
		if got, ok := reply.(*goredis.StringCmd); ok && got.Err() == nil {
			calls[i].data = []byte(got.Val())
		} else if !errors.Is(reply.Err(), goredis.Nil) {
			err = cmp.Or(err, reply.Err())
		}
	}
	return err
}
