package sale_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

const (
	midnight = clock.Time(20_000 * clock.Day)
	noon     = midnight - clock.Time(12*clock.Hour)
)

// story is a sale and everything that has happened to it.
type story struct {
	sale.Sale
	all     []*sale.Reservation
	waiters []*sale.Waiter
	now     clock.Time
	tick    int64
}

// given starts a sale with 3 of "a", 2 a user and 2 a day, and 1 of "b".
func given(facts ...event.Fact) *story {
	s := &story{now: noon}
	s.apply(events.SaleCreated{TimeZone: "UTC", QueueLimit: 50_000, Items: []events.Offer{
		{SKU: "a", Stock: 3, PerUserLimit: 2, DailyStock: 2}, {SKU: "b", Stock: 1, PerUserLimit: 9999},
	}})
	s.apply(facts...)
	return s
}

func (s *story) mint(kind byte) id.ID { s.tick++; return id.New(kind, s.tick) }

func (s *story) apply(facts ...event.Fact) {
	for _, fact := range facts {
		e := &event.Event{Fact: fact}
		s.Evolve(e)
		if f, ok := fact.(events.Queued); ok {
			s.waiters = append(s.waiters, &sale.Waiter{Queued: f})
		}
		for _, r := range s.all {
			if r.ReservationID.String() == fact.Stream() {
				r.Evolve(e)
			}
		}
	}
}

func (s *story) buy(cart sale.Cart) error {
	earlier := slices.DeleteFunc(slices.Clone(s.all), func(r *sale.Reservation) bool { return r.UserID != cart.UserID })
	fact, err := s.Reserve(cart, earlier, s.now, s.mint)
	if err == nil {
		s.all = append(s.all, &sale.Reservation{ReservationRef: events.ReservationRef{ReservationID: id.Parse(fact.Stream())}})
		s.apply(fact)
	}
	return err
}

func cart(user string, a, b int64) sale.Cart {
	lines := []events.Line{{SKU: "a", Quantity: a}, {SKU: "b", Quantity: b}}
	return sale.Cart{UserID: user, Items: slices.DeleteFunc(lines, func(l events.Line) bool { return l.Quantity == 0 })}
}

func waiting(c sale.Cart) sale.Cart { c.Wait = true; return c }

func TestPurchase(t *testing.T) {
	edited := func(d events.Details) []event.Fact { return []event.Fact{events.SaleEdited{Details: d}} }
	for name, c := range map[string]struct {
		given  []event.Fact
		bought []sale.Cart
		when   sale.Cart
		then   error
	}{
		"all of a cart":           {when: cart("ann", 2, 1)},
		"or nothing":              {when: cart("ann", 1, 2), then: sale.ErrSoldOut},
		"at the opening":          {given: edited(events.Details{StartsAt: noon}), when: cart("ann", 1, 0)},
		"just before it":          {given: edited(events.Details{StartsAt: noon + 1}), when: cart("ann", 1, 0), then: sale.ErrNotStarted},
		"at the end":              {given: edited(events.Details{EndsAt: noon}), when: cart("ann", 1, 0), then: sale.ErrEnded},
		"paused, then ended":      {given: []event.Fact{events.SalePaused{}, events.SaleEnded{}}, when: cart("ann", 1, 0), then: sale.ErrEnded},
		"limit before stock":      {bought: []sale.Cart{cart("ann", 2, 1)}, when: cart("ann", 1, 1), then: sale.ErrLimitReached},
		"waiting counts":          {bought: []sale.Cart{waiting(cart("ann", 2, 5))}, when: cart("ann", 1, 0), then: sale.ErrLimitReached},
		"the day's share":         {bought: []sale.Cart{cart("bob", 2, 0)}, when: cart("ann", 1, 0), then: sale.ErrSoldOutToday},
		"tomorrow would not help": {bought: []sale.Cart{cart("bob", 2, 1)}, when: cart("ann", 1, 1), then: sale.ErrSoldOut},
	} {
		t.Run(name, func(t *testing.T) {
			s := given(c.given...)
			for _, cart := range c.bought {
				require.NoError(t, s.buy(cart))
			}
			require.ErrorIs(t, s.buy(c.when), c.then)
		})
	}
}

func TestReleasedUnitsReturnToTheirOwnDay(t *testing.T) {
	s := given(events.StockChanged{SKU: "a", Delta: 9})
	require.NoError(t, s.buy(cart("ann", 2, 0)))
	s.apply(s.all[0].Release()...)
	require.NoError(t, s.buy(cart("ann", 2, 0)))

	s.now = midnight
	require.NoError(t, s.buy(cart("bob", 2, 0)))
	s.apply(s.all[1].Release()...)
	require.ErrorIs(t, s.buy(cart("cat", 1, 0)), sale.ErrSoldOutToday)
}

func TestAClockThatRanAheadDoesNotFreezeDailyStock(t *testing.T) {
	s := given()
	s.now = noon.Add(365 * clock.Day)
	require.NoError(t, s.buy(cart("ann", 2, 0)))
	s.now = noon
	require.NoError(t, s.buy(cart("bob", 1, 0)))
}

func TestNextReadsOnlyCartsThatCouldFit(t *testing.T) {
	s := given(events.StockChanged{SKU: "b", Delta: -1})
	for _, units := range []int64{9, 2, 1} {
		for i := range 100 {
			require.NoError(t, s.buy(waiting(cart(fmt.Sprint(units, "-", i), 0, units))))
		}
	}
	s.apply(events.StockChanged{SKU: "b", Delta: 3})

	read := 0
	var served []string
	for _, w := range s.Next(s.now, func(lane string, n int) []*sale.Waiter {
		read += n
		return slices.DeleteFunc(slices.Clone(s.waiters), func(w *sale.Waiter) bool { return w.Lane() != lane })[:n]
	}) {
		served = append(served, w.UserID)
	}
	require.Equal(t, []string{"2-0", "1-0"}, served)
	require.Equal(t, 4, read)
}

func TestDifferentCartsAreBounded(t *testing.T) {
	s := given()
	for units := range int64(2000) {
		s.apply(events.Queued{Items: cart("", 0, 2+units).Items})
	}
	require.ErrorIs(t, s.buy(waiting(cart("ann", 0, 9999))), sale.ErrQueueFull)
	require.NoError(t, s.buy(waiting(cart("ann", 0, 2))))
}
