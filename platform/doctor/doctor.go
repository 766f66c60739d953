// Package doctor checks what a store stands on, and says what to do about each fault.
package doctor

import (
	"context"
	"fmt"

	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/redis"
)

// Level says how bad a finding is.
type Level string

// The levels. Only a Problem puts data or service at risk.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)

// Finding is the outcome of one check.
type Finding struct {
	Level  Level  `json:"level"`
	Check  string `json:"check"`
	Detail string `json:"detail"`
	// Advice says what to do, unless all is well.
	Advice string `json:"advice,omitempty"`
}

// Audit checks the modules' books against each other up to a cut, and calls fault for each that is wrong.
type Audit func(ctx context.Context, journals []*journal.Journal, cut []journal.Standing, fault func(string)) error

const maxFaults = 50

type doctor struct {
	*host.Storage
	tell func(Finding)
}

// Examine changes nothing, and tells each finding as it is made.
func Examine(ctx context.Context, s *host.Storage, r redis.Config, audit Audit, tell func(Finding)) {
	d := &doctor{s, tell}
	d.ok("database", "%s answers", s.Store)
	d.run(ctx, "durability", d.durability)
	d.run(ctx, "clock", d.clocks)
	d.run(ctx, "redis", func(ctx context.Context) error { return d.redis(ctx, r) })
	d.run(ctx, "migrations", d.migrations)
	d.run(ctx, "logs", func(ctx context.Context) error {
		cut, err := journal.Cut(ctx, s.Journals)
		if err != nil {
			return err
		}
		d.consumers(cut)
		d.run(ctx, "books", func(ctx context.Context) error { return d.books(ctx, cut, audit) })
		return d.logs(ctx, cut)
	})
}

func (d *doctor) run(ctx context.Context, check string, do func(context.Context) error) {
	if err := do(ctx); err != nil {
		d.report(Problem, check, "Mend the cause, and run shopbell doctor again.", "cannot be checked: %v", err)
	}
}

func (d *doctor) ok(check, format string, args ...any) { d.report(OK, check, "", format, args...) }

func (d *doctor) report(level Level, check, advice, format string, args ...any) {
	d.tell(Finding{level, check, fmt.Sprintf(format, args...), advice})
}

func (d *doctor) books(ctx context.Context, cut []journal.Standing, audit Audit) error {
	const advice = "Follow it with shopbell events trace ID. If the logs were edited or restored apart, restore one export of them all."
	faults := 0
	err := audit(ctx, d.Journals, cut, func(fault string) {
		if faults++; faults <= maxFaults {
			d.report(Problem, "books", advice, "%s", fault)
		}
	})
	if faults > maxFaults {
		d.report(Problem, "books", advice, "and %d more", faults-maxFaults)
	} else if faults == 0 && err == nil {
		d.ok("books", "the modules agree")
	}
	return err
}
