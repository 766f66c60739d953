//go:build servers

package e2e_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestReplicasFollowASentinelFailover(t *testing.T) {
	set, err := launch.Sentinel(t.TempDir(), launch.RedisSettings{Password: "secret", TLS: true})
	t.Cleanup(func() { require.NoError(t, set.Stop()) })
	require.NoError(t, err)
	testFailover(t, set.URL, func(string) error { return set.FailOver(0) })
}

func TestReplicasFollowAClusterFailover(t *testing.T) {
	cluster, err := launch.Cluster(t.TempDir(), launch.RedisSettings{Password: "secret", TLS: true})
	t.Cleanup(func() { require.NoError(t, cluster.Stop()) })
	require.NoError(t, err)
	testFailover(t, cluster.URL, cluster.FailOver)
}

// testFailover uses the bus, a read model and a timer, before and after the master of a stream dies.
func testFailover(t *testing.T, url string, failOver func(stream string) error) {
	a := testkit.New(t, shopbell.Modules(shopbell.Config{})...)
	a.Config.Redis.URL = url
	a.Start()
	b := a.Replica()
	readsFromRedis := func() string {
		return regexp.MustCompile(`from="redis",model="ordering.order".*`).FindString(b.Get("/metrics").Body)
	}

	story := func(sale string) {
		openSale(&server{Client: a.Client}, sale, 1000)
		var order string
		testkit.Await(t, "one replica to read what the other has put in Redis", func() (bool, any) {
			user := M{"user_id": time.Now().String()}
			order = "/v1/ordering/orders/" + a.Post("/v1/seckill/sales/"+sale+"/reservations", user).Is(201).Str("order_id")
			a.Settle()
			b.Settle()
			before := readsFromRedis()
			a.Get(order).Is(200).Has(M{"status": "unpaid"})
			b.Get(order).Is(200).Has(M{"status": "unpaid"})
			return readsFromRedis() != before, order
		})
		b.Advance(2 * time.Hour)
		a.Settle()
		for _, replica := range []*testkit.Shop{a, b} {
			replica.Get(order).Is(200).Has(M{"status": "closed"})
			replica.Get("/v1/seckill/sales/" + sale).Is(200).Has(M{"items.0.available": 1000})
		}
	}
	story("before")
	require.NoError(t, failOver("shopbell:"+a.Service.Deployment.ID+":events:seckill"))
	story("after")
}

func TestAReplicaStartsAndSellsWhileRedisIsDown(t *testing.T) {
	redis, err := launch.Redis(t.TempDir(), "--save", "")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, redis.Kill()) })
	require.NoError(t, redis.Kill())

	s := serve(t, "--redis="+redis.URL)
	openSale(s, "launch", 1)
	order := "/v1/ordering/orders/" + s.Post("/v1/seckill/sales/launch/reservations", M{"user_id": "ada"}).Is(201).Str("order_id")
	s.Post("/v1/seckill/sales/launch/reservations", M{"user_id": "bob"}).Refuses(409, "sold_out")
	s.Get("/v1/seckill/sales/launch").Is(200).Has(M{"items.0.held": 1})
	s.Get(order).Refuses(503, "order_pending")

	require.NoError(t, redis.Start())
	s.AwaitSettled()
	s.Get(order).Is(200).Has(M{"status": "unpaid"})
}
