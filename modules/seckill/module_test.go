package seckill_test

import (
	"fmt"
	"maps"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/testkit"
)

type M = testkit.M

const (
	salesPath = "/v1/seckill/sales"
	salePath  = salesPath + "/s"
	buyPath   = salePath + "/reservations"
)

// shop runs the module alone, with one sale, "s".
type shop struct {
	*testkit.Shop
	t *testing.T
}

func start(t *testing.T, cfg seckill.Config) shop {
	t.Parallel()
	return shop{testkit.Start(t, seckill.New(cfg), testkit.Stub(ordering.Catalog)), t}
}

func open(t *testing.T, fields M, items ...M) shop {
	s := start(t, seckill.Config{})
	s.Post(salesPath, saleOf(fields, items...)).Is(201)
	return s
}

func with(base, more M) M {
	maps.Copy(base, more)
	return base
}

func saleOf(fields M, items ...M) M {
	return with(M{"id": "s", "title": "Summer", "currency": "USD", "items": items}, fields)
}

func item(sku string, stock, limit int) M {
	return M{"sku": sku, "title": "Item " + sku, "price": 500, "stock": stock, "per_user_limit": limit}
}

func line(sku string, quantity any) M { return M{"sku": sku, "quantity": quantity} }

func (s shop) replica() shop { return shop{s.Replica(), s.t} }

func (s shop) buy(user string, lines ...M) *testkit.Reply {
	return s.Post(buyPath, cart(M{"user_id": user}, lines))
}

func (s shop) wait(user string, lines ...M) *testkit.Reply {
	return s.Post(buyPath, cart(M{"user_id": user, "wait": true}, lines))
}

func cart(body M, lines []M) M {
	if lines != nil {
		body["items"] = lines
	}
	return body
}

func (s shop) board() *testkit.Reply { return s.Get(salePath).Is(200) }

func (s shop) patch(body any) *testkit.Reply { return s.Do(http.MethodPatch, salePath, body) }

func (s shop) topUp(sku string, delta int) *testkit.Reply {
	return s.Post(salePath+"/stock", M{"sku": sku, "delta": delta})
}

func (s shop) reread(r *testkit.Reply) *testkit.Reply {
	return s.Get(buyPath + "/" + r.Str("id")).Is(200)
}

func (s shop) head() int64 { return s.Get("/v1/status").Int("heads.seckill") }

func orderOf(r *testkit.Reply) ordering.Ref {
	return ordering.Ref{OrderID: id.Parse(r.Str("order_id")), UserID: r.Str("user_id"), SaleID: "s", ReservationID: id.Parse(r.Str("id"))}
}

func (s shop) hear(facts ...event.Fact) {
	s.Publish(ordering.Catalog, facts...)
	s.AwaitSettled()
}

func (s shop) closeOrder(r *testkit.Reply) {
	s.hear(ordering.Closed{Ref: orderOf(r), Reason: ordering.Expired})
}

// crowd sends a batch of buyers u0, u1, and so on, from a number.
func (s shop) crowd(from, count int, fields M) *testkit.Reply {
	requests := make([]M, count)
	for i := range requests {
		requests[i] = with(M{"user_id": fmt.Sprint("u", from+i)}, fields)
	}
	return s.Post(buyPath+"/batch", M{"requests": requests}).Is(200)
}

// race makes n calls at once, and counts their statuses.
func race(n int, call func(i int) *testkit.Reply) map[int]int {
	var mu sync.Mutex
	var calls sync.WaitGroup
	statuses := map[int]int{}
	for i := range n {
		calls.Go(func() {
			status := call(i).Status
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	calls.Wait()
	return statuses
}

func TestBuyersRaceAcrossReplicas(t *testing.T) {
	s := open(t, nil, item("a", 10, 1))
	replicas := []shop{s, s.replica()}
	require.Equal(t, map[int]int{201: 10, 409: 190}, race(200, func(i int) *testkit.Reply { return replicas[i%2].buy(fmt.Sprint("u", i)) }))
	for _, change := range []func(){func() { s.Restart() }, s.Rebuild} {
		change()
		s.board().Has(M{"items.0.available": 0, "items.0.held": 10})
		s.buy("late").Refuses(409, "sold_out")
		require.Len(t, s.All(buyPath+"?limit=3"), 10)
		require.Len(t, testkit.Facts[events.Reserved](s.Shop, events.Catalog), 10)
	}
}

func TestOneUserRacesPastTheLimit(t *testing.T) {
	s := open(t, nil, item("a", 100, 2))
	replicas := []shop{s, s.replica()}
	require.Equal(t, map[int]int{201: 2, 409: 38}, race(40, func(i int) *testkit.Reply { return replicas[i%2].buy("ann") }))
}

func TestOrdersSettleTheirStockOnce(t *testing.T) {
	s := open(t, nil, item("a", 2, 1))
	ann, bob := s.buy("ann").Is(201), s.buy("bob").Is(201)
	s.hear(ordering.Paid{Ref: orderOf(ann)}, ordering.Paid{Ref: orderOf(ann)}, ordering.Closed{Ref: orderOf(ann)},
		ordering.Closed{Ref: orderOf(bob)}, ordering.Closed{Ref: orderOf(bob)}, ordering.Paid{Ref: orderOf(bob)},
		ordering.Paid{Ref: ordering.Ref{OrderID: id.New('o', 1)}}, ordering.Refunded{Ref: orderOf(ann), Full: true})
	s.board().Has(M{"items.0.available": 1, "items.0.held": 0, "items.0.sold": 1})
	s.reread(ann).Has(M{"status": "sold", "sale_id": "s", "items": []M{line("a", 1)}})
	s.reread(bob).Has(M{"status": "released"})
	s.buy("ann").Refuses(409, "limit_reached").Has(M{"order_id": ann.Str("order_id")})
	s.buy("bob").Is(201)

	cat := s.wait("cat").Is(202)
	restock := ordering.Refunded{Ref: orderOf(ann), Full: true, Restock: true}
	s.hear(restock, restock)
	s.Rebuild()
	s.reread(ann).Has(M{"status": "released"})
	s.reread(cat).Has(M{"status": "held"})
	s.board().Has(M{"items.0.available": 0, "items.0.held": 2, "items.0.sold": 0})
}

func TestLargeNumericUserIDsStayApart(t *testing.T) {
	s := open(t, nil, item("a", 2, 1))
	s.Post(buyPath, `{"user_id":9007199254740993}`).Is(201).Has(M{"user_id": "9007199254740993"})
	s.Get(buyPath + "?user_id=9007199254740993").Has(M{"items.#": 1})
	s.Get(buyPath + "?user_id=9007199254740992").Is(200).Has(M{"items": []M{}})
}

func TestPricesStayInMinorUnits(t *testing.T) {
	s := start(t, seckill.Config{})
	for i, c := range []struct {
		currency string
		price    int64
	}{{"JPY", 500}, {"USD", 500}, {"KWD", 5000}} {
		s.Post(salesPath, saleOf(M{"id": c.currency, "currency": c.currency}, with(item("a", 1, 1), M{"price": c.price}))).
			Is(201).Has(M{"items.0.price": c.price})
		s.Post(salesPath+"/"+c.currency+"/reservations", M{"user_id": "ann"}).Is(201)
		held := testkit.Facts[events.Reserved](s.Shop, events.Catalog)[i]
		require.Equal(t, []any{c.currency, c.price}, []any{held.Currency, held.Items[0].Price})
	}
	s.Get(salesPath + "?limit=2").Has(M{"items.#.id": []string{"KWD", "USD"}, "items.0.items.0.held": 1})
	require.Len(t, s.All(salesPath+"?limit=2"), 3)
}

func TestBatchAnswersEachInOrder(t *testing.T) {
	s := open(t, nil, item("a", 1, 1))
	keyed := M{"user_id": "ann", "idempotency_key": "k"}
	first := s.Post(buyPath+"/batch", M{"requests": []M{
		keyed, {"user_id": "ann"}, {"user_id": "bob"}, {"user_id": "cat", "wait": true}, {"user_id": "dan", "items": []M{line("z", 1)}},
	}}).Is(200).Has(M{
		"results.0.status": "held", "results.1.code": "limit_reached", "results.2.code": "sold_out",
		"results.3.place": 1, "results.4.code": "invalid_input",
	})
	s.Restart()
	s.Post(buyPath+"/batch", M{"requests": []M{keyed}}).Has(M{"results.0.id": first.Str("results.0.id")})
}

// The index of buyers is in memory, so each way that it can fall behind is tried.
func TestTheLimitHoldsWhoeverTookTheFirstPurchase(t *testing.T) {
	shop := testkit.Start(t, seckill.New(seckill.Config{}), testkit.Stub(ordering.Catalog))
	shop.Post("/v1/seckill/sales", testkit.M{
		"id": "s", "title": "S", "currency": "USD", "items": []testkit.M{{"sku": "a", "title": "A", "price": 1, "stock": 99, "per_user_limit": 2}},
	}).Is(201)
	const route = "/v1/seckill/sales/s/reservations"
	other := shop.Replica()
	for user, between := range map[string]func(){"turns": func() {}, "replayed": shop.Rebuild, "restarted": func() { shop.Restart() }} {
		buy := testkit.M{"user_id": user}
		shop.Post(route, buy).Is(201)
		other.Get(route + "?user_id=" + user).Has(testkit.M{"items.#": 1})
		between()
		other.Post(route, buy).Is(201)
		for _, replica := range []*testkit.Shop{shop, other} {
			replica.Post(route, buy).Refuses(409, "limit_reached")
			replica.Get(route + "?user_id=" + user).Has(testkit.M{"items.#": 2})
		}
	}
}
