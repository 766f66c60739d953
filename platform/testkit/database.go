package testkit

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
)

// NewDatabase makes an empty store that is removed when the test ends.
func NewDatabase(t testing.TB) database.Config {
	cfg := database.Config{DataDir: t.TempDir(), URL: os.Getenv("SHOPBELL_TEST_DATABASE")}
	if cfg.URL == "" {
		return cfg
	}
	own, err := url.Parse(cfg.URL)
	require.NoError(t, err)
	name := "test_" + strings.ToLower(rand.Text()[:12])
	drop := "DROP SCHEMA " + name
	if strings.HasPrefix(own.Scheme, "postgres") {
		query := own.Query()
		query.Set("search_path", name)
		own.RawQuery, drop = query.Encode(), drop+" CASCADE"
	} else {
		own.Path = "/" + name
	}
	Exec(t, cfg, "", "CREATE SCHEMA "+name)
	t.Cleanup(func() { Exec(t, cfg, "", drop) })
	return database.Config{DataDir: cfg.DataDir, URL: own.String()}
}

// Exec runs a statement behind the server's back, in the database that holds a module's tables.
func Exec(t testing.TB, cfg database.Config, module, statement string, args ...any) {
	t.Helper()
	update(t, cfg, module, func(ctx context.Context, tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	})
}

// Tamper lets change rewrite each stored event of a module.
func Tamper(t testing.TB, cfg database.Config, module string, change func(*event.Event)) {
	t.Helper()
	update(t, cfg, module, func(ctx context.Context, tx *database.Tx) error {
		var packs [][]byte
		err := tx.NewSelect().Table(module+"_log").Column("pack").Scan(ctx, &packs)
		for i := 0; err == nil && i < len(packs); i++ {
			events, damage := event.Unpack(packs[i])
			require.NoError(t, damage)
			for i := range events {
				change(&events[i])
			}
			_, err = tx.ExecContext(ctx, "UPDATE "+module+"_log SET pack = ? WHERE position = ?", event.Pack(events), events[len(events)-1].Position)
		}
		return err
	})
}

func update(t testing.TB, cfg database.Config, module string, write func(context.Context, *database.Tx) error) {
	t.Helper()
	ctx := context.Background()
	store, release, err := database.Open(ctx, cfg)
	require.NoError(t, err)
	defer release()
	db, err := store.For(module)
	require.NoError(t, err)
	require.NoError(t, db.Update(ctx, func(tx *database.Tx) error { return write(ctx, tx) }))
}
