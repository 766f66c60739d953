package ordering_test

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

func TestLateMoneyIsOwedBackOnce(t *testing.T) {
	s := open(t)
	order := s.won("spring", "ann")
	s.Advance(2 * time.Hour)
	for range 2 {
		s.pay(order, "p", 1000).Is(200).Has(M{"outcome": "refund_due", "reason": "late"})
	}
	s.Get(order).Has(M{"status": "closed", "refund_due": true, "payments.#.amount": []int{1000}})
	s.Post(order+"/refunds", M{"refund_id": "r", "payment_id": "p", "restock": true}).Is(200).Has(M{"status": "closed", "refund_due": false})
	s.logs(order, "order.placed", "order.closed", "refund.due", "refund.settled")
}

func TestOneOfAPaymentAndTheExpiryWins(t *testing.T) {
	s := open(t)
	placed := make([]string, 40)
	for i := range placed {
		placed[i] = s.place(nil)
	}
	s.Clock.Advance(time.Hour + 29*time.Second)
	replies := make([]*testkit.Reply, len(placed))
	var paying sync.WaitGroup
	for i, order := range placed {
		paying.Go(func() {
			if replies[i] = s.pay(order, order, 1000); i == 0 {
				s.Advance(time.Second)
			}
		})
		if i == len(placed)-2 {
			paying.Wait() // so that the last is late for certain
		}
	}
	paying.Wait()
	replies[0].Has(M{"outcome": "accepted"})
	replies[len(placed)-1].Has(M{"reason": "late"})
	for i, order := range placed {
		if replies[i].Is(200).Str("outcome") == "accepted" {
			s.logs(order, "order.placed", "order.paid")
		} else {
			s.logs(order, "order.placed", "order.closed", "refund.due")
		}
	}
}

func TestARepeatedCallbackIsOnePayment(t *testing.T) {
	s := open(t)
	order := s.place(nil)
	replies := make([]*testkit.Reply, 11)
	var calls sync.WaitGroup
	for i := range 10 {
		calls.Go(func() { replies[i] = s.pay(order, "p", 1000) })
	}
	calls.Wait()
	s.Restart()
	replies[10] = s.pay(order, "p", 1000)
	for _, reply := range replies {
		reply.Is(200).Has(M{"outcome": "accepted"})
	}
	s.pay(order, "second", 1000).Is(200).Has(M{"outcome": "refund_due", "reason": "already_paid"})
	s.logs(order, "order.placed", "order.paid", "refund.due")
}

// One charge may cover several orders, and a shop may number each order's payments from 1.
func TestAPaymentIDBelongsToItsOrder(t *testing.T) {
	s := open(t)
	a, b, closed := s.place(nil), s.place(M{"user_id": "bob"}), s.place(nil)
	s.Post(closed+"/cancel", nil).Is(200)
	for range 2 {
		s.pay(a, "1", 1000).Is(200).Has(M{"outcome": "accepted"})
		s.pay(b, "1", 1000).Is(200).Has(M{"outcome": "accepted"})
		s.pay(closed, "1", 1000).Is(200).Has(M{"outcome": "refund_due", "reason": "late"})
	}
	s.Post(a+"/refunds", M{"refund_id": "1", "payment_id": "1"}).Is(200).Has(M{"status": "refunded"})
	s.Rebuild()
	s.Get(b).Has(M{"status": "paid", "payments.0.refunded": 0})
	s.finds("payment_id=1", "1", closed, b, a)
	s.finds("payment_id=1&user_id=bob", "1", b)
	require.Len(t, s.All(base+"/payments"), 4)
}

func TestRefundsInPartsStopAtThePayment(t *testing.T) {
	s := open(t)
	order := s.place(M{"shipping_fee": 70, "prepaid": 70})
	s.pay(order, "p", 1000).Is(200)
	refund := func(n, amount int) *testkit.Reply {
		return s.Post(order+"/refunds", M{"refund_id": strconv.Itoa(n), "payment_id": "p", "amount": amount, "restock": true})
	}
	refund(1, 333).Is(200)
	refund(1, 333).Is(200).Has(M{"status": "paid", "payments.0.refunded": 333})
	refund(1, 334).Refuses(409, "refund_id_reused")
	refund(2, 333).Is(200)
	refund(3, 335).Refuses(409, "refund_exceeds_payment")
	refund(3, 334).Is(200).Has(M{"status": "refunded"})
	refund(3, 334).Is(200)
	refund(4, 1).Refuses(409, "refund_exceeds_payment")
	s.Post(order+"/ship", M{"carrier": "DHL", "tracking_number": "1"}).Refuses(409, "order_refunded")
	s.log(order).Has(M{"items.#.data.restock": []bool{false, false, true}, "items.#.data.prepaid": []int{70}})
}

func TestAnOrderPaidWithCreditIsRefundedWhole(t *testing.T) {
	s := open(t)
	order := s.won("spring", "ann")
	s.Post(order+"/refunds", M{"refund_id": "r"}).Refuses(409, "order_unpaid")
	s.checkOut(order, M{"voucher": M{"code": "V", "amount": 400}, "prepaid": 600}).Is(200)
	for range 2 {
		s.Post(order+"/refunds", M{"refund_id": "r", "payment_id": nil, "amount": nil, "restock": true}).Is(200).Has(M{"status": "refunded"})
	}
	s.Post(order+"/refunds", M{"refund_id": "again", "restock": true}).Refuses(409, "order_refunded")
	s.logs(order, "order.placed", "order.checked_out", "order.paid", "order.refunded").
		Has(M{"items.3.data.[full,restock,amount,prepaid,voucher.code]": []any{true, true, 0, 600, "V"}})
}

func TestThePaymentsListHoldsAllMoney(t *testing.T) {
	s := open(t)
	order := s.won("spring", "ann")
	s.Post(order+"/payments", M{"payment_id": "yen", "amount": 1000, "currency": "JPY"}).Has(M{"reason": "wrong_currency"})
	s.pay(order, "short", 999).Has(M{"reason": "wrong_amount"})
	s.pay(order, "0017", 1000).Has(M{"outcome": "accepted"})
	s.Advance(time.Minute)
	s.Post(order+"/refunds", M{"refund_id": "r", "payment_id": "0017", "amount": 250}).Is(200)
	s.paid(nil)
	s.Rebuild()

	require.Len(t, s.All(base+"/payments?limit=2"), 5)
	s.Get(base + "/payments?sale_id=spring").Has(M{
		"items.#.kind": []string{"refund", "payment", "payment", "payment"}, "items.#.amount": []int{250, 1000, 999, 1000},
		"items.#.outcome": []string{"accepted", "refund_due", "refund_due"}, "items.0.order_id": idOf(order),
	})
	require.Len(t, s.All(base+"/payments?from="+s.Clock.Now().String()), 2)
	require.Len(t, s.All(base+"/payments?to="+s.Clock.Now().String()), 3)
	var got []string
	for _, row := range s.csv(base + "/payments?sale_id=spring") {
		got = append(got, row["payment_id"]+" "+row["amount"]+" "+row["currency"])
	}
	require.Equal(t, []string{`="0017" -2.50 USD`, `="0017" 10.00 USD`, "short 9.99 USD", "yen 1000 JPY"}, got)
}
