package sale

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/money"
	"github.com/shopbell/shopbell/platform/problem"
)

const maxStock = 1_000_000_000

// CheckNew refuses a sale that contradicts itself.
func CheckNew(f *events.SaleCreated) error {
	seen, largest := map[string]bool{}, int64(0)
	for i, offer := range f.Items {
		if seen[offer.SKU] {
			return problem.Invalid(fmt.Sprintf("body.items[%d].sku", i), "the sale has this item twice")
		}
		seen[offer.SKU] = true
		line, ok := money.Multiply(offer.Price, offer.PerUserLimit)
		if ok {
			largest, ok = money.Add(largest, line)
		}
		if !ok {
			return problem.Invalid(fmt.Sprintf("body.items[%d].price", i), "the largest cart would cost more than %d", money.Max)
		}
		if offer.DailyStock > 0 && f.TimeZone == "" {
			return problem.Invalid("body.time_zone", "daily_stock needs a time zone, to know when a day ends")
		}
	}
	if f.TimeZone != "" {
		if _, err := clock.Zone(f.TimeZone); err != nil {
			return problem.Invalid("body.time_zone", "%v", err)
		}
	}
	return cmp.Or(checkTimes(f.Details), money.CheckCurrency("body.currency", f.Currency))
}

func checkTimes(d events.Details) error {
	if d.EndsAt != 0 && d.EndsAt <= d.StartsAt {
		return problem.Invalid("body.ends_at", "%s is not after starts_at, %s", d.EndsAt, d.StartsAt)
	}
	return nil
}

// Edit decides a change of details. A later EndsAt reopens a sale that had run out of time.
func (s *Sale) Edit(to events.Details, now clock.Time) ([]event.Fact, error) {
	if s.Stopped {
		return nil, ErrEnded
	}
	same := to.Title == s.Title && to.StartsAt == s.StartsAt && to.EndsAt == s.EndsAt && slices.Equal(to.Regions, s.Regions)
	if err := checkTimes(to); err != nil || same {
		return nil, err
	}
	again := s.Reminders.Pending < s.Reminders.Set && to.StartsAt.Sub(now) > remindBefore
	return []event.Fact{events.SaleEdited{SaleRef: s.ref(), Details: to, RemindAgain: again}}, nil
}

// ChangeStock decides a top-up, or with a negative delta, a withdrawal.
func (s *Sale) ChangeStock(sku string, delta int64) ([]event.Fact, error) {
	switch item := s.Item(sku); {
	case item == nil:
		return nil, problem.Invalid("body.sku", "this sale has no such item")
	case item.Stock+delta > maxStock:
		return nil, problem.Invalid("body.delta", "the stock would be more than %d", maxStock)
	case item.Available()+delta < 0:
		return nil, problem.Conflict("stock_in_use", "Only %d of the item's units are neither held nor sold.", item.Available())
	case delta == 0:
		return nil, nil
	}
	return []event.Fact{events.StockChanged{SaleRef: s.ref(), SKU: sku, Delta: delta}}, nil
}

// Pause decides a pause.
func (s *Sale) Pause(now clock.Time) ([]event.Fact, error) {
	return s.switchTo(true, events.SalePaused{SaleRef: s.ref()}, now)
}

// Resume decides the end of a pause.
func (s *Sale) Resume(now clock.Time) ([]event.Fact, error) {
	return s.switchTo(false, events.SaleResumed{SaleRef: s.ref()}, now)
}

func (s *Sale) switchTo(paused bool, fact event.Fact, now clock.Time) ([]event.Fact, error) {
	switch {
	case s.Status(now) == Ended:
		return nil, ErrEnded
	case s.Paused == paused:
		return nil, nil
	}
	return []event.Fact{fact}, nil
}

// End decides the end of the sale, for good.
func (s *Sale) End(clock.Time) ([]event.Fact, error) {
	if s.Stopped {
		return nil, nil
	}
	return []event.Fact{events.SaleEnded{SaleRef: s.ref()}}, nil
}
