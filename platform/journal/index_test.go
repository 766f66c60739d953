package journal_test

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
)

// passIndexing writes enough for the log's index to be extended, and waits until it has been.
func passIndexing(t *testing.T, shop *testkit.Shop) {
	j := notes(shop)
	before := j.Mark().Position
	facts := make([]event.Fact, 32<<10)
	for i := range facts {
		facts[i] = event.Noted{}
	}
	shop.Publish(toy.NoteEvents, facts...)
	testkit.Await(t, "the index to grow", func() (bool, any) {
		var indexed int64
		require.NoError(t, j.DB.NewSelect().Table("notes_head").Column("indexed_to").Scan(t.Context(), &indexed))
		return indexed > before, indexed
	})
}

func TestKeysAreFoundInTheIndexAndInTheTailOnAnyReplica(t *testing.T) {
	shop := start(t)
	other, replies := shop.Replica(), map[string]string{}
	for round := range 3 {
		if round > 0 {
			passIndexing(t, shop)
		}
		for i, writer := range []*testkit.Shop{shop, other} {
			key := fmt.Sprint(round, "-", i)
			replies[key] = writer.Keyed(key).Post(toy.Path, M{"name": "a"}).Is(201).Body
		}
		for _, reader := range []*testkit.Shop{shop, other, shop.Replica()} {
			for key, first := range replies {
				require.Equal(t, first, reader.Keyed(key).Post(toy.Path, M{"name": "a"}).Is(201).Body, key)
			}
		}
	}
	shop.Get(toy.Path + "/a").Has(M{"writes": 6})
}

func TestAFilteredReadGivesWhatAWholeReadHolds(t *testing.T) {
	shop := start(t)
	j := notes(shop)
	for round := range 2 {
		if round > 0 {
			passIndexing(t, shop)
		}
		// More commits than one look at the index returns.
		for i := range 70 {
			minted := shop.Post(toy.Path, M{"name": "often"}).Str("id")
			if i%30 == 0 {
				shop.Post(toy.Path+"/batch", M{"requests": []M{{"name": minted}, {"name": "often"}, {"name": minted}}}).Is(200)
			}
		}
	}
	readAll := func(f journal.Filter) (all []event.Event) {
		for {
			page, err := j.Read(t.Context(), f)
			require.NoError(t, err)
			require.LessOrEqual(t, len(page), f.Limit)
			if len(page) == 0 {
				return all
			}
			all, f.After = append(all, page...), page[len(page)-1].Position
		}
	}
	whole := readAll(journal.Filter{Limit: 1000})
	require.Len(t, whole, int(j.Mark().Position))
	byStream, byStory := map[string][]event.Event{}, map[journal.Filter][]event.Event{}
	for _, e := range whole {
		if e.Type != "request.noted" {
			story := journal.Filter{Correlation: e.Correlation, Limit: 1}
			byStream[e.Stream], byStory[story] = append(byStream[e.Stream], e), append(byStory[story], e)
		}
	}
	for stream, want := range byStream {
		require.Equal(t, want, readAll(journal.Filter{Stream: stream, Limit: 1000}))
		require.Equal(t, want[:len(want)-1], readAll(journal.Filter{Stream: stream, Through: want[len(want)-1].Position - 1, Limit: 7}))
	}
	for story, want := range byStory {
		require.Equal(t, want, readAll(story))
	}
	require.Empty(t, readAll(journal.Filter{Stream: "never", Limit: 1}))
}

func TestDamageToTheLogIsNamedAndNeverReadAsEvents(t *testing.T) {
	for damage, want := range map[string]string{
		"DELETE FROM notes_log WHERE position = 2":                           "has lost an event after position 1",
		"DELETE FROM notes_log WHERE position = 3":                           "has lost an event after position 2",
		"UPDATE notes_log SET pack = substr(pack, 1, 20) WHERE position = 2": "cannot be read at position 2",
	} {
		shop := start(t)
		for range 3 {
			shop.Post(toy.Path, M{"name": "a"}).Is(201)
		}
		require.NoError(t, notes(shop).CheckLog(t.Context(), 3))
		testkit.Exec(t, shop.Config.Database, "notes", damage)
		err := notes(shop).CheckLog(t.Context(), 3)
		require.ErrorIs(t, err, journal.ErrDamaged)
		require.ErrorContains(t, err, want)
	}
}

func TestKeysAreFoundAfterARestoreThatOnlyTheTailSaw(t *testing.T) {
	cfg := testkit.NewDatabase(t)
	store, release, err := database.Open(t.Context(), cfg)
	require.NoError(t, err)
	defer release()
	db, err := store.For("notes")
	require.NoError(t, err)
	open := func() *journal.Journal { // which, unlike a server's, does not poll
		j, err := journal.Open(t.Context(), db, new(toy.Notes).Module().Schema, clock.System, slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		return j
	}
	lost, survivor := open(), open()
	defer survivor.Close()
	_, err = journal.Do(t.Context(), lost, toy.Write(toy.Draft{Name: "a"}))
	require.NoError(t, err)
	lost.Close()
	seen, err := survivor.Read(t.Context(), journal.Filter{Stream: "a", Limit: 1})
	require.NoError(t, err)
	require.Len(t, seen, 1)
	for _, restore := range []string{"DELETE FROM notes_notes", "DELETE FROM notes_log", "UPDATE notes_head SET position = 0"} {
		testkit.Exec(t, cfg, "notes", restore)
	}
	write := toy.Write(toy.Draft{Name: "b"})
	write.Key, err = journal.NewKey("scope", "k", nil)
	require.NoError(t, err)
	for range 2 {
		note, err := journal.Do(t.Context(), survivor, write)
		require.NoError(t, err)
		require.Equal(t, 1, note.Writes)
	}
}
