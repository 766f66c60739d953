package sale

import (
	"cmp"
	"slices"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
)

// Waiter is a cart in a queue. Reservation ids give the queue's order.
type Waiter struct {
	events.Queued
	// Story is the correlation that its order will continue.
	Story id.ID
}

// Lane is the same for identical carts of one sale.
func (w *Waiter) Lane() string { return laneName(w.SaleID, w.Items) }

// TurnAway decides what the sale's end does to a cart.
func (w *Waiter) TurnAway() events.Left {
	return events.Left{ReservationRef: w.ReservationRef, Items: w.Items, Reason: events.SaleOver}
}

func (s *Sale) checkQueue(lines []events.Line) error {
	for _, line := range lines {
		if share := s.Item(line.SKU).DailyStock; share > 0 && line.Quantity > share {
			return ErrSoldOutToday // on any day, so there is nothing to wait for
		}
	}
	if !s.Queue.hasRoom(s.needs(lines)) {
		return ErrQueueFull
	}
	return nil
}

// Next chooses the carts that the stock now serves: oldest first, passing over
// any that does not fit. Front gives the oldest n carts of a lane.
func (s *Sale) Next(now clock.Time, front func(lane string, n int) []*Waiter) (served []*Waiter) {
	if s.Status(now) != Open {
		return nil
	}
	newDay := s.NewDay(now)
	var candidates []*Waiter
	for _, l := range s.Queue.Lanes {
		if n := s.fitting(l, newDay); n > 0 {
			candidates = append(candidates, front(s.laneName(l), n)...)
		}
	}
	slices.SortFunc(candidates, func(a, b *Waiter) int { return cmp.Compare(a.ReservationID, b.ReservationID) })
	given := map[string]int64{}
	tooMany := func(l events.Line) bool { return given[l.SKU]+l.Quantity > s.Item(l.SKU).OnOffer(newDay) }
	for _, w := range candidates {
		if !slices.ContainsFunc(w.Items, tooMany) {
			for _, line := range w.Items {
				given[line.SKU] += line.Quantity
			}
			served = append(served, w)
		}
	}
	return served
}

// Serve holds stock for a cart that Next chose.
func (s *Sale) Serve(w *Waiter, now clock.Time, mint Mint) events.Reserved {
	held := s.reserved(w.ReservationRef, w.Items, now, mint)
	held.FromQueue = true
	return held
}

// QueueDueAt is when time alone moves the queue, or zero: at the opening, at
// midnight, or at the end.
func (s *Sale) QueueDueAt() clock.Time {
	anyFits := func(newDay bool) bool {
		return slices.ContainsFunc(s.Queue.Lanes, func(l lane) bool { return s.fitting(l, newDay) > 0 })
	}
	switch {
	case s.Queue.Length == 0:
		return 0
	case s.Paused:
	case anyFits(false):
		return clock.Earliest(s.StartsAt, s.EndsAt)
	case anyFits(true):
		return clock.Earliest(max(s.StartsAt, s.DayEndsAt), s.EndsAt)
	}
	return s.EndsAt
}
