package ordering_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/testkit"
)

const day = 24 * time.Hour

func TestASaleOrderGoesFromWinToReview(t *testing.T) {
	s := open(t)
	order := s.won("spring", "ann")
	story := s.Get("/v1/seckill/events").Str("items.0.correlation_id")
	s.Get(order).Is(200).Has(M{
		"user_id": "ann", "sale_id": "spring", "status": "unpaid", "total": 1000, "amount_due": 1000, "currency": "USD",
		"pay_by": s.Clock.In(time.Hour), "payments": []M{}, "review": nil, "address": nil, "correlation_id": story,
	})
	s.checkOut(order, M{"address": M{"city": "杭州"}, "shipping_fee": 200}).Is(200).Has(M{"amount_due": 1200})
	s.pay(order, "p", 1200).Is(200).Has(M{"outcome": "accepted", "reason": nil})
	s.Post(order+"/cancel", nil).Refuses(409, "order_paid")
	s.Post(order+"/receive", nil).Refuses(409, "order_paid")
	for _, number := range []any{"0017", "0017", 18} {
		s.Post(order+"/ship", M{"carrier": "DHL", "tracking_number": number}).Is(200).Has(M{"status": "shipped"})
	}
	s.Post(order+"/review", M{"rating": 5}).Refuses(409, "order_shipped")
	for _, body := range []any{nil, "{}"} {
		s.Post(order+"/receive", body).Is(200).Has(M{"status": "received", "due_at": s.Clock.In(7 * day)})
	}
	s.Post(order+"/review", M{"rating": 4, "text": "Good"}).Is(200)
	s.Post(order+"/review", M{"rating": 1}).Refuses(409, "order_completed")

	before := s.Get(order).Has(M{
		"status": "completed", "tracking_number": "18", "address.city": "杭州", "due_at": nil,
		"review": M{"rating": 4, "text": "Good", "automatic": false},
	})
	log := s.logs(order, "order.placed", "order.checked_out", "order.paid", "order.shipped", "order.tracking_corrected", "order.received", "order.reviewed")
	for _, correlation := range log.Get("items.#.correlation_id").Array() {
		require.Equal(t, story, correlation.Str)
	}
	s.Rebuild()
	require.JSONEq(t, before.Body, s.Get(order).Body)
}

func TestAKeyPlacesOneOrder(t *testing.T) {
	s := open(t)
	body := cart(M{"address": "1 Main St", "voucher": M{"code": "V", "amount": 100}})
	first := s.Keyed("k").Post(orders, body).Is(201).Has(M{"amount_due": 900, "sale_id": nil})
	s.Restart()
	require.JSONEq(t, first.Body, s.Keyed("k").Post(orders, body).Is(201).Body)
	body["address"] = "2 Main St"
	s.Keyed("k").Post(orders, body).Refuses(422, "idempotency_key_reused")
	require.Len(t, s.All(orders), 1)
}

func TestCheckoutChangesWhatIsGivenUntilItIsLocked(t *testing.T) {
	s := open(t)
	order := s.place(nil)
	amounts := M{"voucher": M{"code": "V", "amount": 100}, "prepaid": 200, "shipping_fee": 50, "invoice": M{"tax_id": "91"}}
	s.checkOut(order, amounts).Is(200).Has(M{"amount_due": 750, "total": 1000, "locked": false})
	s.checkOut(order, M{"voucher": M{"amount": 0}, "invoice": nil}).Is(200).Has(M{"amount_due": 850, "voucher": nil, "invoice.tax_id": "91"})
	amounts["lock"] = true
	for range 2 {
		s.checkOut(order, amounts).Is(200).Has(M{"amount_due": 750, "locked": true})
	}
	s.checkOut(order, M{"prepaid": 0, "lock": false}).Refuses(409, "checkout_locked")
	s.pay(order, "p", 750).Has(M{"outcome": "accepted"})
	s.checkOut(order, M{"shipping_fee": 0}).Refuses(409, "order_paid")
	s.checkOut(order, `{"address": {"city": "\u676d<州>"}}`).Is(200).Has(M{"address.city": "杭<州>", "amount_due": 750})
	s.Post(order+"/ship", M{"carrier": "DHL", "tracking_number": "1"}).Is(200)
	s.checkOut(order, `{"address":{"city":"杭\u003c州>"}}`).Is(200)
	s.checkOut(order, M{"address": "elsewhere"}).Refuses(409, "order_shipped")
}

func TestAnOrderWithNothingToPayIsPaid(t *testing.T) {
	s := open(t)
	gift, won := s.win("spring", "ann")
	gift.Items[0].Price = 0
	s.Publish(seckill.Catalog, gift)
	covered := s.place(nil)
	s.checkOut(covered, M{"prepaid": 1000}).Is(200).Has(M{"status": "paid", "amount_due": 0})
	s.Settle()
	s.Advance(2 * time.Hour)
	for _, order := range []string{won, covered, s.place(M{"voucher": M{"code": "V", "amount": 1000}})} {
		s.Get(order).Has(M{"status": "paid", "payments": []M{}})
	}
	require.Empty(t, s.All(base+"/payments"))
}

func TestCancellingNamesWhatToGiveBack(t *testing.T) {
	s := open(t)
	order := s.place(M{"voucher": M{"code": "V", "amount": 100}, "prepaid": 200})
	for _, body := range []any{M{"reason": "too dear"}, nil, "{}"} {
		s.Post(order+"/cancel", body).Is(200).Has(M{"status": "closed", "close_reason": "cancelled", "close_note": "too dear"})
	}
	s.checkOut(order, M{"prepaid": 900}).Refuses(409, "order_closed")
	s.logs(order, "order.placed", "order.closed").Has(M{"items.1.data.voucher": M{"code": "V", "amount": 100}, "items.1.data.prepaid": 200})
}

func TestTimersSurviveRestarts(t *testing.T) {
	s := open(t)
	unpaid, shipped, refunded := s.place(nil), s.shipped(), s.shipped()
	s.Post(refunded+"/refunds", M{"refund_id": "r", "payment_id": idOf(refunded)}).Is(200)
	passes := func(d time.Duration, order, before, after string) *testkit.Reply {
		s.Advance(d - time.Microsecond)
		s.Get(order).Has(M{"status": before})
		s.Stop()
		s.Clock.Advance(time.Microsecond)
		s.Start()
		s.Settle()
		return s.Get(order).Has(M{"status": after})
	}
	const closing = time.Hour + 30*time.Second
	passes(closing, unpaid, "unpaid", "closed").Has(M{"close_reason": "expired"})
	s.Post(shipped+"/ship", M{"carrier": "DHL", "tracking_number": "2"}).Is(200)
	passes(15*day-closing, shipped, "shipped", "received")
	passes(7*day, shipped, "received", "completed").Has(M{"review": M{"automatic": true}})
	s.logs(refunded, "order.placed", "order.paid", "order.shipped", "order.refunded")
	require.Equal(t, s.Get(unpaid).Str("correlation_id"), s.log(unpaid).Str("items.1.correlation_id"))
}

func TestAnOrderKeepsItsOwnTerms(t *testing.T) {
	s := open(t)
	terms := M{"pay_within": "90s", "pay_grace": "0s", "receive_within": "1d", "review_after": "0s"}
	s.Get(s.place(terms)).Has(M{"pay_by": s.Clock.In(90 * time.Second), "due_at": s.Clock.In(90 * time.Second)})
	order := s.paid(terms)
	s.Post(order+"/ship", M{"carrier": "DHL", "tracking_number": "1"}).Is(200)
	s.Advance(day)
	s.Get(order).Has(M{"status": "completed"})
}

func TestLongNumbersAreExactUserIDs(t *testing.T) {
	s := open(t)
	s.Get(s.place(M{"user_id": 9007199254740993})).Has(M{"user_id": "9007199254740993"})
	require.Len(t, s.All(orders+"?user_id=9007199254740993"), 1)
	require.Empty(t, s.All(orders+"?user_id=9007199254740992"))
}

func TestBadInputNamesItsFieldAndChangesNothing(t *testing.T) {
	s := open(t)
	order := s.place(nil)
	line := func(price, quantity any) M {
		return M{"items": []M{{"sku": "a", "title": "A", "price": 1, "quantity": 1}, {"sku": "b", "title": "B", "price": price, "quantity": quantity}}}
	}
	for _, quantity := range []any{-3, 0, 1.5, math.MaxInt64} {
		s.Post(orders, cart(line(1, quantity))).Invalid("items[1].quantity")
	}
	s.Post(orders, cart(line(1<<52, 1<<12))).Invalid("items[1]")
	s.Post(orders, cart(line(1<<53-1, 1))).Invalid("items[1]")
	for field, value := range (M{"user_id": "", "currency": "usd", "items": []M{}, "pay_within": "soon", "colour": "red"}) {
		s.Post(orders, cart(M{field: value})).Invalid(field)
	}
	for field, values := range map[string][]any{
		"address": {7, []int{1}, strings.Repeat("x", 5000), "a\x00"}, "prepaid": {-1, 1001, "5"}, "shipping_fee": {-1, 1<<53 - 1},
		"voucher": {M{"amount": 5}, M{"code": "V"}, M{"code": "V", "amount": 1001}},
	} {
		for _, value := range values {
			s.Post(orders, cart(M{field: value})).Invalid(field)
			s.checkOut(order, M{field: value}).Invalid(field)
		}
	}
	s.pay(order, "", 1000).Invalid("payment_id")
	s.pay(order, "p", -1).Invalid("amount")
	s.Post(order+"/payments", M{"payment_id": "p", "amount": 1000, "currency": "usd"}).Invalid("currency")
	s.Post(order+"/refunds", M{"refund_id": "r", "payment_id": "p", "amount": -1}).Invalid("amount")
	s.Post(order+"/ship", M{"carrier": "DHL"}).Invalid("tracking_number")
	s.Post(order+"/review", M{"rating": 6}).Invalid("rating")
	s.Post(order+"/cancel", M{"reson": "x"}).Invalid("reson")
	s.Get(order + "?wait=soon").Invalid("wait")
	for _, query := range []string{
		"status=lost", "refund_due=maybe", "from=today", "cursor=YwAAAAAAAAAB", "to=2030-01-01T00:00:00Z&from=2031-01-01T00:00:00Z",
		"user_id=", "sale_id=", "payment_id=", "status=paid&status=shipped",
	} {
		field, _, _ := strings.Cut(query, "=")
		s.Get(orders + "?" + query).Invalid(field)
	}
	s.Get(base + "/events").Has(M{"items.#": 1})
	require.Len(t, testkit.Facts[events.Placed](s.Shop, events.Catalog), 1)
}

func TestNullIsTheSameAsLeftOut(t *testing.T) {
	s := open(t)
	order := s.place(M{"voucher": M{"code": "V", "amount": 100}, "prepaid": nil, "pay_within": nil})
	s.checkOut(order, M{"voucher": nil, "address": nil}).Is(200).Has(M{"amount_due": 900})
	s.checkOut(order, M{"voucher": M{"code": nil, "amount": 0}}).Is(200).Has(M{"amount_due": 1000})
}

func TestARetryMaySpellItsAddressInAnotherOrder(t *testing.T) {
	s := open(t)
	place := func(address string) *testkit.Reply {
		return s.Keyed("k").Post(orders, cart(M{"address": jsontext.Value(address)}))
	}
	first := place(`{"name": "Ann", "zip": 9007199254740993}`).Is(201)
	require.Equal(t, first.Body, place(`{"zip": 9007199254740993, "name": "Ann"}`).Is(201).Body)
	place(`{"name": "Ann", "zip": 9007199254740992}`).Refuses(422, "idempotency_key_reused")
}
