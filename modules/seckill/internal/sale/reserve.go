package sale

import (
	"fmt"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// The refusals of a purchase.
var (
	ErrSoldOut      = problem.Conflict("sold_out", "There is not enough stock left.")
	ErrLimitReached = problem.Conflict("limit_reached", "This would take the user past the sale's limit.")
)

// Cart is what a buyer asks for. With no items it means one unit of a one-item sale.
type Cart struct {
	UserID string
	Items  []events.Line
}

// Admit decides whether a cart can be had, all of it, by a buyer with these
// earlier reservations. It returns the lines of the order.
func (s *Sale) Admit(cart Cart, earlier []*Reservation) ([]ordering.Item, error) {
	lines := cart.Items
	if len(lines) == 0 {
		if len(s.Items) > 1 {
			return nil, problem.Invalid("body.items", "this sale has several items; say which")
		}
		lines = []events.Line{{SKU: s.Items[0].SKU, Quantity: 1}}
	}
	for i, line := range lines {
		if s.Item(line.SKU) == nil {
			return nil, problem.Invalid(fmt.Sprintf("body.items[%d].sku", i), "this sale has no such item")
		}
		for _, other := range lines[:i] {
			if other.SKU == line.SKU {
				return nil, problem.Invalid(fmt.Sprintf("body.items[%d].sku", i), "the cart has this item twice")
			}
		}
	}
	for _, line := range lines {
		if err := s.checkLimit(line, earlier); err != nil {
			return nil, err
		}
	}
	var items []ordering.Item
	for _, line := range lines {
		item := s.Item(line.SKU)
		if line.Quantity > item.Available() {
			return nil, ErrSoldOut
		}
		items = append(items, ordering.Item{SKU: item.SKU, Title: item.Title, Price: item.Price, Quantity: line.Quantity})
	}
	return items, nil
}

func (s *Sale) checkLimit(line events.Line, earlier []*Reservation) error {
	units, latest := line.Quantity, id.ID(0)
	for _, r := range earlier {
		for _, had := range r.Items {
			if had.SKU == line.SKU && r.Status != Released {
				units, latest = units+had.Quantity, r.OrderID
			}
		}
	}
	switch {
	case units <= s.Item(line.SKU).PerUserLimit:
		return nil
	case latest == 0:
		return ErrLimitReached
	}
	return ErrLimitReached.With("order_id", latest.String())
}

// Reserve holds stock for a cart that Admit allows.
func (s *Sale) Reserve(cart Cart, earlier []*Reservation, mint func(kind byte) id.ID) (events.Reserved, error) {
	items, err := s.Admit(cart, earlier)
	if err != nil {
		return events.Reserved{}, err
	}
	return events.Reserved{
		ReservationRef: events.ReservationRef{ReservationID: mint('r'), SaleRef: events.SaleRef{SaleID: s.ID}, UserID: cart.UserID},
		OrderID:        mint('s'), // ordering's own orders are 'o', so the two never collide
		Currency:       s.Currency, Items: items, Terms: s.Terms,
	}, nil
}
