package ordering

import (
	"context"

	"github.com/goccy/go-json/jsontext"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var checkoutDoc = orderDoc("Changes the fields that are given, and pays the order if nothing is left due. " +
	"Amounts answer 409 `checkout_locked` once locked and `order_paid` once paid; " +
	"from shipping on, or once closed or refunded, any change answers 409 `order_STATUS`.")

// CheckoutRequest is a checkout's body, and is embedded in that of a new order.
type CheckoutRequest struct {
	Address     *details    `json:"address,omitzero"`
	Invoice     *details    `json:"invoice,omitzero"`
	Voucher     *newVoucher `json:"voucher,omitzero"`
	Prepaid     *int64      `json:"prepaid,omitzero" minimum:"0" maximum:"9007199254740991" doc:"Taken from the buyer's balance with the shop."`
	ShippingFee *int64      `json:"shipping_fee,omitzero" minimum:"0" maximum:"9007199254740991"`
	Lock        bool        `json:"lock,omitzero" doc:"True makes the amounts final, for good. Send it as payment begins."`
}

type newVoucher struct {
	Code   *web.Name `json:"code,omitempty"`
	Amount int64     `json:"amount" minimum:"0" maximum:"9007199254740991" doc:"0 with no code removes the voucher."`
}

func (r *CheckoutRequest) change() (order.Change, error) {
	change := order.Change{
		Address: (*jsontext.Value)(r.Address), Invoice: (*jsontext.Value)(r.Invoice),
		Prepaid: r.Prepaid, ShippingFee: r.ShippingFee, Lock: r.Lock,
	}
	if v := r.Voucher; v != nil {
		if v.Code == nil && v.Amount > 0 {
			return change, problem.Invalid("body.voucher.code", "expected the code, by which the voucher can be given back")
		}
		change.Voucher = &events.Voucher{Code: v.Code.OrEmpty(), Amount: v.Amount}
	}
	return change, nil
}

func (m *module) checkOut(ctx context.Context, in *struct {
	OrderPath
	Body CheckoutRequest
},
) (view, error) {
	change, err := in.Body.change()
	if err != nil {
		return view{}, err
	}
	return m.change(ctx, in.id(), order.CheckOut(change))
}
