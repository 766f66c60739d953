package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/redis"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestEveryReadOutlivesAReplayAndAMove(t *testing.T) {
	shop, store := newWholeShop(t)
	shop.Start()
	h := makeHistory(t, shop, 1, 250)
	want, heads := h.answers(shop), shop.AwaitSettled().Get("heads").Raw
	runTool(t, 0, store, "replay", "--verify")
	requireRightBooks(t, store)

	shop.Stop()
	for _, j := range shop.Service.Journals {
		for _, table := range j.Schema.Tables {
			testkit.Exec(t, shop.Config.Database, j.Module, "DROP TABLE "+table.Describe().Name)
		}
	}
	cached := forgetInRedis(t, shop)
	require.Contains(t, runTool(t, 1, store, "replay", "--verify"), "is missing")
	runTool(t, 0, store, "replay")
	runTool(t, 0, store, "replay", "--verify")
	require.Equal(t, cached, forgetInRedis(t, shop), "a replay refills Redis")
	shop.Start()
	shop.Settle()
	h.requireSame(want, shop)
	require.JSONEq(t, heads, shop.AwaitSettled().Get("heads").Raw, "a replay starts no reaction")

	// On a database server, this goes to SQLite and from there to the server again.
	file, between := filepath.Join(t.TempDir(), "backup.jsonl"), []string{"--data-dir", t.TempDir()}
	moved, target := newWholeShop(t)
	for _, hop := range [][2][]string{{store, between}, {between, target}} {
		runTool(t, 0, hop[0], "export", "--file", file)
		runTool(t, 0, hop[1], "import", "--file", file)
	}
	moved.Clock.Set(shop.Clock.Now().Std())
	moved.Start()
	moved.Settle()
	h.requireSame(want, moved)

	// Every timer that was pending fires in both.
	for _, s := range []*testkit.Shop{shop, moved} {
		s.Advance(2 * time.Hour)
	}
	require.NotEqual(t, heads, shop.AwaitSettled().Get("heads").Raw)
	require.JSONEq(t, shop.AwaitSettled().Get("heads").Raw, moved.AwaitSettled().Get("heads").Raw)
	requireRightBooks(t, target)
}

// forgetInRedis is a flush of one shop's share, and reports whether any read
// model was there. The embedded Redis has gone with the server.
func forgetInRedis(t *testing.T, shop *testkit.Shop) (cached bool) {
	if os.Getenv("SHOPBELL_TEST_REDIS") == "" {
		return false
	}
	r, release, err := redis.Open(shop.Config.Redis, shop.Service.Deployment)
	require.NoError(t, err)
	defer release()
	keys, err := redis.Client(r).Keys(t.Context(), r.Key("*")).Result()
	require.NoError(t, err)
	for _, key := range keys {
		cached = cached || redis.Client(r).Type(t.Context(), key).Val() == "string"
		require.NoError(t, redis.Client(r).Del(t.Context(), key).Err())
	}
	return cached
}

func TestAReplayInTheMiddleOfASaleLosesAndDoublesNothing(t *testing.T) {
	store := newStore(t)
	s := serveOn(t, store)
	sellKettles(s, 1_000_000)
	var stop atomic.Bool
	var wins atomic.Int64
	var buyers sync.WaitGroup
	finish := func() { stop.Store(true); buyers.Wait() }
	defer finish()
	for range 4 {
		buyers.Go(func() {
			for !stop.Load() {
				s.Post("/v1/seckill/sales/spring/reservations", M{"user_id": fmt.Sprint("u", wins.Add(1))}).Is(201)
				s.Get("/v1/seckill/sales/spring").Is(200)
			}
		})
	}
	testkit.Await(t, "the sale to be under way", func() (bool, any) { return wins.Load() > 100, wins.Load() })
	runTool(t, 0, store, "replay")
	runTool(t, 0, store, "replay", "--verify")
	requireRightBooks(t, store)
	finish()
	s.AwaitSettled().Has(M{"heads.ordering": wins.Load(), "heads.notification": wins.Load(), "heads.inbox": wins.Load()})
	s.Get("/v1/seckill/sales/spring").Has(M{"items.0.held": wins.Load()})
	require.Len(t, s.All("/v1/ordering/orders?limit=1000"), int(wins.Load()))
	runTool(t, 0, store, "replay", "--verify")
}
