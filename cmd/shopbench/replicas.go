package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/internal/load"
)

// replicasScenario sells the same hot sale through one replica and through three.
// They share this machine's cores, so it shows what taking turns costs, not what more machines give.
type replicasScenario struct {
	Wins        int `default:"48000" help:"Units on sale."`
	SoldOut     int `default:"96000" help:"Requests after the stock has gone."`
	Connections int `default:"255" help:"Requests in flight, over all replicas."`
}

func (s *replicasScenario) Validate() error {
	if min(s.Wins, s.SoldOut, s.Connections) < 3 {
		return errors.New("sizes and connections must be at least 3")
	}
	return nil
}

func (s *replicasScenario) Run(ctx context.Context, b *bench) error {
	var columns []string
	turns := map[string]func(recorder) error{}
	for _, stack := range b.Stacks {
		if stack == stackEmbedded {
			continue
		}
		for _, count := range []int{1, 3} {
			column := fmt.Sprintf("%s × %d", stack, count)
			columns, turns[column] = append(columns, column), func(record recorder) error {
				return b.withFresh(stack, s.Connections, func(c *contestant) error { return s.measure(ctx, b, c, count, record) })
			}
		}
	}
	if columns == nil {
		return errors.New("replicas need postgres or mariadb in --stacks")
	}
	return b.race(columns, func(column string, record recorder) error { return turns[column](record) })
}

func (s *replicasScenario) measure(ctx context.Context, b *bench, c *contestant, count int, record recorder) error {
	replicas := []client{c.client}
	for len(replicas) < count {
		replica, err := launch.Shopbell(b.Binary, c.dir, c.stores...)
		if err != nil {
			return err
		}
		c.started = append(c.started, &replica.Process)
		replicas = append(replicas, client{address: replica.Address, key: replica.Key, timeout: c.timeout})
	}
	warmUp := sale{id: "warm-up", stock: min(warmUpWins, s.Wins), firstBuyer: s.Wins + s.SoldOut}
	if _, _, err := s.sell(ctx, c, replicas, warmUp); err != nil {
		return err
	}
	hot := sale{id: "hot", stock: s.Wins}
	wins, completed, err := s.sell(ctx, c, replicas, hot)
	if err != nil {
		return err
	}
	refusals, err := spread(ctx, replicas, hot.latecomers(s.Connections, s.SoldOut))
	if err != nil {
		return err
	}
	record(figure{name: soldOutRate}, float64(s.SoldOut)/refusals.elapsed.Seconds())
	record(figure{name: winRate}, float64(s.Wins)/wins.elapsed.Seconds())
	record(figure{name: "Win p99 in ms, on the slowest replica"}, milliseconds(wins.p99))
	record(figure{name: "Completed purchases/s"}, float64(s.Wins)/completed.Seconds())
	return hot.audit(ctx, c)
}

func (s *replicasScenario) sell(ctx context.Context, c *contestant, replicas []client, hot sale) (wins spreadResult, completed time.Duration, err error) {
	if err = hot.open(ctx, c); err == nil {
		wins, err = spread(ctx, replicas, hot.winners(s.Connections))
	}
	settling := time.Now()
	if err == nil {
		err = c.settleSince(ctx, settling.Add(-wins.elapsed))
	}
	return wins, wins.elapsed + time.Since(settling), err
}

type spreadResult struct{ elapsed, p99 time.Duration }

// spread deals a job's requests and connections out evenly.
func spread(ctx context.Context, replicas []client, job load.Job) (spreadResult, error) {
	group, ctx := errgroup.WithContext(ctx)
	count := len(replicas)
	elapsed, p99 := make([]time.Duration, count), make([]time.Duration, count)
	for i := range replicas {
		share := job
		share.Connections, share.Count = job.Connections/count, (job.Count+count-1-i)/count
		share.Build = func(n int, r *load.Request) { job.Build(n*count+i, r) }
		group.Go(func() error {
			result, err := replicas[i].load(ctx, share)
			if err == nil {
				elapsed[i], p99[i] = result.Elapsed, result.Percentile(99)
			}
			return err
		})
	}
	err := group.Wait()
	return spreadResult{slices.Max(elapsed), slices.Max(p99)}, err
}
