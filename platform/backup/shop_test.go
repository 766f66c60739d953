package backup_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/backup"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/web"
)

// The test shop has two modules: a bell that is rung, and a wall that echoes it.

type rang struct {
	ID   id.ID  `json:"id"`
	Tune string `json:"tune"`
}

func (r rang) Stream() string { return r.ID.String() }

var (
	bellEvents = event.NewCatalog("bell", event.TypeOf[rang]("bell.rang", 1))
	wallEvents = event.NewCatalog("wall", event.TypeOf[rang]("wall.echoed", 1))
)

func schema(events *event.Catalog) journal.Schema {
	type row struct {
		ID   id.ID
		Tune string
	}
	table := journal.NewTable[id.ID](events.Module+"_tunes", func(r *rang) row { return row(*r) }, database.Index{"tune"})
	return journal.Schema{Events: events, Tables: []journal.Projection{table}, Project: func(tx *journal.Tx, e *event.Event) {
		if f, ok := e.Fact.(rang); ok {
			table.Insert(tx, f.ID, &f)
		}
	}}
}

// modules gives a wall that cannot take the tune "sour" until it is mended.
func modules(mended *atomic.Bool) []host.Module {
	return []host.Module{{Schema: schema(bellEvents), Mount: func(h *host.Host) error {
		web.Handle(h.Routes, "POST /{tune}", "Ring", func(ctx context.Context, in *struct {
			Tune string `path:"tune"`
		}) (rang, error) {
			return journal.Do(ctx, h.Journal, journal.Command[rang]{Decide: func(tx *journal.Tx) (rang, error) {
				r := rang{tx.NewID('b'), in.Tune}
				tx.Emit(r)
				return r, nil
			}})
		})
		return nil
	}}, {Schema: schema(wallEvents), Mount: func(h *host.Host) error {
		h.React(bellEvents, bus.FromBeginning, bus.On(func(r rang) journal.Effect {
			return journal.Effect{Decide: func(tx *journal.Tx) error {
				if r.Tune == "sour" && !mended.Load() {
					return errors.New("it hurts")
				}
				tx.Emit(r)
				return nil
			}}
		}))
		return nil
	}}}
}

func ignore(_, _ int64) {}

func export(t testing.TB, shop *testkit.Shop) string {
	var file bytes.Buffer
	_, err := backup.Export(t.Context(), shop.Service.Storage, &file, ignore)
	require.NoError(t, err)
	return file.String()
}

func attach(t testing.TB, shop *testkit.Shop) *host.Storage {
	store, release, err := database.Open(t.Context(), shop.Config.Database)
	require.NoError(t, err)
	t.Cleanup(release)
	s, err := host.AttachNew(t.Context(), modules(nil), store, clock.System, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	return s
}

func restore(t testing.TB, s *host.Storage, file string) error {
	_, err := backup.Import(t.Context(), s, strings.NewReader(file), ignore)
	return err
}

// sample is an export of three rings and their echoes: eight lines.
func sample(t testing.TB) string {
	shop := testkit.Start(t, modules(nil)...)
	for n := range 3 {
		shop.Keyed(fmt.Sprint(n)).Post(fmt.Sprint("/v1/bell/tune", n), nil).Is(200)
	}
	shop.Settle()
	defer shop.Stop()
	return export(t, shop)
}
