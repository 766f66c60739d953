package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestSkewIsSeenInBothDirections(t *testing.T) {
	shop := testkit.Start(t, shopbell.Modules(shopbell.Config{})...)
	for _, wrong := range []clock.Duration{-clock.Hour, 0, clock.Hour} {
		skew, err := shop.Service.Skew(t.Context(), func() clock.Time { return clock.System().Add(wrong) })
		require.NoError(t, err)
		require.Equal(t, wrong != 0, skew > host.MaxSkew)
	}
}
