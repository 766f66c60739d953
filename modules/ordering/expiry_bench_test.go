package ordering_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/ordering"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/testkit"
)

// BenchmarkExpiry closes orders that fall due together, with no other module running.
func BenchmarkExpiry(b *testing.B) {
	s := &shop{Shop: testkit.Start(b, testkit.Stub(seckill.Catalog), ordering.New()), t: b}
	wins := make([]event.Fact, b.N)
	for i := range wins {
		wins[i], _ = s.win("spring", strconv.Itoa(i))
	}
	s.Publish(seckill.Catalog, wins...)
	s.Settle()
	b.ResetTimer()
	s.Advance(2 * time.Hour)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "orders/s")
	require.Empty(b, s.All(orders+"?status=unpaid"))
}
