// Package sale holds the rules of a flash sale. It does no I/O and reads no clock.
package sale

import (
	"slices"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
)

// Sale is a sale and its books.
type Sale struct {
	ID string
	// Position is that of its first event, by which sales are listed.
	Position int64
	Title    string
	Currency string
	Items    []Item
	Terms    ordering.Terms
}

// Item is an offer and what has become of its stock.
type Item struct {
	events.Offer
	Held, Sold int64
}

// Available is what can still be reserved.
func (i *Item) Available() int64 { return i.Stock - i.Held - i.Sold }

// Item returns the item with a SKU, or nil.
func (s *Sale) Item(sku string) *Item {
	for i := range s.Items {
		if s.Items[i].SKU == sku {
			return &s.Items[i]
		}
	}
	return nil
}

// Clone returns a copy that Evolve can change without changing s.
func (s *Sale) Clone() *Sale {
	clone := *s
	clone.Items = slices.Clone(s.Items)
	return &clone
}

// Evolve applies an event of this sale.
func (s *Sale) Evolve(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.SaleCreated:
		*s = Sale{ID: f.SaleID, Position: e.Position, Title: f.Title, Currency: f.Currency, Terms: f.Terms}
		for _, offer := range f.Items {
			s.Items = append(s.Items, Item{Offer: offer})
		}
	case events.Reserved:
		for _, line := range f.Items {
			s.Item(line.SKU).Held += line.Quantity
		}
	case events.Sold:
		for _, line := range f.Items {
			item := s.Item(line.SKU)
			item.Held, item.Sold = item.Held-line.Quantity, item.Sold+line.Quantity
		}
	case events.Released:
		for _, line := range f.Items {
			s.Item(line.SKU).Held -= line.Quantity
		}
	}
}
