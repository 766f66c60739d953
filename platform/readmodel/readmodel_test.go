package readmodel_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
)

type M = testkit.M

const note = toy.Path + "/a"

// write returns a client of reader that has seen the write.
func write(writer, reader *testkit.Shop, text string) *testkit.Client {
	position := writer.Post(toy.Path, M{"name": "a", "text": text}).Is(201).Header.Get("Shopbell-Position")
	return reader.With("Shopbell-Position", position)
}

func TestAnEntryIsFilledOnceUntilItIsTouchedOrLapses(t *testing.T) {
	notes := &toy.Notes{}
	shop := testkit.New(t, notes.Module())
	toy.OutsideRedis(t, shop)
	shop.Start()
	expect := func(fills int64, want M) {
		t.Helper()
		shop.Get(note).Has(want)
		shop.Get(note).Has(want)
		require.Equal(t, fills, notes.Fills.Load())
	}
	expect(1, M{"code": "note_not_found"})
	shop.Post(toy.Path, M{"name": "a", "text": "ink", "fades_at": shop.Clock.In(time.Hour)}).Is(201)
	expect(2, M{"text": "ink"})
	shop.Clock.Advance(time.Hour - time.Microsecond)
	expect(2, M{"text": "ink"})
	shop.Clock.Advance(time.Microsecond)
	expect(3, M{"text": ""})
	shop.Rebuild()
	expect(4, M{"text": ""})
}

func TestAReadIsNeverOlderThanAWriteThatItsCallerHasSeen(t *testing.T) {
	shop := testkit.New(t, new(toy.Notes).Module())
	toy.OutsideRedis(t, shop)
	shop.Start()
	other := shop.Replica()
	var done atomic.Bool
	var readers sync.WaitGroup
	defer readers.Wait()
	defer done.Store(true)
	for _, replica := range []*testkit.Shop{shop, other} {
		readers.Go(func() {
			for last := int64(0); !done.Load(); {
				writes := replica.Get(note).Int("writes")
				if writes < last {
					t.Errorf("a read went back from %d to %d", last, writes)
				}
				last = writes
			}
		})
	}
	for i := range 40 {
		text := fmt.Sprint(i)
		write(shop, other, text).Get(note).Has(M{"text": text})
		shop.Get(note).Has(M{"text": text})
	}
	write(shop, other, "polled")
	testkit.Await(t, "a poll", func() (bool, any) { return other.Get(note).Str("text") == "polled", nil })
}

func TestReadsShareAFillUnlessItIsTooOldForThem(t *testing.T) {
	filling, proceed := make(chan struct{}), make(chan struct{})
	notes := &toy.Notes{Filled: sync.OnceFunc(func() { close(filling); <-proceed })}
	shop := testkit.Start(t, notes.Module())
	write(shop, shop, "old")
	var readers sync.WaitGroup
	readers.Go(func() { shop.Get(note) })
	<-filling
	write(shop, shop, "new")
	replies := make([]*testkit.Reply, 32)
	for i := range replies {
		readers.Go(func() { replies[i] = shop.Get(note) })
	}
	time.Sleep(50 * time.Millisecond) // lets them join the fill; one that is late only makes the test easier
	close(proceed)
	readers.Wait()
	for _, reply := range replies {
		reply.Has(M{"text": "new"})
	}
	require.Less(t, notes.Fills.Load(), int64(len(replies)/2))
}

func TestAFillThatFailsFailsNoOtherOfItsSnapshot(t *testing.T) {
	proceed := make(chan struct{})
	notes := &toy.Notes{Filled: func() { <-proceed }, Unreadable: map[string]bool{"5": true, "15": true, "25": true, "35": true}}
	shop := testkit.Start(t, notes.Module())
	replies := make([]*testkit.Reply, 40)
	for i := range replies {
		shop.Post(toy.Path, M{"name": i, "text": "whole"}).Is(201)
	}
	var readers sync.WaitGroup
	for i := range replies {
		readers.Go(func() { replies[i] = shop.Get(fmt.Sprint(toy.Path, "/", i)) })
	}
	time.Sleep(50 * time.Millisecond) // lets them queue for a snapshot; one that is late only makes the test easier
	close(proceed)
	readers.Wait()
	for i, reply := range replies {
		if notes.Unreadable[fmt.Sprint(i)] {
			reply.Refuses(503, "store_unavailable")
		} else {
			reply.Has(M{"name": fmt.Sprint(i), "text": "whole"})
		}
	}
}

func TestReplicasShareFillsButBelieveNothingOldOrBrokenInRedis(t *testing.T) {
	notes := &toy.Notes{}
	shop := testkit.New(t, notes.Module())
	client := toy.OutsideRedis(t, shop)
	shop.Start()
	other := shop.Replica()
	_, err := shop.Service.Journal("notes").Refresh() // to the epoch that the other began
	require.NoError(t, err)

	seen := write(shop, other, "old")
	shop.Get(note).Has(M{"text": "old"})
	seen.Get(note).Has(M{"text": "old"})
	require.EqualValues(t, 1, notes.Fills.Load())
	key := toy.RedisKey(shop, "notes.note:a")
	old, err := client.Get(t.Context(), key).Result()
	require.NoError(t, err)
	require.Positive(t, client.TTL(t.Context(), key).Val())

	for i, planted := range []string{old, "junk", "{}", "null"} {
		seen = write(shop, other, fmt.Sprint(i))
		require.NoError(t, client.Set(t.Context(), key, planted, time.Minute).Err())
		seen.Get(note).Has(M{"text": fmt.Sprint(i)})
	}
}

func TestReadsGoOnWithoutRedis(t *testing.T) {
	shop := testkit.New(t, new(toy.Notes).Module())
	server := toy.OwnRedis(t, shop)
	shop.Start()
	write(shop, shop, "cached").Get(note).Is(200)
	server.Close()
	for i := range 6 {
		write(shop, shop, fmt.Sprint(i)).Get(note).Has(M{"text": fmt.Sprint(i)})
	}
	shop.Get("/readyz").Is(200)
}
