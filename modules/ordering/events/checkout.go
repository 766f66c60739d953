package events

import "github.com/goccy/go-json/jsontext"

// Checkout is where an order goes, and what is added to or taken off its price.
type Checkout struct {
	Address jsontext.Value `json:"address,omitzero" doc:"A string or an object, as the shop sent it."`
	Invoice jsontext.Value `json:"invoice,omitzero" doc:"A string or an object, as the shop sent it."`
	Charges
	Locked bool `json:"locked,omitzero" doc:"Payment has begun, so the amounts are final."`
}

// Charges are the amounts of a checkout.
type Charges struct {
	ShippingFee int64 `json:"shipping_fee,omitzero"`
	Credit
}

// Credit is the part of a price that is not paid through a payment provider.
type Credit struct {
	Voucher Voucher `json:"voucher,omitzero"`
	Prepaid int64   `json:"prepaid,omitzero" doc:"From the buyer's balance with the shop."`
}

// Voucher is a discount that the shop has granted.
type Voucher struct {
	Code   string `json:"code"`
	Amount int64  `json:"amount"`
}

// Due is what is to be paid for items that cost total. A nil Checkout changes nothing.
func (c *Checkout) Due(total int64) int64 {
	if c == nil {
		return total
	}
	return total + c.ShippingFee - c.Voucher.Amount - c.Prepaid
}
