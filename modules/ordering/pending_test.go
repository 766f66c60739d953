package ordering_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/ordering"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/testkit"
)

// unheardOf is an event of a newer seckill. It halts the consumer, which keeps ordering behind.
type unheardOf struct{}

func (unheardOf) Stream() string { return "future" }

func TestAnUnknownOrderIsPendingOnEveryRouteWhileBehind(t *testing.T) {
	s := open(t)
	won, order := s.win("spring", "ann")
	everyRoute := func(status int, code string) {
		s.Get(order).Refuses(status, code)
		s.Get(order+"?wait=1ms").Refuses(status, code)
		s.checkOut(order, M{}).Refuses(status, code)
		s.pay(order, "p", 1000).Refuses(status, code)
		for route, body := range (M{
			"/cancel": nil, "/receive": nil, "/review": M{"rating": 5}, "/refunds": M{"refund_id": "r"},
			"/ship": M{"carrier": "DHL", "tracking_number": "1"},
		}) {
			s.Post(order+route, body).Refuses(status, code)
		}
		s.upload(header + idOf(order) + ",DHL,1").Is(200).Has(M{"results.0.code": code})
	}
	everyRoute(404, "order_not_found")

	newer := event.NewCatalog("seckill", append([]event.Type{event.TypeOf[unheardOf]("sale.unheard_of", 1)}, seckill.Catalog.Types...)...)
	s.Restart(testkit.Stub(newer))
	s.Publish(newer, unheardOf{}, won)
	s.Restart(testkit.Stub(seckill.Catalog), ordering.New())
	everyRoute(503, "order_pending")
	require.NotEmpty(t, s.Get(order).Header.Get("Retry-After"))
	s.Get(orders+"/never-an-id").Refuses(404, "order_not_found")

	s.Restart(testkit.Stub(newer), ordering.New())
	s.Get(order + "?wait=1m").Is(200)
	s.pay(order, "p", 1000).Has(M{"outcome": "accepted"})
}

func TestAFreshWinIsNeverNotFound(t *testing.T) {
	s := open(t)
	replica := s.Replica()
	for range 10 {
		won, order := s.win("spring", "ann")
		s.Publish(seckill.Catalog, won)
		testkit.Await(t, "the order", func() (bool, any) {
			reply := replica.Get(order)
			require.Contains(t, []int{200, 503}, reply.Status)
			return reply.Status == 200, reply.Body
		})
	}
}

func TestWaitingEndsWhenTheOrderArrives(t *testing.T) {
	s := open(t)
	won, order := s.win("spring", "ann")
	replies := make(chan *testkit.Reply)
	for _, server := range []*testkit.Shop{s.Shop, s.Shop, s.Replica()} {
		go func() {
			reply, _ := server.Try(http.MethodGet, order+"?wait=30s", nil)
			replies <- reply
		}()
	}
	s.Get(order+"?wait=50ms").Refuses(404, "order_not_found")
	s.Publish(seckill.Catalog, won)
	for range 3 {
		(<-replies).Is(200).Has(M{"status": "unpaid"})
	}
}

// The wait is longer than a server gives its requests to finish, so Stop would fail.
func TestWaitingEndsWhenTheServerStops(t *testing.T) {
	s := open(t)
	_, order := s.win("spring", "ann")
	replies := make(chan *testkit.Reply)
	go func() {
		reply, _ := s.Try(http.MethodGet, order+"?wait=30s", nil)
		replies <- reply
	}()
	s.Get(order+"?wait=300ms").Refuses(404, "order_not_found")
	s.Stop()
	(<-replies).Refuses(404, "order_not_found")
}
