package sale

import (
	"slices"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
)

// Item is an offer and what has become of its stock.
type Item struct {
	events.Offer
	Held, Sold int64
	// Taken is what is held or sold from the share of the day that ends at the sale's DayEndsAt.
	Taken int64 `json:",omitzero"`
}

// Available is what is neither held nor sold.
func (i *Item) Available() int64 { return i.Stock - i.Held - i.Sold }

// OnOffer is as much of Available as the day's share allows.
func (i *Item) OnOffer(newDay bool) int64 {
	switch {
	case i.DailyStock == 0:
		return i.Available()
	case newDay:
		return min(i.Available(), i.DailyStock)
	}
	return min(i.Available(), i.DailyStock-i.Taken)
}

// Item returns the item with a SKU, or nil.
func (s *Sale) Item(sku string) *Item {
	if i := s.index(sku); i >= 0 {
		return &s.Items[i]
	}
	return nil
}

func (s *Sale) index(sku string) int {
	for i := range s.Items {
		if s.Items[i].SKU == sku {
			return i
		}
	}
	return -1
}

// NewDay reports whether nothing has been reserved yet on now's day. A day that
// ends more than two days ahead was counted by a wrong clock, and is not waited for.
func (s *Sale) NewDay(now clock.Time) bool {
	return now >= s.DayEndsAt || s.DayEndsAt.Sub(now) > 2*clock.Day
}

// endOfDay is zero in a sale that has no daily stock.
func (s *Sale) endOfDay(now clock.Time) clock.Time {
	if !s.NewDay(now) {
		return s.DayEndsAt
	}
	if s.TimeZone == "" || !slices.ContainsFunc(s.Items, func(i Item) bool { return i.DailyStock > 0 }) {
		return 0
	}
	zone, err := clock.Zone(s.TimeZone)
	if err != nil {
		panic(err) // it was loaded when the sale was made, and zones are compiled in
	}
	return clock.NextMidnight(now, zone)
}

func (s *Sale) hold(f *events.Reserved) {
	if f.DayEndsAt != s.DayEndsAt {
		s.DayEndsAt = f.DayEndsAt
		for i := range s.Items {
			s.Items[i].Taken = 0
		}
	}
	for _, line := range f.Items {
		item := s.Item(line.SKU)
		if item.Held += line.Quantity; item.DailyStock > 0 {
			item.Taken += line.Quantity
		}
	}
}

// giveBack returns units to the share that they came from, so those of an earlier day do not enlarge today's.
func (s *Sale) giveBack(line events.Line, dayEndsAt clock.Time) *Item {
	item := s.Item(line.SKU)
	if dayEndsAt == s.DayEndsAt {
		item.Taken = max(item.Taken-line.Quantity, 0)
	}
	return item
}
