package bus_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
)

type M = testkit.M

func newShop(t *testing.T, react func(toy.Written) journal.Effect) *testkit.Shop {
	return testkit.New(t, new(toy.Notes).Module(), toy.Copies(bus.FromBeginning, react))
}

func write(shop *testkit.Shop, name string, texts ...string) {
	for _, text := range texts {
		shop.Post(toy.Path, M{"name": name, "text": text}).Is(201)
	}
}

func copied(shop *testkit.Shop) (texts []string) {
	for _, w := range testkit.Facts[toy.Written](shop, toy.CopyEvents) {
		texts = append(texts, w.Text)
	}
	return texts
}

func TestEachEventTakesEffectOnceAndInOrderAcrossReplicas(t *testing.T) {
	shop := newShop(t, toy.Copy)
	toy.OutsideRedis(t, shop)
	shop.Start()
	replicas := []*testkit.Shop{shop, shop.Replica()}
	var texts []string
	for i := range 40 {
		texts = append(texts, fmt.Sprint(i))
		write(replicas[i%2], "a", texts[i])
	}
	shop.Settle()
	require.Equal(t, texts, copied(shop))
	story := shop.Get("/v1/notes/events?after=6").Str("items.0.correlation_id")
	shop.Get("/v1/copies/events?correlation_id=" + story).Has(M{"items.#.causation_id": []string{"notes:7"}})
}

func TestRepeatedForeignAndBrokenPagesChangeNothing(t *testing.T) {
	shop := newShop(t, toy.Copy)
	client := toy.OutsideRedis(t, shop)
	shop.Start()
	write(shop, "a", "1", "2")
	shop.Settle()

	source := shop.Service.Journal("notes")
	head := source.Mark()
	old, err := source.Read(t.Context(), journal.Filter{Limit: 10})
	require.NoError(t, err)
	for _, values := range []M{
		{"payload": bus.EncodePage(head, old)},
		{"payload": bus.EncodePage(journal.Mark{Epoch: head.Epoch + 1, Position: head.Position + 2}, old)},
		{"payload": bus.EncodePage(journal.Mark{Epoch: head.Epoch, Position: head.Position + 100}, nil)},
		{"payload": "not a page"},
		{"something": "else"},
	} {
		require.NoError(t, client.XAdd(t.Context(), &redis.XAddArgs{Stream: toy.RedisKey(shop, "events:notes"), Values: values}).Err())
	}
	write(shop, "a", "3", "4")
	shop.Settle()
	require.Equal(t, []string{"1", "2", "3", "4"}, copied(shop))
}

func TestWhatRedisLostIsReadFromTheLog(t *testing.T) {
	shop := newShop(t, toy.Copy)
	server := toy.OwnRedis(t, shop)
	shop.Start()
	write(shop, "a", "before")
	shop.Settle()

	server.FlushAll()
	write(shop, "a", "flushed")
	shop.Settle()

	address := server.Addr()
	server.Close()
	write(shop, "a", "away")
	shop.Restart()
	write(shop, "a", "started without it")
	server = miniredis.NewMiniRedis() // one that was closed serves no blocking read again
	require.NoError(t, server.StartAddr(address))
	defer server.Close()
	shop.Settle()
	require.Equal(t, []string{"before", "flushed", "away", "started without it"}, copied(shop))
}

func TestANewConsumerStartsWhereItDeclaresAndOnlyOnce(t *testing.T) {
	for start, want := range map[bus.Start][]string{bus.FromBeginning: {"old", "new", "missed"}, bus.FromNow: {"new", "missed"}} {
		notes, copies := new(toy.Notes).Module(), toy.Copies(start, toy.Copy)
		shop := testkit.Start(t, notes)
		write(shop, "a", "old")
		shop.Restart(notes, copies)
		write(shop, "a", "new")
		shop.Restart(notes)
		write(shop, "a", "missed")
		shop.Restart(notes, copies)
		shop.Settle()
		require.Equal(t, want, copied(shop))
	}
}

func TestACheckpointBeyondItsSourceIsRefused(t *testing.T) {
	shop := newShop(t, toy.Copy)
	shop.Start()
	shop.Stop()
	testkit.Exec(t, shop.Config.Database, "copies", "UPDATE copies_checkpoints SET position = 5")
	require.ErrorContains(t, shop.TryStart(), "restore all modules from the same backup")
}

func FuzzPage(f *testing.F) {
	e := event.Event{Position: 1, Stream: "a", Type: "note.written", Version: 1, At: 5, Correlation: 9, Causation: "x:1", Data: []byte(`{}`)}
	whole := bus.EncodePage(journal.Mark{Epoch: 7, Position: 2}, []event.Event{e, e})
	for cut := range len(whole) + 1 {
		f.Add(whole[:cut])
	}
	f.Add(bus.EncodePage(journal.Mark{Position: math.MaxInt64}, []event.Event{e}))
	f.Add(bus.EncodePage(journal.Mark{Position: -1}, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		head, events, err := bus.DecodePage(data)
		if err != nil {
			require.Empty(t, events)
			return
		}
		for i, e := range events {
			require.Positive(t, e.Position)
			require.Equal(t, head.Position-int64(len(events)-1-i), e.Position)
		}
		sameHead, sameEvents, err := bus.DecodePage(bus.EncodePage(head, events))
		require.NoError(t, err)
		require.Equal(t, head, sameHead)
		require.Equal(t, events, sameEvents)
	})
}
