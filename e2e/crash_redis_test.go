//go:build servers

package e2e_test

import (
	"testing"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/internal/launch"
)

func TestEveryWinOutlivesAFlushedAndRestartedRedis(t *testing.T) {
	redis, err := launch.Redis(t.TempDir(), "--save", "")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, redis.Stop()) })
	client := goredis.NewClient(&goredis.Options{Addr: redis.Address})
	defer client.Close()

	flush := func() { require.NoError(t, client.FlushAll(t.Context()).Err()) }
	restart := func() {
		require.NoError(t, redis.Kill())
		require.NoError(t, redis.Start())
	}
	sellThrough(t, serve(t, "--redis="+redis.URL), flush, restart, flush)
}
