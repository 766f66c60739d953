package backup_test

import (
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/backup"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestEverythingComesThrough(t *testing.T) {
	var mended atomic.Bool
	old := testkit.New(t, modules(&mended)...)
	old.Config.Deployment.TimeZone = "Asia/Tokyo"
	old.Start()
	first := old.Keyed("k").Post("/v1/bell/钟%22%3C", nil).Is(200)
	last := old.Post("/v1/bell/sour", nil).Is(200)
	testkit.Await(t, "parking", func() (bool, any) { return old.Get("/v1/parked").Int("items.#") == 1, nil })
	file := export(t, old)
	require.NotContains(t, file, old.Service.Deployment.Secret)
	require.NotContains(t, file, old.Service.Deployment.ID)

	shop := testkit.New(t, modules(&mended)...)
	shop.Config.Deployment.TimeZone = ""
	require.NoError(t, restore(t, attach(t, shop), file))
	shop.Start()
	require.Equal(t, file, export(t, shop))
	require.Equal(t, first.Body, shop.Keyed("k").Post("/v1/bell/钟%22%3C", nil).Is(200).Body)
	// The clock stands still, so only the restored tick keeps this id new.
	require.Greater(t, shop.Post("/v1/bell/new", nil).Str("id"), last.Str("id"))

	shop.Get("/v1/parked?consumer=wall.bell").Has(testkit.M{"items.0.error": "it hurts", "items.0.id": "wall.bell:2"})
	shop.Get("/v1/parked?consumer=wall").Refuses(404, "consumer_not_found")
	require.Contains(t, shop.Get("/metrics").Is(200).Body, `shopbell_consumer_parked{consumer="wall.bell"} 1`)
	shop.With("Authorization", "").Get("/metrics").Refuses(401, "unauthorized")
	shop.Post("/v1/parked/retry", nil).Has(testkit.M{"taken": 0, "parked.#": 1})
	mended.Store(true)
	shop.Post("/v1/parked/retry", "{}").Has(testkit.M{"taken": 1, "parked.#": 0})
	shop.AwaitSettled().Has(testkit.M{"heads.bell": 3, "heads.wall": 3, "time_zone": "Asia/Tokyo"})
}

func TestAnExportUnderLoadIsConsistent(t *testing.T) {
	busy := testkit.Start(t, modules(nil)...)
	var stop atomic.Bool
	var ringers sync.WaitGroup
	for range 4 {
		ringers.Go(func() {
			for !stop.Load() {
				busy.Post("/v1/bell/ding", nil).Is(200)
			}
		})
	}
	testkit.Await(t, "echoes", func() (bool, any) { return busy.Get("/v1/status").Int("heads.wall") > 50, nil })
	files := []string{export(t, busy), export(t, busy)}
	stop.Store(true)
	ringers.Wait()
	for _, file := range files {
		shop := testkit.New(t, modules(nil)...)
		require.NoError(t, restore(t, attach(t, shop), file))
		shop.Start()
		status := shop.AwaitSettled()
		require.Equal(t, status.Int("heads.bell"), status.Int("heads.wall"))
	}
}

func TestADamagedFileIsRefusedAtItsLine(t *testing.T) {
	file := sample(t)
	lines := slices.Collect(strings.Lines(file))
	shop := testkit.New(t, modules(nil)...)
	store := attach(t, shop)
	for want, damaged := range map[string]string{
		"line 1: not the start":       "",
		"line 1: the checksum":        strings.Replace(file, "UTC", "CET", 1),
		"line 3: the checksum":        strings.Replace(file, "tune1", "tune7", 1),
		"line 4: the checksum":        strings.Replace(file, lines[3], "", 1),
		"line 6: the checksum":        strings.Join(lines[:5], "") + lines[5][:40],
		"line 7: the file ends":       strings.Join(lines[:6], ""),
		"line 8: the file ends":       strings.Join(lines[:7], ""),
		"line 9: there is more after": file + file,
	} {
		require.ErrorContains(t, restore(t, store, damaged), want)
	}
	shop.Start()
	shop.AwaitSettled().Has(testkit.M{"heads.bell": 0, "heads.wall": 0})
	shop.Stop()

	require.NoError(t, restore(t, store, "\ufeff"+strings.ReplaceAll(file, "\n", "\r\n\r\n")))
	require.ErrorContains(t, restore(t, store, file), "already has events")
	shop.Start()
	require.Equal(t, lines[1][:100], strings.Split(export(t, shop), "\n")[1][:100])
	shop.Post("/v1/bell/more", nil).Is(200)
	shop.AwaitSettled().Has(testkit.M{"heads.bell": 4, "heads.wall": 4})
}

func TestAnUnfinishedImportIsNotServed(t *testing.T) {
	file := sample(t)
	shop := testkit.New(t, modules(nil)...)
	store := attach(t, shop)
	require.NoError(t, restore(t, store, file))
	require.NoError(t, host.SetImporting(t.Context(), store.Store, true)) // as if killed before its last step
	require.ErrorContains(t, shop.TryStart(), "has not finished")
	require.NoError(t, restore(t, store, file))
	shop.Start()
	shop.AwaitSettled().Has(testkit.M{"heads.bell": 3, "heads.wall": 3})
}

func TestAStoreThatCouldNotBeRestoredIsNotExported(t *testing.T) {
	shop := testkit.New(t, modules(nil)...)
	store := attach(t, shop)
	require.NoError(t, restore(t, store, sample(t)))
	testkit.Exec(t, shop.Config.Database, "wall", "UPDATE wall_checkpoints SET position = 9")
	_, err := backup.Export(t.Context(), store, io.Discard, ignore)
	require.ErrorContains(t, err, "wall.bell has handled bell up to 9, but that log ends at 3")
}
