package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"
)

// A purchase is reserved, placed, accepted and delivered.
const eventsInAPurchase = 4

// replayScenario fills a store with purchases, stops its server, and times the tools on it.
type replayScenario struct {
	Events []int `default:"100000,1000000" help:"Sizes of the store, in events."`
	Keyed  bool  `help:"Buy with idempotency keys, which the log stores and indexes."`
}

func (s *replayScenario) Validate() error {
	if len(s.Events) == 0 || slices.Min(s.Events) < eventsInAPurchase {
		return errors.New("--events must be at least 4")
	}
	return nil
}

func (s *replayScenario) Run(ctx context.Context, b *bench) error {
	return b.race(b.Stacks, func(stack string, record recorder) error {
		for _, size := range s.Events {
			if err := b.withFresh(stack, 0, func(c *contestant) error { return s.measure(ctx, b, c, size, record) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *replayScenario) measure(ctx context.Context, b *bench, c *contestant, size int, record recorder) error {
	history := sale{id: "history", stock: size / eventsInAPurchase, keyed: s.Keyed}
	if err := history.store(ctx, c); err != nil {
		return err
	}
	middle, err := c.get(ctx, fmt.Sprintf("%s/events?limit=1&after=%d", orderingPath, history.stock/2))
	if err := errors.Join(err, c.server.Stop()); err != nil {
		return err
	}
	live, restored := append([]string{"--data-dir", c.product.DataDir}, c.stores...), []string{"--data-dir", filepath.Join(c.dir, "restored")}
	if c.database != nil {
		url, err := c.database.NewDatabase()
		if err != nil {
			return err
		}
		restored = append(restored, "--database", url)
	}
	file := filepath.Join(c.dir, "backup.jsonl")
	events := history.stock * eventsInAPurchase
	steps := []toolStep{
		{name: "Replay", args: []string{"replay"}, events: events},
		{name: "Verify", args: []string{"replay", "--verify"}, events: events},
		{name: "Export", args: []string{"export", "--file", file}, events: events},
		{name: "Import", args: []string{"import", "--file", file}, events: events, store: restored},
		{name: "Doctor", args: []string{"doctor"}, events: events, store: restored}, // which also audits what was imported
	}
	for _, step := range append(steps, lookUps(history, middle.Get("items.0"))...) {
		if step.store == nil {
			step.store = live
		}
		if err := step.measure(ctx, b, step.name+" of "+humanize.Comma(int64(size)), record); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return nil
}

type toolStep struct {
	name        string
	args, store []string
	events      int // that it goes through; if none, the figure is its time
	lines       int // the least that it must print
}

// lookUps are the commands that only show something, most of them about an event in the middle of ordering's log.
func lookUps(history sale, placed gjson.Result) []toolStep {
	values := strings.NewReplacer("ORDER", placed.Get("stream").Str, "ID", placed.Get("correlation_id").Str,
		"TIME", placed.Get("at").Str, "POSITION", placed.Get("position").Raw, "SALE", history.id)
	step := func(command string, events, lines int) toolStep {
		return toolStep{name: "`" + command + "`", args: strings.Fields(values.Replace(command)), events: events, lines: lines}
	}
	all := history.stock * eventsInAPurchase
	return []toolStep{
		step("events", all, all),
		step("events --json", all, all),
		step("events --json --type order.placed", history.stock, history.stock),
		step("events --json --stream ORDER", 0, 1),
		step("events --json --correlation-id ID", 0, eventsInAPurchase),
		step("events --json --since TIME --until TIME", 0, 1),
		step("events --json ordering --after POSITION --limit 100", 0, min(100, (history.stock-1)/2)),
		step("events trace --json ORDER", 0, eventsInAPurchase),
		step("events state ordering ORDER --position POSITION", 0, 1),
		step("events state seckill SALE --at TIME", 0, 1),
		step("events types", 0, 1),
		step("parked", 0, 1),
		step("parked retry", 0, 1),
	}
}

func (s toolStep) measure(ctx context.Context, b *bench, label string, record recorder) error {
	run, err := runTool(ctx, b, slices.Concat(s.args, s.store))
	switch {
	case err != nil:
		return err
	case run.lines < s.lines:
		return fmt.Errorf("want %d lines, got %d:\n%s", s.lines, run.lines, run.start)
	case s.events == 0:
		record(figure{name: label + ": ms"}, milliseconds(run.took))
		return nil
	}
	record(figure{name: label + ": events/s"}, float64(s.events)/run.took.Seconds())
	if run.peakMB > 0 {
		record(figure{name: label + ": peak MB"}, run.peakMB)
	}
	return nil
}
