package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/procfs"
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
	if err := history.open(ctx, c); err != nil {
		return err
	}
	if _, err := c.load(ctx, history.batchedWinners(4, 500)); err != nil {
		return err
	}
	if err := errors.Join(c.settle(ctx), c.server.Stop()); err != nil {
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
	for _, step := range []struct {
		name string
		args []string
	}{
		{"Replay", append([]string{"replay"}, live...)},
		{"Verify", append([]string{"replay", "--verify"}, live...)},
		{"Export", append([]string{"export", "--file", file}, live...)},
		{"Import", append([]string{"import", "--file", file}, restored...)},
		{"Doctor", append([]string{"doctor"}, restored...)}, // which also audits what was imported
	} {
		took, peak, err := timeTool(ctx, b, step.args)
		if err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		label := step.name + " of " + humanize.Comma(int64(size))
		record(figure{name: label + ": events/s"}, float64(history.stock*eventsInAPurchase)/took.Seconds())
		if peak > 0 {
			record(figure{name: label + ": peak MB"}, float64(peak)/1e6)
		}
	}
	return nil
}

// timeTool runs a command from its start to its exit. It knows the peak memory
// only where there is a /proc: a child's rusage would count this process's too.
func timeTool(ctx context.Context, b *bench, args []string) (took time.Duration, peakBytes uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	var output strings.Builder
	cmd := exec.CommandContext(ctx, b.Binary, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SHOPBELL_") })
	cmd.Stdout, cmd.Stderr = &output, &output
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, 0, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	process, noProc := procfs.NewProc(cmd.Process.Pid)
	for tick := time.Tick(20 * time.Millisecond); ; {
		select {
		case err := <-exited:
			if err != nil {
				err = fmt.Errorf("%w\n%.2000s", err, &output)
			}
			return time.Since(started), peakBytes, err
		case <-tick:
			if noProc == nil {
				status, _ := process.NewStatus() // zero once it has gone
				peakBytes = max(peakBytes, status.VmHWM)
			}
		}
	}
}
