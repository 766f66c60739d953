package events

// Refunded says that some or all of the order's own payment was given back.
type Refunded struct {
	Ref
	RefundID  string `json:"refund_id"`
	PaymentID string `json:"payment_id,omitempty"`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
	Full      bool   `json:"full" doc:"Nothing of the payment is left, and the order is now refunded."`
	Restock   bool   `json:"restock" doc:"The units go back to their sale. Only ever true with the full refund."`
	// Credit is for the shop to give back, and is named only with the full refund.
	Credit
}

// Why money was not taken as payment.
const (
	Late          = "late"
	AlreadyPaid   = "already_paid"
	WrongCurrency = "wrong_currency"
	WrongAmount   = "wrong_amount"
)

// RefundDue says that stray money has arrived: the order did not take it, so the shop owes it back.
type RefundDue struct {
	Ref
	PaymentID string `json:"payment_id"`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
	Reason    string `json:"reason" enum:"late,already_paid,wrong_currency,wrong_amount"`
}

// RefundSettled says that some or all of a stray payment was given back. The order stays as it is.
type RefundSettled struct {
	Ref
	RefundID  string `json:"refund_id"`
	PaymentID string `json:"payment_id"`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
	Full      bool   `json:"full" doc:"Nothing of this payment is owed any more."`
}
