package main

import (
	"context"
	"crypto/rand"
	"log/slog"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/redis"
	"github.com/shopbell/shopbell/platform/subscription"
)

// storeFlags are those that every tool takes.
type storeFlags struct {
	Database database.Config `embed:""`
	Redis    redis.Config    `embed:""`
}

func (f storeFlags) config() shopbell.Config {
	return shopbell.Config{Platform: host.Config{Database: f.Database, Redis: f.Redis}}
}

// withStorage lends use a store that exists, as it is.
func withStorage(ctx context.Context, cfg shopbell.Config, log *slog.Logger, use func(*host.Storage) error) error {
	s, release, err := shopbell.Attach(ctx, cfg, clock.System, log)
	if err != nil {
		return err
	}
	defer release()
	return use(s)
}

// withService lends use a replica that never serves, for work that needs the
// modules' own code. Call it within withStorage, which knows that there is a store.
func withService(ctx context.Context, cfg shopbell.Config, log *slog.Logger, use func(*host.Service) error) error {
	// It must generate no key, and change neither the remembered zone nor the subscriptions.
	cfg.Platform.Access.APIKey, cfg.Platform.Deployment.TimeZone, cfg.Platform.Hooks = rand.Text(), "", subscription.Config{}
	s, release, err := shopbell.New(ctx, cfg, clock.System, log)
	if err != nil {
		return err
	}
	defer release()
	return use(s)
}
