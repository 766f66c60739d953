package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/platform/testkit"
)

// startTogether starts three replicas at once on an empty store.
func startTogether(t *testing.T) []*server {
	product, store, replicas := binary(t), newStore(t), make([]*server, 3)
	var starting errgroup.Group
	for i := range replicas {
		dir := t.TempDir()
		starting.Go(func() error {
			process, err := launch.Shopbell(product, dir, store...)
			if err == nil {
				replicas[i] = &server{Client: testkit.NewClient(t, process.URL, process.Key), Process: process}
				t.Cleanup(func() { replicas[i].HTTP.CloseIdleConnections(); require.NoError(t, process.Stop()) })
			}
			return err
		})
	}
	require.NoError(t, starting.Wait())
	return replicas
}

func TestReplicasThatStartTogetherAreOneShop(t *testing.T) {
	replicas := startTogether(t)
	openSale(replicas[0], "launch", 2)
	token := replicas[0].Post("/v1/tokens", M{"user_id": "buyer-0"}).Is(201).Str("token")
	for i, status := range []int{201, 201, 409} {
		replicas[i].Post("/v1/seckill/sales/launch/reservations", M{"user_id": fmt.Sprint("buyer-", i)}).Is(status)
	}
	for _, r := range replicas {
		r.AwaitSettled()
		r.With("Authorization", "Bearer "+token).Get("/v1/inbox/users/buyer-0/unread").Is(200).Has(M{"unread": 1})
	}
}

func TestARollingRestartFailsNoKeyedRequest(t *testing.T) {
	replicas := startTogether(t)
	openSale(replicas[0], "launch", 1_000_000)
	var sent, won atomic.Int64
	// As a load balancer does, a buyer tries each replica once.
	buy := func(n int64) (err error) {
		for i := range int64(len(replicas)) {
			user := fmt.Sprint("buyer-", n)
			var reply *testkit.Reply
			reply, err = replicas[(n+i)%3].Keyed(user).Try(http.MethodPost, "/v1/seckill/sales/launch/reservations", M{"user_id": user})
			if err == nil && reply.Status != http.StatusCreated {
				return fmt.Errorf("%s was answered %s", user, reply.Body)
			} else if err == nil {
				won.Add(1)
				break
			}
		}
		return err
	}
	selling, stop := context.WithCancel(t.Context())
	defer stop()
	buyers, selling := errgroup.WithContext(selling)
	for range 8 {
		buyers.Go(func() (err error) {
			for err == nil && selling.Err() == nil {
				err = buy(sent.Add(1))
			}
			return err
		})
	}
	sellMore := func() {
		target := won.Load() + 50
		testkit.Await(t, "more wins", func() (bool, any) { return won.Load() >= target || selling.Err() != nil, won.Load() })
	}
	for _, r := range replicas {
		sellMore()
		require.NoError(t, r.Process.Stop())
		sellMore()
		require.NoError(t, r.Process.Start())
	}
	stop()
	require.NoError(t, buyers.Wait())

	replicas[0].AwaitSettled()
	replicas[0].Get("/v1/seckill/sales/launch").Has(M{"items.0.held": sent.Load()})
	require.Len(t, replicas[0].All("/v1/ordering/orders?limit=1000"), int(sent.Load()))
}
