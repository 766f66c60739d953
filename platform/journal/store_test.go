package journal_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
)

func TestANewerStoreIsRefused(t *testing.T) {
	for _, column := range []string{"format", "version"} {
		shop := start(t)
		shop.Stop()
		testkit.Exec(t, shop.Config.Database, "notes", "UPDATE notes_head SET "+column+" = 99")
		require.ErrorContains(t, shop.TryStart(), "upgrade this binary")
	}
}

func TestAReplicaStopsWritingOnceANewerOneHasChangedTheStore(t *testing.T) {
	shop := start(t)
	old := shop.Replica()
	newer := new(toy.Notes).Module()
	newer.Schema.Version++
	shop.Restart(newer)
	old.Post(toy.Path, M{"name": "a"}).Refuses(503, "store_changed")
	old.Get("/readyz").Refuses(503, "store_changed")
	shop.Post(toy.Path, M{"name": "a"}).Is(201).Has(M{"writes": 1})
}

func TestChangedOrMissingTablesAreRebuiltFromTheLog(t *testing.T) {
	type seen struct{ Stream string }
	streams := journal.NewTable[string]("notes_streams", func(s *seen) seen { return *s })
	wider := func(m host.Module) host.Module {
		project := m.Schema.Project
		m.Schema.Tables = append(m.Schema.Tables, streams)
		m.Schema.Project = func(tx *journal.Tx, e *event.Event) {
			project(tx, e)
			streams.Upsert(tx, e.Stream, func(s *seen) { s.Stream = e.Stream })
		}
		return m
	}
	shop := start(t)
	shop.Post(toy.Path, M{"name": "a", "text": "kept"}).Is(201)
	shop.Restart(wider(new(toy.Notes).Module()))
	found, err := streams.Find(t.Context(), notes(shop).DB, "a")
	require.NoError(t, err)
	require.Equal(t, &seen{"a"}, found)

	shop.Stop()
	testkit.Exec(t, shop.Config.Database, "notes", "DROP TABLE notes_notes")
	shop.Start()
	shop.Get(toy.Path + "/a").Has(M{"text": "kept", "writes": 1})
}

func TestAHeadThatWentBackEndsTheEpoch(t *testing.T) {
	shop := start(t)
	lost := shop.Keyed("k").Post(toy.Path, M{"name": "lost"}).Is(201)
	shop.Get(toy.Path + "/lost").Is(200)
	before := notes(shop).Mark()
	for _, restore := range []string{"DELETE FROM notes_notes", "DELETE FROM notes_log", "UPDATE notes_head SET position = 0"} {
		testkit.Exec(t, shop.Config.Database, "notes", restore)
	}

	// The new history reaches the same position as the old one.
	other := shop.Post(toy.Path, M{"name": "other"}).Is(201)
	require.Equal(t, lost.Header.Get("Shopbell-Position"), other.Header.Get("Shopbell-Position"))
	require.NotEqual(t, before.Epoch, notes(shop).Mark().Epoch)
	shop.Get(toy.Path+"/lost").Refuses(404, "note_not_found")
}
