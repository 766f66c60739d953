package events

import (
	"cmp"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/problem"
)

// Terms are an order's deadlines. They travel with it, so that changed defaults
// never change an order that exists.
type Terms struct {
	PayWithin     clock.Duration `json:"pay_within"`
	PayGrace      clock.Duration `json:"pay_grace"`
	ReceiveWithin clock.Duration `json:"receive_within"`
	ReviewAfter   clock.Duration `json:"review_after"`
}

// TermsRequest is Terms as a request gives them, for a sale or for an order.
type TermsRequest struct {
	PayWithin     *clock.Duration `json:"pay_within,omitempty" doc:"From when the order is placed; 1h by default."`
	PayGrace      *clock.Duration `json:"pay_grace,omitempty" doc:"More time before it closes, for callbacks on their way; 30s by default."`
	ReceiveWithin *clock.Duration `json:"receive_within,omitempty" doc:"From shipping until receipt is assumed; 15d by default."`
	ReviewAfter   *clock.Duration `json:"review_after,omitempty" doc:"From receipt until the automatic review; 7d by default."`
}

// Terms fills in the defaults.
func (r TermsRequest) Terms() (Terms, error) {
	or := func(given *clock.Duration, otherwise clock.Duration) clock.Duration {
		return *cmp.Or(given, &otherwise)
	}
	terms := Terms{or(r.PayWithin, clock.Hour), or(r.PayGrace, 30*clock.Second), or(r.ReceiveWithin, 15*clock.Day), or(r.ReviewAfter, 7*clock.Day)}
	if terms.PayWithin == 0 {
		return terms, problem.Invalid("body.pay_within", "expected more than zero")
	}
	return terms, nil
}
