package order

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
)

// Rule decides one command: what happens to the order, or why nothing may.
type Rule func(*Order) ([]event.Fact, error)

// Decide applies a rule to the order as every deadline up to now has left it,
// so that no outcome depends on whether the timer got there first.
func (o *Order) Decide(now clock.Time, rule Rule) ([]event.Fact, error) {
	var lapsed []event.Fact
	current := *o
	for current.DueAt.Passed(now) {
		fact := current.Lapse()
		current.Evolve(fact, now)
		lapsed = append(lapsed, fact)
	}
	decided, err := rule(&current)
	if err != nil {
		return nil, err
	}
	return append(lapsed, decided...), nil
}

// Lapse decides what the passing of DueAt does.
func (o *Order) Lapse() event.Fact {
	switch o.Status {
	case Unpaid:
		return o.closed(events.Expired, "")
	case Shipped:
		return events.Received{Ref: o.Ref, Automatic: true}
	default:
		return events.Reviewed{Ref: o.Ref, Review: events.Review{Automatic: true}}
	}
}
