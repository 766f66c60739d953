// Package redis connects to Redis, or runs one in this process. Nothing that
// Shopbell keeps there is needed: it only carries pages and saves reads.
package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/alicebob/miniredis/v2"
	goredis "github.com/redis/go-redis/v9"

	"github.com/shopbell/shopbell/platform/deployment"
)

// Config says which Redis to use.
type Config struct {
	URL string `name:"redis" placeholder:"URL" help:"redis://… or rediss://…, with ?master_name=NAME for Sentinel or ?cluster=true for a Cluster; one inside the process if not set."`
}

// Timeout bounds a call that does not block on purpose.
const Timeout = time.Second

// Redis is a connection, which need not be up.
type Redis struct {
	// Embedded is true if the server lives in this process.
	Embedded bool

	prefix string
	// These are untyped, and reached by functions, because every package that can
	// see go-redis's types compiles seconds' worth of its generic code again.
	client, blocking any
}

// Client returns the client for ordinary calls.
func Client(r *Redis) goredis.UniversalClient { return r.client.(goredis.UniversalClient) }

// Blocking returns the client for reads that wait, which would use up the other's pool.
func Blocking(r *Redis) goredis.UniversalClient { return r.blocking.(goredis.UniversalClient) }

// Open is Connect with keys in the deployment's own space.
func Open(cfg Config, d *deployment.Deployment) (*Redis, func(), error) {
	r, release, err := Connect(cfg)
	if err == nil {
		r.prefix = "shopbell:" + d.ID + ":"
	}
	return r, release, err
}

// Connect does not wait for the server, so a replica can start while it is away.
// The function that it returns closes the connection.
func Connect(cfg Config) (*Redis, func(), error) {
	r := &Redis{Embedded: cfg.URL == ""}
	stop := func() {}
	if r.Embedded {
		// Without a password, any local user could forge events.
		server, password := miniredis.NewMiniRedis(), rand.Text()
		server.RequireAuth(password)
		if err := server.Start(); err != nil {
			return nil, nil, fmt.Errorf("start the embedded Redis: %w", err)
		}
		cfg.URL, stop = "redis://:"+password+"@"+server.Addr(), server.Close
	}
	connect, err := parse(cfg.URL)
	if err != nil {
		stop()
		return nil, nil, fmt.Errorf("--redis: %w", err)
	}
	r.client, r.blocking = connect(), connect()
	return r, func() {
		_ = errors.Join(Client(r).Close(), Blocking(r).Close())
		stop()
	}, nil
}

// Key puts a name in this deployment's own space.
func (r *Redis) Key(name string) string { return r.prefix + name }

// go-redis would print each failure that it also returns.
type silent struct{}

func (silent) Printf(context.Context, string, ...any) {}

func init() { goredis.SetLogger(silent{}) }
