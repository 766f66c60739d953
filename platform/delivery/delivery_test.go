package delivery_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/delivery"
)

const day = 24 * time.Hour

func TestBackoffGrowsOverDaysAndThenHolds(t *testing.T) {
	var total, last time.Duration
	for attempt := 1; attempt < delivery.MaxAttempts; attempt++ {
		wait := delivery.Backoff("n1", attempt, 0)
		require.Equal(t, wait, delivery.Backoff("n1", attempt, 0))
		require.Greater(t, wait, last)
		total, last = total+wait, wait
	}
	require.InDelta(t, 3.5, total.Hours()/24, 0.5)
	require.InDelta(t, 26.4, delivery.Backoff("n1", 1000, 0).Hours(), 2.4)
}

func TestMessagesThatFailTogetherSpreadOut(t *testing.T) {
	waits := map[time.Duration]bool{}
	for id := range 100 {
		wait := delivery.Backoff(strconv.Itoa(id), 1, 0)
		require.InDelta(t, 5.5, wait.Seconds(), 0.5)
		waits[wait] = true
	}
	require.Greater(t, len(waits), 80)
}

func TestRetryAfterLengthensAWaitWithinBounds(t *testing.T) {
	require.InDelta(t, 66, delivery.Backoff("n1", 1, time.Hour).Minutes(), 6)
	require.Equal(t, delivery.Backoff("n1", 3, 0), delivery.Backoff("n1", 3, time.Second))
	require.Less(t, delivery.Backoff("n1", 1, 365*day), 2*day)
}

func TestAnErrorIsOneShortLineOfText(t *testing.T) {
	require.Equal(t, "550 no such ?", delivery.Failed(delivery.Stop, "550 no\r\nsuch\x00\xff").Error)
	require.Equal(t, strings.Repeat("错", 200), delivery.Failed(delivery.Retry, strings.Repeat("错", 999)).Error)
}
