package sale

import (
	"fmt"
	"slices"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// The refusals of a purchase.
var (
	ErrNotStarted   = problem.Conflict("not_started", "The sale has not started.")
	ErrEnded        = problem.Conflict("ended", "The sale has ended.")
	ErrPaused       = problem.Conflict("paused", "The sale is paused.")
	errRegion       = problem.Conflict("region_not_served", "The sale does not serve this region.")
	ErrLimitReached = problem.Conflict("limit_reached", "This would take the user past the sale's limit.")
	ErrSoldOut      = problem.Conflict("sold_out", "There is not enough stock left.")
	ErrSoldOutToday = problem.Conflict("daily_stock_sold_out", "There is not enough of today's stock left.")
	ErrQueueFull    = problem.Conflict("queue_full", "There is not enough stock left, and the queue is full.")
)

// Cart is what a buyer asks for. With no items it means one unit of a one-item sale.
type Cart struct {
	UserID string
	Items  []events.Line
	Region string
	Wait   bool
}

// Mint makes a new id of a kind.
type Mint func(kind byte) id.ID

// Reserve decides a purchase by a buyer with these earlier reservations: all of
// the cart is Reserved, or it is Queued. The queue must have been served first.
func (s *Sale) Reserve(cart Cart, earlier []*Reservation, now clock.Time, mint Mint) (event.Fact, error) {
	lines, waits, err := s.admit(cart, earlier, now)
	if err != nil {
		return nil, err
	}
	ref := events.ReservationRef{ReservationID: mint('r'), SaleRef: s.ref(), UserID: cart.UserID}
	if waits {
		return events.Queued{ReservationRef: ref, Items: lines}, nil
	}
	return s.reserved(ref, lines, now, mint), nil
}

// Refusal is what Reserve would refuse a first-time buyer with, or nil.
func (s *Sale) Refusal(cart Cart, now clock.Time) error {
	_, _, err := s.admit(cart, nil, now)
	return err
}

func (s *Sale) reserved(ref events.ReservationRef, lines []events.Line, now clock.Time, mint Mint) events.Reserved {
	items := make([]ordering.Item, len(lines))
	for i, line := range lines {
		item := s.Item(line.SKU)
		items[i] = ordering.Item{SKU: item.SKU, Title: item.Title, Price: item.Price, Quantity: line.Quantity}
	}
	return events.Reserved{
		ReservationRef: ref,
		OrderID:        mint('s'), // ordering's own orders are 'o', so the two never collide
		Currency:       s.Currency, Items: items, Terms: s.Terms, DayEndsAt: s.endOfDay(now),
	}
}

func (s *Sale) admit(cart Cart, earlier []*Reservation, now clock.Time) (lines []events.Line, waits bool, err error) {
	if lines, err = s.linesOf(cart); err != nil {
		return nil, false, err
	}
	if err := s.checkOpen(cart.Region, now); err != nil {
		return nil, false, err
	}
	for _, line := range lines {
		if err := s.checkLimit(line, earlier); err != nil {
			return nil, false, err
		}
	}
	short := s.checkStock(lines, now)
	if short == nil || !cart.Wait {
		return lines, false, short
	}
	return lines, true, s.checkQueue(lines)
}

func (s *Sale) linesOf(cart Cart) ([]events.Line, error) {
	if len(cart.Items) == 0 {
		if len(s.Items) > 1 {
			return nil, problem.Invalid("body.items", "this sale has several items; say which")
		}
		return []events.Line{{SKU: s.Items[0].SKU, Quantity: 1}}, nil
	}
	for i, line := range cart.Items {
		if s.Item(line.SKU) == nil {
			return nil, problem.Invalid(fmt.Sprintf("body.items[%d].sku", i), "this sale has no such item")
		}
		if slices.ContainsFunc(cart.Items[:i], func(other events.Line) bool { return other.SKU == line.SKU }) {
			return nil, problem.Invalid(fmt.Sprintf("body.items[%d].sku", i), "the cart has this item twice")
		}
	}
	return cart.Items, nil
}

func (s *Sale) checkOpen(region string, now clock.Time) error {
	switch s.Status(now) {
	case Scheduled:
		return ErrNotStarted
	case Paused:
		return ErrPaused
	case Ended:
		return ErrEnded
	}
	switch {
	case len(s.Regions) == 0, slices.Contains(s.Regions, region):
		return nil
	case region == "":
		return problem.Invalid("body.region", "this sale serves only some regions; say which the buyer is in")
	}
	return errRegion
}

// checkLimit counts waiting units too, so a cart whose turn comes is always within the limit.
func (s *Sale) checkLimit(line events.Line, earlier []*Reservation) error {
	units := line.Quantity
	var order, waiting id.ID
	for _, r := range earlier {
		for _, had := range r.Items {
			switch {
			case had.SKU != line.SKU:
			case r.Status == Waiting:
				units, waiting = units+had.Quantity, r.ReservationID
			case r.Status == Held, r.Status == Sold:
				units, order = units+had.Quantity, r.OrderID
			}
		}
	}
	if units <= s.Item(line.SKU).PerUserLimit {
		return nil
	}
	refusal := ErrLimitReached
	if order != 0 {
		refusal = refusal.With("order_id", order.String())
	}
	if waiting != 0 {
		refusal = refusal.With("reservation_id", waiting.String())
	}
	return refusal
}

// checkStock says "sold out today" only when tomorrow could help.
func (s *Sale) checkStock(lines []events.Line, now clock.Time) (err error) {
	for _, line := range lines {
		if item := s.Item(line.SKU); line.Quantity > item.Available() {
			return ErrSoldOut
		} else if line.Quantity > item.OnOffer(s.NewDay(now)) {
			err = ErrSoldOutToday
		}
	}
	return err
}
