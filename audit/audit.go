// Package audit checks the four modules' books against each other. It reads
// only the logs, so it trusts no projection, and it needs no quiet moment: an
// effect is expected exactly if its cause is behind the consumer's checkpoint.
//
// It reads each log once, and keeps under 300 bytes for each purchase.
package audit

import (
	"context"
	"fmt"

	inbox "github.com/shopbell/shopbell/modules/inbox/events"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type books struct {
	fault func(string)
	cut   []journal.Standing

	items    map[item]*stock
	holds    map[id.ID]hold
	orders   map[id.ID]order
	notices  map[id.ID]notice
	told     map[string]bool // the causes of notifications
	byBuyer  map[uint64]int32
	progress map[[2]string]progress
}

// progress is what one module has taken of another's log.
type progress struct {
	position int64
	parked   map[string]bool
}

// Books reads the logs up to a cut, as journal.Cut gives it, and calls fault
// with each thing that is wrong.
func Books(ctx context.Context, journals []*journal.Journal, cut []journal.Standing, fault func(string)) error {
	b := &books{
		fault: fault, cut: cut, progress: map[[2]string]progress{},
		items: map[item]*stock{}, holds: map[id.ID]hold{}, orders: map[id.ID]order{},
		notices: map[id.ID]notice{}, told: map[string]bool{}, byBuyer: map[uint64]int32{},
	}
	b.noteProgress()
	for _, pass := range []struct {
		log  *event.Catalog
		take func(*event.Event)
		end  func()
	}{
		{seckill.Catalog, b.takeSeckill, func() { b.byBuyer = nil }},
		{ordering.Catalog, b.takeOrdering, b.closeHolds},
		{notification.Catalog, b.takeNotification, func() { b.orders, b.told = nil, nil }},
		{inbox.Catalog, b.takeInbox, b.closeNotices},
	} {
		for i, j := range journals {
			if j.Module != pass.log.Module {
				continue
			}
			err := j.Scan(ctx, 0, cut[i].Position, func(events []event.Event) error {
				for i := range events {
					pass.take(&events[i])
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
		pass.end()
	}
	return nil
}

func (b *books) noteProgress() {
	for _, s := range b.cut {
		for _, c := range s.Checkpoints {
			if c.Consumer != s.Module+"."+c.Source {
				continue
			}
			p := progress{c.Position, map[string]bool{}}
			for _, parked := range s.Parked {
				p.parked[parked.Stream] = p.parked[parked.Stream] || parked.Consumer == c.Consumer
			}
			b.progress[[2]string{s.Module, c.Source}] = p
		}
	}
}

// effect says whether an event has taken effect in another module.
type effect uint8

const (
	notYet effect = iota
	taken
	unknown // part of its stream is parked
)

func (b *books) effect(consumer, source *event.Catalog, e *event.Event) effect {
	switch p := b.progress[[2]string{consumer.Module, source.Module}]; {
	case e.Position > p.position:
		return notYet
	case p.parked[e.Stream]:
		return unknown
	}
	return taken
}

func (b *books) require(ok bool, format string, args ...any) bool {
	if !ok {
		b.fault(fmt.Sprintf(format, args...))
	}
	return ok
}
