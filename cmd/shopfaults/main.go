// Command shopfaults hits real Shopbell servers with faults drawn from a seed, and audits what is left.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/shopbell/shopbell/internal/faults"
	"github.com/shopbell/shopbell/internal/launch"
)

type command struct {
	Stack  string `default:"postgres" enum:"postgres,mariadb,embedded" help:"What Shopbell runs on: ${enum}."`
	Faults uint16 `default:"200" help:"How many faults."`
	Seed   uint64 `default:"1" help:"Fixes the faults, their order and their targets."`
	Binary string `type:"existingfile" help:"A shopbell binary to use instead of building one."`
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var c command
	kong.Parse(&c, kong.Description("Hit Shopbell with faults, and audit what is left. It needs Linux, and for all but the embedded stack, redis-server and the database.")).
		FatalIfErrorf(c.run(ctx))
}

func (c *command) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "shopfaults-")
	if err != nil {
		return err
	}
	if err := c.runIn(ctx, dir); err != nil {
		return fmt.Errorf("%w\nthe servers' files and logs are kept in %s", err, dir)
	}
	return os.RemoveAll(dir)
}

func (c *command) runIn(ctx context.Context, dir string) (err error) {
	if c.Binary == "" {
		if c.Binary, err = launch.Build(dir); err != nil {
			return err
		}
	}
	report, err := faults.Run(ctx, faults.Config{Binary: c.Binary, Dir: dir, Stack: c.Stack, Seed: c.Seed, Faults: int(c.Faults), Logf: log.Printf})
	if err != nil {
		return err
	}
	h := report.History
	granted, retried, events := 0, 0, 0
	for _, r := range h.Requests {
		if r.Granted {
			granted++
		}
		if r.Granted && r.Retry {
			retried++
		}
	}
	for _, log := range h.Logs {
		events += len(log)
	}
	fmt.Printf("%s, seed %d: %d faults, %d commands granted (%d after a retry), %d events, %d reads checked, %d findings\n",
		c.Stack, c.Seed, c.Faults, granted, retried, events, len(h.Reads), len(report.Findings))
	if len(report.Findings) > 0 {
		return errors.New(strings.Join(report.Findings, "\n"))
	}
	return nil
}
