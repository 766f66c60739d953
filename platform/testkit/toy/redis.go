package toy

import (
	"testing"

	"github.com/alicebob/miniredis/v2"
	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/redis"
	"github.com/shopbell/shopbell/platform/testkit"
)

// OwnRedis gives a shop that has not started a Redis that the test may stop and flush.
func OwnRedis(t testing.TB, shop *testkit.Shop) *miniredis.Miniredis {
	server := miniredis.RunT(t)
	shop.Config.Redis.URL = "redis://" + server.Addr()
	return server
}

// OutsideRedis makes sure that a shop that has not started has its Redis outside
// the process, and returns a client of it. Other tests may share the server.
func OutsideRedis(t testing.TB, shop *testkit.Shop) goredis.UniversalClient {
	if shop.Config.Redis.URL == "" {
		OwnRedis(t, shop)
	}
	r, release, err := redis.Connect(shop.Config.Redis)
	require.NoError(t, err)
	t.Cleanup(release)
	return redis.Client(r)
}

// RedisKey gives a name in a running shop's own space.
func RedisKey(shop *testkit.Shop, name string) string {
	return "shopbell:" + shop.Service.Deployment.ID + ":" + name
}
