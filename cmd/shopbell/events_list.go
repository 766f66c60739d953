package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sort"
	"time"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/subscription"
)

type eventsList struct {
	Modules       []string   `arg:"" optional:"" name:"module" help:"Whose logs to read; all, merged by time, if none is named."`
	Type          []string   `help:"Only these types, such as order.paid or 'order.*'."`
	Stream        string     `placeholder:"ID" help:"Only the events about this order, sale or the like."`
	CorrelationID id.ID      `name:"correlation-id" placeholder:"ID" help:"Only the events of this purchase or send."`
	After         uint64     `placeholder:"N" help:"Start after this position of one module's log."`
	Since         moment     `placeholder:"TIME" help:"Start at a time, or how long ago."`
	Until         moment     `placeholder:"TIME" help:"End at a time, or how long ago."`
	Limit         uint64     `placeholder:"N" help:"Stop after this many."`
	Follow        bool       `short:"f" help:"Go on printing events as they happen."`
	JSON          bool       `help:"Print JSON Lines."`
	Store         storeFlags `embed:""`
}

const eventRow = "%-24s  %-20s  %-26s  %-14s  %-14s  %s\n"

func (l *eventsList) Run(ctx context.Context, log *slog.Logger) error {
	err := withStorage(ctx, l.Store.config(), log, func(s *host.Storage) error { return l.print(ctx, s) })
	if l.Follow && ctx.Err() != nil {
		return nil // that is how following ends
	}
	return err
}

func (l *eventsList) print(ctx context.Context, s *host.Storage) error {
	tails, err := l.tails(ctx, s)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(interruptible{ctx, os.Stdout}, 64<<10)
	if !l.JSON {
		fmt.Fprintf(out, eventRow, "TIME", "POSITION", "TYPE", "STREAM", "CORRELATION", "DATA")
	}
	over := false
	for printed := uint64(0); err == nil && (l.Limit == 0 || printed < l.Limit); {
		var t *tail
		if t, err = earliest(ctx, tails); t == nil {
			if err = errors.Join(err, out.Flush()); err != nil || !l.Follow || over {
				return err
			}
			over = l.Until != 0 && clock.System() > clock.Time(l.Until) // after one more look
			time.Sleep(2 * journal.PollEvery)
			for _, t := range tails {
				t.drained = false
			}
			continue
		}
		e := t.page[0]
		if t.page = t.page[1:]; l.Until != 0 && e.At > clock.Time(l.Until) {
			break
		} else if t.types == nil || t.types[e.Type] {
			err = l.printOne(out, t.Module, e)
			printed++
		}
	}
	return errors.Join(err, out.Flush())
}

func (l *eventsList) printOne(out *bufio.Writer, module string, e event.Event) error {
	if l.JSON {
		return printJSON(out, struct {
			Module string `json:"module"`
			event.Event
		}{module, e})
	}
	_, err := fmt.Fprintf(out, eventRow, e.At.Std().Format("2006-01-02T15:04:05.000Z"), fmt.Sprintf("%s:%d", module, e.Position),
		e.Type, printable(e.Stream), e.Correlation, printable(string(e.Data)))
	return err
}

// tail is what is left to print of one log.
type tail struct {
	*journal.Journal
	filter  journal.Filter
	types   map[string]bool // nil for all
	page    []event.Event
	drained bool
}

func (l *eventsList) tails(ctx context.Context, s *host.Storage) (tails []*tail, err error) {
	journals, err := s.Choose(l.Modules...)
	if err != nil {
		return nil, err
	} else if l.After > 0 && len(journals) > 1 {
		return nil, errors.New("--after: each module counts its own positions, so name one")
	}
	types, err := subscription.Match(journals, l.Type)
	if err != nil {
		return nil, fmt.Errorf("--type: %w", err)
	}
	for _, j := range journals {
		if len(l.Type) > 0 && types[j.Module] == nil {
			continue
		}
		start, err := lastBefore(ctx, j, clock.Time(l.Since))
		if err != nil {
			return nil, err
		}
		filter := journal.Filter{After: max(start, int64(l.After)), Stream: l.Stream, Correlation: l.CorrelationID, Limit: 1000}
		tails = append(tails, &tail{Journal: j, filter: filter, types: types[j.Module]})
	}
	return tails, nil
}

// lastBefore finds a time's position by halving, since times have no index.
func lastBefore(ctx context.Context, j *journal.Journal, at clock.Time) (int64, error) {
	if at == 0 {
		return 0, nil
	}
	c, err := j.Condition(ctx)
	position := sort.Search(int(c.Position), func(after int) bool {
		next, readErr := j.Read(ctx, journal.Filter{After: int64(after), Limit: 1})
		err = errors.Join(err, readErr)
		return len(next) == 0 || next[0].At >= at
	})
	return int64(position), err
}

// earliest returns the tail whose next event comes first, or nil if all are at their heads.
func earliest(ctx context.Context, tails []*tail) (first *tail, err error) {
	for _, t := range tails {
		if len(t.page) == 0 && !t.drained {
			if t.page, err = t.Read(ctx, t.filter); err != nil {
				return nil, err
			} else if t.drained = len(t.page) == 0; !t.drained {
				t.filter.After = t.page[len(t.page)-1].Position
			}
		}
		if len(t.page) > 0 && (first == nil || t.page[0].At < first.page[0].At) {
			first = t
		}
	}
	return first, nil
}
