package notice_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/platform/problem"
)

func TestRetriesEndWhenAnyChannelHasHadItsAttempts(t *testing.T) {
	n := notice.Notification{Deliveries: []notice.Delivery{
		{State: notice.Failed, Attempts: make([]notice.Attempt, 10)},
		{State: notice.Failed, Attempts: make([]notice.Attempt, 99)},
	}}
	_, err := n.Retry(1)
	require.NoError(t, err)
	n.Deliveries[1].Attempts = make([]notice.Attempt, 100)
	_, err = n.Retry(1)
	require.Equal(t, "too_many_attempts", problem.Of(err).Code)
}
