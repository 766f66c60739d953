package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"text/tabwriter"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
)

type parked struct {
	List  parkedList  `cmd:"" default:"withargs" help:"List parked events with their errors (the default)."`
	Retry parkedRetry `cmd:"" help:"Hand parked events to their consumers again. Exits with 1 if any stays parked."`
}

func (*parked) Help() string {
	return `Examples:

	shopbell parked
	shopbell parked retry --config shopbell.yaml
	shopbell parked retry ordering.seckill`
}

type parkedList struct {
	JSON  bool       `help:"Print JSON Lines."`
	Store storeFlags `embed:""`
}

func (p *parkedList) Run(ctx context.Context, log *slog.Logger) error {
	return withStorage(ctx, p.Store.config(), log, func(s *host.Storage) error {
		cut, err := journal.Cut(ctx, s.Journals)
		if err != nil {
			return err
		}
		var all []journal.Parked
		for _, standing := range cut {
			all = append(all, standing.Parked...)
		}
		if !p.JSON {
			return printParked(all)
		}
		for i := 0; err == nil && i < len(all); i++ {
			err = printJSON(os.Stdout, all[i])
		}
		return err
	})
}

func printParked(all []journal.Parked) error {
	if len(all) == 0 {
		fmt.Println("nothing is parked")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tPARKED AT\tTYPE\tSTREAM\tERROR")
	for _, p := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", p.ID, p.At, p.Type, printable(p.Stream), printable(p.Error))
	}
	return table.Flush()
}

type parkedRetry struct {
	Consumer string          `arg:"" optional:"" help:"Such as ordering.seckill; all if not given."`
	Config   shopbell.Config `embed:"" group:"The server's settings, which reactions follow"`
}

func (p *parkedRetry) Run(ctx context.Context, log *slog.Logger) error {
	return withStorage(ctx, p.Config, log, func(*host.Storage) error {
		return withService(ctx, p.Config, log, func(s *host.Service) error {
			retried, err := s.RetryParked(ctx, p.Consumer)
			if err != nil {
				return err
			}
			fmt.Println("taken:", retried.Taken)
			if err := printParked(retried.Parked); err != nil || len(retried.Parked) == 0 {
				return err
			}
			return finding{fmt.Errorf("still parked: %d", len(retried.Parked))}
		})
	})
}
