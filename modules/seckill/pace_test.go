package seckill_test

import (
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/seckill"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestDefaultRateStopsAScriptAndNobodyElse(t *testing.T) {
	var defaults seckill.Config
	_, err := kong.Must(&defaults).Parse(nil)
	require.NoError(t, err)
	s := start(t, defaults)
	s.Post(salesPath, saleOf(nil, item("a", 9000, 9000))).Is(201)
	retry := func() *testkit.Reply { return s.Keyed("k").Post(buyPath, M{"user_id": "script"}) }
	batched := M{"user_id": "script", "idempotency_key": "b"}
	win, batchWin := retry().Is(201), s.Post(buyPath+"/batch", M{"requests": []M{batched}})
	script := func(int) *testkit.Reply { return s.buy("script") }
	require.Equal(t, map[int]int{201: 198, 429: 12}, race(210, script))
	require.Equal(t, "1", script(0).Refuses(429, "rate_limited").Header.Get("Retry-After"))

	retry().Is(201).Has(M{"id": win.Str("id")})
	s.Keyed("new").Post(buyPath, M{"user_id": "script"}).Refuses(429, "rate_limited")
	s.Post(buyPath+"/batch", M{"requests": []M{batched, {"user_id": "script"}}}).
		Has(M{"results.0.id": batchWin.Str("results.0.id"), "results.1.code": "rate_limited"})
	s.crowd(0, 1000, nil).Has(M{"results.#.code": []string{}})

	s.Clock.Advance(time.Second)
	require.Equal(t, map[int]int{201: 10, 429: 5}, race(15, script))
	s.Clock.Advance(-time.Hour)
	script(0).Is(201)
}
