package order_test

import (
	"strconv"
	"testing"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

type facts = []event.Fact

const (
	start   = clock.Time(1_900_000_000_123_456)
	closing = clock.Hour + 30*clock.Second
)

var (
	ref    = events.Ref{OrderID: id.New('s', 1), UserID: "ann", SaleID: "spring", ReservationID: id.New('r', 1)}
	placed = events.Placed{
		Ref: ref, Currency: "USD", Items: []events.Item{{SKU: "kettle", Title: "Kettle", Price: 500, Quantity: 2}}, Total: 1000,
		PayBy: start.Add(clock.Hour), Terms: events.Terms{PayWithin: clock.Hour, PayGrace: 30 * clock.Second, ReceiveWithin: 15 * clock.Day, ReviewAfter: 7 * clock.Day},
	}
	credit   = events.Credit{Voucher: events.Voucher{Code: "V", Amount: 400}, Prepaid: 600}
	covered  = events.CheckedOut{Ref: ref, Checkout: events.Checkout{Charges: events.Charges{Credit: credit}}}
	locked   = events.CheckedOut{Ref: ref, Checkout: events.Checkout{Locked: true}, AmountDue: 1000}
	paid     = events.Paid{Ref: ref, PaymentID: "p", Amount: 1000, Currency: "USD"}
	paidFree = events.Paid{Ref: ref, Currency: "USD"}
	expired  = events.Closed{Ref: ref, Reason: events.Expired, Currency: "USD"}
	parcel   = order.Parcel{Carrier: "DHL", TrackingNumber: "1"}
	shipped  = events.Shipped{Ref: ref, Carrier: "DHL", TrackingNumber: "1"}
	received = events.Received{Ref: ref}
	reviewed = events.Reviewed{Ref: ref, Review: events.Review{Rating: 5}}
	refunded = refund("all", 1000, true)
)

func stray(paymentID string, amount int64, currency, reason string) events.RefundDue {
	return events.RefundDue{Ref: ref, PaymentID: paymentID, Amount: amount, Currency: currency, Reason: reason}
}

func refund(refundID string, amount int64, full bool) events.Refunded {
	return events.Refunded{Ref: ref, RefundID: refundID, PaymentID: "p", Amount: amount, Currency: "USD", Full: full, Restock: full}
}

// cases each place an order, and give it more events, at the start.
type cases map[string]struct {
	given   facts
	after   clock.Duration
	when    order.Rule
	then    facts
	refused string
}

func (all cases) run(t *testing.T) {
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			o := order.New(placed, id.New('c', 1), start)
			for _, fact := range c.given {
				o.Evolve(fact, start)
			}
			before := stored(t, o)
			got, err := o.Decide(start.Add(c.after), c.when)
			if c.refused == "" {
				require.NoError(t, err)
			} else {
				require.Error(t, err)
				require.Equal(t, c.refused, problem.Of(err).Code)
			}
			require.Equal(t, c.then, got)
			require.Equal(t, before, stored(t, o), "deciding changes nothing")
		})
	}
}

func stored(t *testing.T, o *order.Order) string {
	data, err := json.Marshal(o)
	require.NoError(t, err)
	return string(data)
}

func TestAFreshOrderIsSmall(t *testing.T) {
	require.Less(t, len(stored(t, order.New(placed, id.New('c', 1), start))), 400)
}

func TestPaying(t *testing.T) {
	pay := order.Pay("p", 1000, "USD")
	late := stray("p", 1000, "USD", events.Late)
	var flood facts
	for n := range order.MaxEntries {
		flood = append(flood, stray(strconv.Itoa(n), 1, "USD", events.WrongAmount))
	}
	cases{
		"in the last moment of grace":     {after: closing - 1, when: pay, then: facts{paid}},
		"at the deadline, before a timer": {after: closing, when: pay, then: facts{expired, late}},
		"once closed":                     {given: facts{expired}, when: pay, then: facts{late}},
		"repeated":                        {given: facts{paid}, after: 2 * closing, when: pay},
		"repeated though stray":           {given: facts{stray("p", 1, "USD", events.WrongAmount)}, when: pay},
		"too much":                        {when: order.Pay("p", 1001, "USD"), then: facts{stray("p", 1001, "USD", events.WrongAmount)}},
		"in another currency":             {when: order.Pay("p", 1000, "JPY"), then: facts{stray("p", 1000, "JPY", events.WrongCurrency)}},
		"again after a refund":            {given: facts{paid, refunded}, when: order.Pay("q", 1000, "USD"), then: facts{stray("q", 1000, "USD", events.AlreadyPaid)}},
		"stray beyond the limit":          {given: flood, when: order.Pay("p", 1, "USD"), refused: "too_many_payments"},
		"rightly beyond the limit":        {given: flood, when: pay, then: facts{paid}},
	}.run(t)
}

func TestCheckingOutAndCancelling(t *testing.T) {
	cover := order.CheckOut(order.Change{Voucher: &credit.Voucher, Prepaid: &credit.Prepaid})
	address := jsontext.Value(`"1 Main St"`)
	move := order.CheckOut(order.Change{Address: &address})
	moved := events.CheckedOut{Ref: ref, Checkout: events.Checkout{Address: address, Locked: true}, AmountDue: 1000}
	cases{
		"to nothing due":          {when: cover, then: facts{covered, paidFree}},
		"repeated once paid":      {given: facts{covered, paidFree}, when: cover},
		"to below nothing":        {when: order.CheckOut(order.Change{Voucher: &credit.Voucher, Prepaid: new(int64(601))}), refused: "invalid_input"},
		"at the deadline":         {after: closing, when: cover, refused: "order_closed"},
		"amounts once locked":     {given: facts{locked}, when: cover, refused: "checkout_locked"},
		"amounts once paid":       {given: facts{paid}, when: cover, refused: "order_paid"},
		"address once paid":       {given: facts{locked, paid}, when: move, then: facts{moved}},
		"address once shipped":    {given: facts{paid, shipped}, when: move, refused: "order_shipped"},
		"cancel once locked":      {given: facts{locked}, when: order.Cancel("no"), then: facts{events.Closed{Ref: ref, Reason: events.Cancelled, Note: "no", Currency: "USD"}}},
		"cancel at the deadline":  {after: closing, when: order.Cancel("no"), then: facts{expired}},
		"cancel once it has gone": {given: facts{paid, shipped}, when: order.Cancel(""), refused: "order_shipped"},
	}.run(t)
}

func TestRefunding(t *testing.T) {
	rest := order.GiveBack("r", "p", nil, true)
	unnamed := order.GiveBack("r", "", nil, false)
	double := stray("q", 7, "JPY", events.AlreadyPaid)
	cases{
		"a part does not restock":    {given: facts{paid}, when: order.GiveBack("r", "p", new(int64(333)), true), then: facts{refund("r", 333, false)}},
		"the rest does":              {given: facts{paid, refund("part", 333, false)}, when: rest, then: facts{refund("r", 667, true)}},
		"once completed":             {given: facts{paid, shipped, received, reviewed}, when: rest, then: facts{refund("r", 1000, true)}},
		"repeated":                   {given: facts{paid, refund("r", 1000, true)}, when: rest},
		"with nothing left":          {given: facts{paid, refunded}, when: rest, refused: "refund_exceeds_payment"},
		"nothing":                    {given: facts{paid}, when: order.GiveBack("r", "p", new(int64(0)), false), refused: "invalid_input"},
		"an unknown payment":         {when: rest, refused: "payment_not_found"},
		"without naming the payment": {given: facts{paid}, when: unnamed, refused: "invalid_input"},
		"an id of another payment":   {given: facts{paid, double, refund("r", 1, false)}, when: order.GiveBack("r", "q", nil, false), refused: "refund_id_reused"},
		"money that never came":      {given: facts{covered, paidFree}, when: order.GiveBack("r", "", new(int64(1)), false), refused: "refund_exceeds_payment"},
		"credit alone": {
			given: facts{covered, paidFree, double}, when: unnamed,
			then: facts{events.Refunded{Ref: ref, RefundID: "r", Currency: "USD", Full: true, Credit: credit}},
		},
		"stray money": {
			given: facts{paid, double}, when: order.GiveBack("r", "q", nil, true),
			then: facts{events.RefundSettled{Ref: ref, RefundID: "r", PaymentID: "q", Amount: 7, Currency: "JPY", Full: true}},
		},
	}.run(t)
}

func TestFulfilling(t *testing.T) {
	other := order.Parcel{Carrier: "UPS", TrackingNumber: "2"}
	cases{
		"ship":                   {given: facts{paid}, when: order.Ship(parcel), then: facts{shipped}},
		"ship unpaid":            {when: order.Ship(parcel), refused: "order_unpaid"},
		"ship again":             {given: facts{paid, shipped}, when: order.Ship(parcel)},
		"correct after receipt":  {given: facts{paid, shipped, received}, when: order.Ship(other), then: facts{events.TrackingCorrected{Ref: ref, Carrier: "UPS", TrackingNumber: "2"}}},
		"correct after a refund": {given: facts{paid, shipped, refunded}, when: order.Ship(other), refused: "order_refunded"},
		"receive":                {given: facts{paid, shipped}, when: order.Receive, then: facts{received}},
		"receive after a refund": {given: facts{paid, shipped, refunded}, after: 99 * clock.Day, when: order.Receive, refused: "order_refunded"},
		"review once receipt is due": {
			given: facts{paid, shipped}, after: 15 * clock.Day, when: order.Rate(5, ""),
			then: facts{events.Received{Ref: ref, Automatic: true}, reviewed},
		},
		"review again":    {given: facts{paid, shipped, received, reviewed}, when: order.Rate(5, "")},
		"review too late": {given: facts{paid, shipped, received}, after: 7 * clock.Day, when: order.Rate(5, ""), refused: "order_completed"},
	}.run(t)
}
