package ordering

import (
	"slices"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
)

// view is an order as the API shows it.
type view struct {
	ID            id.ID  `json:"id"`
	UserID        string `json:"user_id"`
	SaleID        string `json:"sale_id,omitempty"`
	ReservationID id.ID  `json:"reservation_id,omitzero"`
	CorrelationID id.ID  `json:"correlation_id" doc:"Shared by all of the order's events, in every module."`
	Status        string `json:"status" enum:"unpaid,paid,shipped,received,completed,closed,refunded"`
	CloseReason   string `json:"close_reason,omitempty" enum:"expired,cancelled"`
	CloseNote     string `json:"close_note,omitempty" doc:"The reason that was given for cancelling."`

	Items       []events.Item  `json:"items"`
	Currency    string         `json:"currency"`
	Total       int64          `json:"total" doc:"Of the items."`
	ShippingFee int64          `json:"shipping_fee"`
	Voucher     events.Voucher `json:"voucher,omitzero"`
	Prepaid     int64          `json:"prepaid"`
	AmountDue   int64          `json:"amount_due" doc:"Total + shipping − voucher − prepaid. Paying does not change it."`
	Locked      bool           `json:"locked" doc:"The amounts are final."`
	Address     details        `json:"address,omitzero"`
	Invoice     details        `json:"invoice,omitzero"`

	Payments  []order.Payment `json:"payments"`
	Refunds   []order.Refund  `json:"refunds"`
	RefundDue bool            `json:"refund_due" doc:"Stray money has yet to be given back."`
	order.Parcel
	Review events.Review `json:"review,omitzero"`

	PlacedAt   clock.Time `json:"placed_at"`
	PayBy      clock.Time `json:"pay_by"`
	DueAt      clock.Time `json:"due_at,omitzero" doc:"When it will close, count as received or be reviewed, unless someone acts first."`
	PaidAt     clock.Time `json:"paid_at,omitzero"`
	ShippedAt  clock.Time `json:"shipped_at,omitzero"`
	ReceivedAt clock.Time `json:"received_at,omitzero"`
	EndedAt    clock.Time `json:"ended_at,omitzero" doc:"When it became completed, closed or refunded."`
}

func viewOf(o *order.Order) view {
	c := &o.Checkout
	return view{
		ID: o.OrderID, UserID: o.UserID, SaleID: o.SaleID, ReservationID: o.ReservationID, CorrelationID: o.Story,
		Status: o.Status, CloseReason: o.CloseReason, CloseNote: o.CloseNote,
		Items: o.Items, Currency: o.Currency, Total: o.Total(), AmountDue: o.AmountDue(),
		ShippingFee: c.ShippingFee, Voucher: c.Voucher, Prepaid: c.Prepaid, Locked: c.Locked || o.Status != order.Unpaid,
		Address: details(c.Address), Invoice: details(c.Invoice),
		// Of the slices, these two alone are ever changed in place.
		Payments: slices.Clone(o.Payments), Refunds: slices.Clone(o.Refunds), RefundDue: o.Owes(),
		Parcel: o.Parcel, Review: o.Review,
		PlacedAt: o.PlacedAt, PayBy: o.PlacedAt.Add(o.PayWithin), DueAt: o.DueAt,
		PaidAt: o.PaidAt, ShippedAt: o.ShippedAt, ReceivedAt: o.ReceivedAt, EndedAt: o.EndedAt,
	}
}
