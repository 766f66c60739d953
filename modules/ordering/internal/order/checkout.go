package order

import (
	"bytes"

	"github.com/goccy/go-json/jsontext"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/money"
	"github.com/shopbell/shopbell/platform/problem"
)

var errLocked = problem.Conflict("checkout_locked", "Payment has begun, so the amounts can no longer change.")

// Change is the part of a checkout that a request gives. What is nil stays as it is.
type Change struct {
	Address, Invoice     *jsontext.Value
	Voucher              *events.Voucher
	Prepaid, ShippingFee *int64
	Lock                 bool
}

func (c Change) applyTo(to events.Checkout) events.Checkout {
	set(&to.Address, c.Address)
	set(&to.Invoice, c.Invoice)
	set(&to.Voucher, c.Voucher)
	set(&to.Prepaid, c.Prepaid)
	set(&to.ShippingFee, c.ShippingFee)
	to.Locked = to.Locked || c.Lock
	return to
}

func set[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func same(a, b events.Checkout) bool {
	return a.Charges == b.Charges && a.Locked == b.Locked && bytes.Equal(a.Address, b.Address) && bytes.Equal(a.Invoice, b.Invoice)
}

// CheckOut changes the checkout, and pays the order if that leaves nothing due.
func CheckOut(change Change) Rule {
	return func(o *Order) ([]event.Fact, error) {
		next := change.applyTo(o.Checkout)
		recharged := next.Charges != o.Checkout.Charges
		switch {
		case o.Status == Closed || o.Status == Refunded:
			return nil, o.refusal("it has no checkout any more")
		case same(next, o.Checkout):
			return nil, nil
		case o.Status != Unpaid && o.Status != Paid:
			return nil, o.refusal("its checkout can no longer change")
		case recharged && o.Status == Paid:
			return nil, o.refusal("its amounts can no longer change")
		case recharged && o.Checkout.Locked:
			return nil, errLocked
		}
		if err := checkCharges(o.Total(), next.Charges); err != nil {
			return nil, err
		}
		changed := events.CheckedOut{Ref: o.Ref, Checkout: next, AmountDue: next.Due(o.Total())}
		if o.Status == Unpaid && changed.AmountDue == 0 {
			return facts(changed, events.Paid{Ref: o.Ref, Currency: o.Currency}), nil
		}
		return facts(changed), nil
	}
}

func checkCharges(total int64, c events.Charges) error {
	price, ok := money.Add(total, c.ShippingFee)
	switch {
	case !ok:
		return problem.Invalid("body.shipping_fee", "the order would cost more than %d", money.Max)
	case c.Voucher.Amount > price:
		return problem.Invalid("body.voucher.amount", "%d is more than the %d that items and shipping cost", c.Voucher.Amount, price)
	case c.Prepaid > price-c.Voucher.Amount:
		return problem.Invalid("body.prepaid", "%d is more than the %d that is left to pay", c.Prepaid, price-c.Voucher.Amount)
	}
	return nil
}
