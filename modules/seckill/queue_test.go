package seckill_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestQueueIsBoundedAndInOrder(t *testing.T) {
	s := open(t, M{"queue_limit": 3}, item("a", 1, 1))
	ann := s.wait("ann").Is(201)
	bob := s.wait("bob").Is(202).Has(M{"status": "waiting", "place": 1, "order_id": nil})
	cat := s.wait("cat").Is(202)
	joinDan := func() *testkit.Reply { return s.Keyed("dan").Post(buyPath, M{"user_id": "dan", "wait": true}) }
	dan := joinDan().Is(202).Has(M{"place": 3})
	s.wait("eve").Refuses(409, "queue_full")
	s.wait("bob").Refuses(409, "limit_reached").Has(M{"reservation_id": bob.Str("id")})
	joinDan().Is(202).Has(M{"id": dan.Str("id")})

	s.Do(http.MethodDelete, salesPath+"/other/reservations/"+cat.Str("id"), nil).Refuses(404, "reservation_not_found")
	for range 2 {
		s.Do(http.MethodDelete, buyPath+"/"+cat.Str("id"), nil).Is(200).Has(M{"status": "left"})
	}
	s.Do(http.MethodDelete, buyPath+"/"+ann.Str("id"), nil).Refuses(409, "not_waiting").Has(M{"order_id": ann.Str("order_id")})
	s.wait("cat").Is(202).Has(M{"place": 3})
	s.Restart()
	s.Rebuild()
	s.Get(buyPath).Has(M{"items.#.user_id": []string{"cat", "dan", "cat", "bob", "ann"}, "items.#.place": []int{3, 2, 1}})

	s.closeOrder(ann)
	s.buy("eve").Refuses(409, "sold_out")
	require.NotEmpty(t, s.reread(bob).Has(M{"status": "held", "place": nil}).Str("order_id"))
	s.reread(dan).Has(M{"place": 1})
	story := s.Get("/v1/seckill/events?stream=" + bob.Str("id")).Has(M{"items.#.type": []string{"reservation.queued", "reservation.held"}})
	require.Equal(t, story.Str("items.0.correlation_id"), story.Str("items.1.correlation_id"))
	s.topUp("a", 3).Has(M{"waiting": 0, "items.0.available": 1})
}

func TestCartThatDoesNotFitFreezesNothing(t *testing.T) {
	s := open(t, nil, item("a", 1, 9), item("b", 0, 9))
	both := s.wait("ann", line("b", 1), line("a", 1)).Is(202)
	s.buy("bob", line("a", 1), line("b", 1)).Refuses(409, "sold_out")
	s.buy("bob", line("a", 1)).Is(201)
	one, another := s.wait("cat", line("a", 1)).Is(202), s.wait("dan", line("a", 1)).Is(202)
	s.topUp("a", 1).Is(200)
	s.reread(one).Has(M{"status": "held"})
	s.topUp("b", 1).Has(M{"waiting": 2})
	s.topUp("a", 1).Has(M{"waiting": 1})
	s.reread(both).Has(M{"status": "held"})
	s.reread(another).Has(M{"place": 1})
}

func TestPauseHoldsTheQueueAndTheEndEmptiesIt(t *testing.T) {
	s := open(t, nil, item("a", 0, 1))
	s.crowd(0, 1000, M{"wait": true})
	s.crowd(1000, 500, M{"wait": true}).Has(M{"results.499.place": 1500})
	s.Post(salePath+"/pause", nil).Is(200)
	s.topUp("a", 1200).Is(200)
	s.Advance(time.Minute)
	s.board().Has(M{"waiting": 1500})
	s.Post(salePath+"/resume", nil).Has(M{"waiting": 300, "items.0.held": 1200})
	for i, held := range testkit.Facts[events.Reserved](s.Shop, events.Catalog) {
		require.Equal(t, fmt.Sprint("u", i), held.UserID)
	}
	s.Post(salePath+"/end", nil).Has(M{"waiting": 0})
	s.Get(buyPath + "?user_id=u1200").Has(M{"items.0.status": "left"})
}

func TestTimeMovesTheQueue(t *testing.T) {
	s := open(t, M{"time_zone": "UTC"}, with(item("a", 99, 9), M{"daily_stock": 1}))
	s.wait("greedy", line("a", 2)).Refuses(409, "daily_stock_sold_out")
	s.buy("ann").Is(201)
	bob, cat, dan, eve := s.wait("bob").Is(202), s.wait("cat").Is(202), s.wait("dan").Is(202), s.wait("eve").Is(202)

	s.Clock.Advance(12 * time.Hour) // the timer has not heard
	s.buy("newcomer").Refuses(409, "daily_stock_sold_out")
	s.reread(bob).Has(M{"status": "held"})

	s.Stop()
	s.Clock.Advance(24 * time.Hour)
	s.Start()
	s.Settle()
	s.reread(cat).Has(M{"status": "held"})

	s.patch(M{"starts_at": s.Clock.In(30 * time.Hour), "ends_at": s.Clock.In(31 * time.Hour)}).Has(M{"status": "scheduled"})
	s.Advance(29 * time.Hour)
	s.reread(dan).Has(M{"status": "waiting"})
	s.Advance(time.Hour)
	s.reread(dan).Has(M{"status": "held"})
	s.Advance(time.Hour)
	s.reread(eve).Has(M{"status": "left"})
}

func TestReplicasShareOneQueue(t *testing.T) {
	s := open(t, M{"queue_limit": 30}, item("a", 5, 1))
	replicas := []shop{s, s.replica()}
	require.Equal(t, map[int]int{201: 5, 202: 30, 409: 25}, race(60, func(i int) *testkit.Reply { return replicas[i%2].wait(fmt.Sprint("u", i)) }))
	race(10, func(i int) *testkit.Reply { return replicas[i%2].topUp("a", 1) })
	for i, r := range s.All(buyPath + "?limit=7") {
		require.EqualValues(t, max(20-i, 0), r.Get("place").Int(), r.Raw)
	}
}

func TestTheAPIReferenceHasTheQueuedReply(t *testing.T) {
	replies := open(t, nil, item("a", 1, 1)).Get("/openapi.json").Get(`paths./v1/seckill/sales/\{id\}/reservations.post.responses`).Map()
	require.JSONEq(t, replies["201"].Get("content").Raw, replies["202"].Get("content").Raw)
	require.Contains(t, replies, "default")
}
