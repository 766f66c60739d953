//go:build servers

package e2e_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun"
	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
)

// shopOn starts a shop with one sale, on a database server of its own.
func shopOn(t *testing.T, start func(string, ...string) (*launch.Database, error)) (*testkit.Shop, *journal.Journal) {
	t.Parallel()
	db, err := start(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Kill()) })
	shop := testkit.New(t, shopbell.Modules(shopbell.Config{})...)
	shop.Config.Database.URL = db.URL
	shop.Start()
	openSale(&server{Client: shop.Client}, "launch", 1)
	return shop, shop.Service.Journal("seckill")
}

const lockHead = "SELECT id FROM seckill_head WHERE id = 1 FOR UPDATE"

// swapTables does what ends a replay, up to but not including the new epoch.
func swapTables(ctx context.Context, j *journal.Journal, meanwhile func(*database.Tx)) error {
	var pairs []database.Swap
	for _, p := range j.Schema.Tables {
		table := p.Describe()
		pairs = append(pairs, database.Swap{Built: table.Name + "__built", Live: table.Name})
		if err := j.DB.CreateBare(ctx, table, table.Name+"__built"); err != nil {
			return err
		}
	}
	return j.DB.Update(ctx, func(tx *database.Tx) error {
		if _, err := tx.ExecContext(ctx, lockHead); err != nil {
			return err
		}
		return tx.Swap(ctx, func(tx *database.Tx) error {
			meanwhile(tx)
			_, err := tx.ExecContext(ctx, "INSERT INTO seckill_sales__built SELECT * FROM seckill_sales")
			return err
		}, pairs)
	})
}

// MySQL renames the tables before the new epoch commits, and would hide their rows from a snapshot that began earlier.
func TestASnapshotThatStraddlesASwapSeesWholeTables(t *testing.T) {
	_, seckill := shopOn(t, launch.MariaDB)
	var swap errgroup.Group
	var sales int
	_, err := seckill.Snapshot(t.Context(), func(ctx context.Context, db bun.IDB) error {
		swapping, done := context.WithTimeout(ctx, 2*time.Second)
		swap.Go(func() error { defer done(); return swapTables(t.Context(), seckill, func(*database.Tx) {}) })
		<-swapping.Done()
		return db.NewSelect().Table("seckill_sales").ColumnExpr("count(*)").Scan(ctx, &sales)
	})
	require.NoError(t, err)
	require.Equal(t, 1, sales)
	require.NoError(t, swap.Wait())
}

// If the server took it for frozen, writers would go on in tables that are about to be replaced.
func TestASlowSwapKeepsTheHead(t *testing.T) {
	_, seckill := shopOn(t, launch.MariaDB)
	require.NoError(t, swapTables(t.Context(), seckill, func(finishing *database.Tx) {
		for range 7 {
			_, err := finishing.ExecContext(t.Context(), "DO SLEEP(1)")
			require.NoError(t, err)
			_, err = seckill.DB.ExecContext(t.Context(), lockHead+" NOWAIT")
			require.Error(t, err)
		}
	}))
}

func TestAHolderThatFreezesInALongAnswerIsEvicted(t *testing.T) {
	for query, start := range map[string]func(string, ...string) (*launch.Database, error){
		"generate_series(1, 100000)": launch.Postgres,
		"seq_1_to_100000":            launch.MariaDB,
	} {
		t.Run(query, func(t *testing.T) {
			shop, seckill := shopOn(t, start)
			tx, err := seckill.DB.Begin(t.Context())
			require.NoError(t, err)
			defer tx.End()
			_, err = tx.ExecContext(t.Context(), lockHead)
			require.NoError(t, err)
			unread, err := tx.QueryContext(t.Context(), "SELECT repeat('x', 1000) FROM "+query)
			require.NoError(t, err)
			defer unread.Close()
			require.NoError(t, unread.Err())
			shop.Post("/v1/seckill/sales/launch/reservations", M{"user_id": "ada"}).Is(201)
		})
	}
}

func TestAReplicaWhoseClockDisagreesIsNotReady(t *testing.T) {
	db, err := launch.MariaDB(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Kill()) })
	s := serve(t, "--database="+db.URL)

	// MariaDB lets a session set its own clock.
	s.Process.Args = append(s.Process.Args, fmt.Sprintf("--database=%s?timestamp=%d", db.URL, time.Now().Add(-time.Hour).Unix()))
	s.Process.Ready = launch.AnswersOK(s.URL + "/healthz")
	s.restart(t, s.Process.Stop)
	s.Get("/readyz").Refuses(503, "clock_skew")
}
