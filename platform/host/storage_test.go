package host_test

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
)

var quiet = slog.New(slog.DiscardHandler)

func newStore(t *testing.T) *database.Store {
	store, release, err := database.Open(t.Context(), testkit.NewDatabase(t))
	require.NoError(t, err)
	t.Cleanup(release)
	return store
}

func module(name string, tables ...journal.Projection) host.Module {
	return host.Module{Schema: journal.Schema{Events: event.NewCatalog(name), Tables: tables}}
}

// spy is a table that tells when its journal is being opened.
type spy func()

func (s spy) Describe() *database.Table {
	s()
	return database.Describe[struct{ ID int }]("bell_spy")
}

func TestAnImportThatDiesWhileAServerStartsIsNotServed(t *testing.T) {
	store, begun := newStore(t), false
	bell := module("bell", spy(func() {
		if !begun {
			begun = true
			require.NoError(t, host.SetImporting(t.Context(), store, true))
		}
	}))
	_, _, err := host.OpenStorage(t.Context(), []host.Module{bell}, store, clock.System, quiet)
	require.ErrorContains(t, err, "has not finished")
}

func TestAToolNamesTheLogThatIsLost(t *testing.T) {
	store, modules := newStore(t), []host.Module{module("bell"), module("wall")}
	_, err := host.Attach(t.Context(), modules, store, clock.System, quiet)
	require.ErrorContains(t, err, "holds no Shopbell store")

	_, release, err := host.OpenStorage(t.Context(), modules[:1], store, clock.System, quiet)
	require.NoError(t, err)
	release()
	_, err = host.Attach(t.Context(), modules, store, clock.System, quiet)
	require.ErrorContains(t, err, "has no log of wall;")
}
