package main

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

func TestBatchesHoldEachWinnerOnceWithAKeyOfTheirOwn(t *testing.T) {
	hot := sale{id: "hot", stock: 250, firstBuyer: 7, keyed: true}
	job := hot.batchedWinners(1, 100)
	users, keys := []string{}, map[string]bool{}
	for n := range job.Count {
		var r load.Request
		job.Build(n, &r)
		require.True(t, gjson.ValidBytes(r.Body), "%s", r.Body)
		for _, purchase := range gjson.GetBytes(r.Body, "requests").Array() {
			require.Equal(t, hot.winner(len(users)), purchase.Get("user_id").String())
			users = append(users, purchase.Get("user_id").String())
			keys[purchase.Get("idempotency_key").String()] = true
		}
	}
	require.Len(t, users, hot.stock)
	require.Len(t, keys, hot.stock)
}

func TestAMissingCountIsNotTakenForZero(t *testing.T) {
	want := map[string]int{"available": 0}
	require.NoError(t, wantCounts(gjson.Parse(`{"available":0}`), want))
	require.Error(t, wantCounts(gjson.Parse(`{"available":1}`), want))
	require.Error(t, wantCounts(gjson.Parse(`{}`), want))
}
