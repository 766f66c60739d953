package e2e_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

// sellThrough has more buyers than units retry with their keys until they have an
// answer, while each fault strikes in turn. It then holds the shop to what they were told.
func sellThrough(t *testing.T, s *server, faults ...func()) {
	const stock, buyers, route = 600, 700, "/v1/seckill/sales/rush/reservations"
	openSale(s, "rush", stock)
	var next, answered atomic.Int64
	var told sync.Map // user to order id
	// A buyer needs a ticket, so that the sale cannot end before the last fault.
	tickets := make(chan struct{}, buyers)
	var crowd sync.WaitGroup
	for range 32 {
		crowd.Go(func() {
			for range tickets {
				user := fmt.Sprint("user-", next.Add(1))
				testkit.Await(t, "an answer", func() (bool, any) {
					reply, err := s.Keyed(user).Try(http.MethodPost, route, M{"user_id": user})
					if err == nil && reply.Status == http.StatusCreated {
						told.Store(user, reply.Str("order_id"))
						return true, nil
					}
					return err == nil && reply.Str("code") == "sold_out", reply
				})
				answered.Add(1)
			}
		})
	}
	issue := func(n int) {
		for range n {
			tickets <- struct{}{}
		}
	}
	share := stock / len(faults)
	for i, fault := range faults {
		issue(share)
		testkit.Await(t, "the sale to be under way", func() (bool, any) { return answered.Load() > int64(i*share+20), answered.Load() })
		fault()
	}
	issue(buyers - share*len(faults))
	close(tickets)
	crowd.Wait()
	s.AwaitSettled()

	s.Get("/v1/seckill/sales/rush").Has(M{"items.0.held": stock, "items.0.available": 0})
	orders := s.All("/v1/ordering/orders?sale_id=rush&limit=1000")
	require.Len(t, orders, stock)
	require.Len(t, s.All("/v1/inbox/events?limit=1000"), stock)
	for _, order := range orders {
		user := order.Get("user_id").String()
		orderID, _ := told.LoadAndDelete(user)
		require.Equal(t, order.Get("id").String(), orderID, user)
		s.Get("/v1/inbox/users/" + user + "/messages").Has(M{"unread": 1, "items.#": 1})
		s.Keyed(user).Post(route, M{"user_id": user}).Is(http.StatusCreated).Has(M{"order_id": orderID})
	}
	for user := range told.Range {
		require.Fail(t, "a win has no order", user)
	}
}

func TestEveryWinOutlivesSIGKILL(t *testing.T) {
	s := serve(t)
	kill := func() { s.restart(t, s.Process.Kill) }
	sellThrough(t, s, kill, kill, kill)
}
