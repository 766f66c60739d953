package main

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/redis"
)

type replay struct {
	Modules []string        `arg:"" optional:"" name:"module" help:"Modules to replay; all if none is named."`
	Verify  bool            `help:"Rebuild to the side and name each row that differs. Changes nothing, and exits with 1 on a difference."`
	Config  shopbell.Config `embed:"" group:"The server's settings"`
}

func (*replay) Help() string {
	return `It is safe beside a running server and safe to interrupt. It sends nothing and starts no reaction.

Examples:

	shopbell replay
	shopbell replay inbox notification
	shopbell replay --verify ordering`
}

func (r *replay) Run(ctx context.Context, log *slog.Logger) error {
	return withStorage(ctx, r.Config, log, func(s *host.Storage) error {
		journals, err := s.Choose(r.Modules...)
		if err != nil {
			return err
		}
		if r.Verify {
			return verify(ctx, journals)
		}
		refill, err := r.redisAnswers(ctx, log)
		if err != nil {
			return err
		}
		err = together(ctx, "replayed", journals, func(ctx context.Context, j *journal.Journal, tell journal.Progress, _ func(string)) error {
			return j.Replay(ctx, tell)
		})
		if err != nil || !refill {
			return err
		}
		return withService(ctx, r.Config, log, func(s *host.Service) error {
			for _, j := range journals {
				entries, err := s.Refill(ctx, j.Module)
				if err != nil {
					return fmt.Errorf("refill Redis for %s: %w", j.Module, err)
				}
				fmt.Printf("%s: refilled %d entries in Redis\n", j.Module, entries)
			}
			return nil
		})
	})
}

func (r *replay) redisAnswers(ctx context.Context, log *slog.Logger) (bool, error) {
	if r.Config.Platform.Redis.URL == "" {
		return false, nil
	}
	server, release, err := redis.Connect(r.Config.Platform.Redis)
	if err != nil {
		return false, err
	}
	defer release()
	if err = redis.Client(server).Ping(ctx).Err(); err != nil {
		log.Warn("Redis is away; it will fill as it is read", "error", err)
	}
	return err == nil, nil
}

func verify(ctx context.Context, journals []*journal.Journal) error {
	var mu sync.Mutex
	differences := 0
	err := together(ctx, "verified", journals, func(ctx context.Context, j *journal.Journal, tell journal.Progress, say func(string)) error {
		return j.Verify(ctx, tell, func(d journal.Difference) {
			mu.Lock()
			defer mu.Unlock()
			differences++
			say(d.String())
		})
	})
	if err == nil && differences > 0 {
		return finding{fmt.Errorf("differences from the log: %d; shopbell replay mends them", differences)}
	} else if err == nil {
		fmt.Println("every row is what the log gives")
	}
	return err
}

// together works on all the modules at once, under one progress bar.
func together(ctx context.Context, verb string, journals []*journal.Journal,
	work func(ctx context.Context, j *journal.Journal, tell journal.Progress, say func(string)) error,
) error {
	var mu sync.Mutex
	var done, total int64
	bar := newProgress(verb)
	defer bar.clear()
	say := func(line string) {
		mu.Lock()
		defer mu.Unlock()
		bar.clear()
		fmt.Println(printable(line))
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, j := range journals {
		group.Go(func() error {
			var at, head int64
			err := work(ctx, j, func(position, through int64) {
				mu.Lock()
				defer mu.Unlock()
				done, total, at, head = done+position-at, total+through-head, position, through
				bar.set(done, total)
			}, say)
			if err != nil {
				return fmt.Errorf("%s: %w", j.Module, err)
			}
			say(j.Module + ": " + verb + " " + bar.summary(at))
			return nil
		})
	}
	if err := group.Wait(); err != nil || len(journals) == 1 {
		return err
	}
	say("in all: " + bar.summary(done))
	return nil
}
