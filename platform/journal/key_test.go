package journal_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
)

func TestAKeyGivesTheFirstSuccessAgain(t *testing.T) {
	shop := start(t)
	first := shop.Keyed("k").Post(toy.Path, `{"name":"7","text":"x"}`).Is(201)
	for _, disturb := range []func(){func() {}, func() { shop.Restart() }, shop.Rebuild} {
		disturb()
		require.Equal(t, first.Body, shop.Keyed("k").Post(toy.Path, `{ "text": "x", "name": 7 }`).Is(201).Body)
		shop.Keyed("k").Post(toy.Path, M{"name": "7", "text": "y"}).Refuses(422, "idempotency_key_reused")
	}
	shop.Get(toy.Path + "/7").Has(M{"writes": 1})
	shop.Keyed("K").Post(toy.Path, M{"name": "7", "text": "x"}).Has(M{"writes": 2})
	shop.Keyed("k").Post(toy.Path+"/batch", M{"requests": []M{{"name": "7"}}}).Has(M{"results.0.writes": 3})
}

func TestARefusalIsNotRemembered(t *testing.T) {
	shop := start(t)
	shop.Post(toy.Path, M{"name": "a"}).Is(201)
	shop.Keyed("k").Post(toy.Path, M{"name": "a", "fresh": true}).Refuses(409, "note_exists")
	shop.Keyed("k").Post(toy.Path, M{"name": "b", "fresh": true}).Is(201)
}

func TestRacingRetriesOnTwoReplicasActOnce(t *testing.T) {
	shop := start(t)
	replicas := []*testkit.Shop{shop, shop.Replica()}
	replies := make([]*testkit.Reply, 16)
	var running sync.WaitGroup
	for i := range replies {
		running.Go(func() { replies[i] = replicas[i%2].Keyed("k").Post(toy.Path, M{"name": "a"}) })
	}
	running.Wait()
	for _, reply := range replies {
		reply.Is(201).Has(M{"id": replies[0].Str("id"), "writes": 1})
	}
	shop.Get("/v1/notes/events").Has(M{"items.#": 1})
}

func TestASuccessWithNoEventIsRemembered(t *testing.T) {
	shop := start(t)
	key, err := journal.NewKey("scope", "k", nil)
	require.NoError(t, err)
	for offered := 1; offered <= 2; offered++ {
		got, err := journal.Do(t.Context(), notes(shop), journal.Command[int]{Key: key, Decide: func(*journal.Tx) (int, error) { return offered, nil }})
		require.NoError(t, err)
		require.Equal(t, 1, got)
	}
	shop.Get("/v1/notes/events").Has(M{"items.#.type": []string{"request.noted"}})
}

func TestEachItemOfABatchHasItsOwnKey(t *testing.T) {
	shop := start(t)
	a := M{"name": "a", "idempotency_key": "1"}
	body := M{"requests": []M{a, a, {"name": "b", "idempotency_key": "1"}, {"name": "a", "fresh": true}, {"name": "a"}}}
	// The request's own key is spelt like an item's.
	first := shop.Keyed("1").Post(toy.Path+"/batch", body).Is(200)
	minted := first.Str("results.0.id")
	first.Has(M{"results.1.id": minted, "results.2.code": "idempotency_key_reused", "results.3.taken_by": minted, "results.4.writes": 2})

	require.JSONEq(t, first.Body, shop.Keyed("1").Post(toy.Path+"/batch", body).Is(200).Body)
	shop.Post(toy.Path+"/batch", M{"requests": []M{{"name": "c"}, a}}).Has(M{"results.1.id": minted})
	shop.Get(toy.Path + "/a").Has(M{"writes": 2})
}
