package doctor

import (
	"context"
	"errors"
	"strings"

	"github.com/shopbell/shopbell/platform/journal"
)

const (
	restoreAdvice = "Restore all modules from one export with shopbell import."
	farBehind     = 10_000
)

func (d *doctor) migrations(ctx context.Context) error {
	well := true
	for _, j := range d.Journals {
		c, err := j.Condition(ctx)
		if err != nil {
			return err
		}
		if c.Migrations > 0 {
			d.report(Warning, "migrations", "Take an export, then start this version's server, which runs them.", "%s has %d to run", j.Module, c.Migrations)
		}
		if c.Stale != "" {
			d.report(Problem, "migrations", "Run shopbell replay "+j.Module+".", "%s: %s", j.Module, c.Stale)
		}
		if len(c.Leftovers) > 0 {
			d.report(Warning, "migrations", "Unless a replay is running, run shopbell replay --verify "+j.Module+", which drops them.",
				"a replay has left %s", strings.Join(c.Leftovers, ", "))
		}
		well = well && c.Migrations == 0 && c.Stale == ""
	}
	if well {
		d.ok("migrations", "the store is as this version needs it")
	}
	return nil
}

func (d *doctor) logs(ctx context.Context, cut []journal.Standing) error {
	total, whole := int64(0), true
	for i, j := range d.Journals {
		if err := j.CheckLog(ctx, cut[i].Position); errors.Is(err, journal.ErrDamaged) {
			d.report(Problem, "logs", restoreAdvice, "%v", err)
			whole = false
		} else if err != nil {
			return err
		}
		total += cut[i].Position
	}
	if whole {
		d.ok("logs", "%d events, with no gap", total)
	}
	return nil
}

func (d *doctor) consumers(cut []journal.Standing) {
	well := true
	for _, s := range cut {
		if len(s.Parked) > 0 {
			well = false
			d.report(Problem, "consumers", "Read the errors with shopbell parked, mend their cause, and run shopbell parked retry.",
				"%s has parked %d events", s.Module, len(s.Parked))
		}
	}
	for c, head := range journal.Checkpoints(cut) {
		if err := c.Beyond(head); err != nil {
			well = false
			d.report(Problem, "consumers", restoreAdvice, "%v", err)
		} else if lag := head - c.Position; lag > farBehind {
			well = false
			d.report(Warning, "consumers", "If this does not shrink, check that a server runs and reaches Redis, or the webhook's receiver. "+
				"A webhook that was removed keeps its place, and costs nothing.", "%s is %d events behind %s", c.Consumer, lag, c.Source)
		}
	}
	if well {
		d.ok("consumers", "none is far behind, and nothing is parked")
	}
}
