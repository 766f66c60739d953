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
	ctx := context.Background()
	store, release, err := database.Open(ctx, cfg)
	require.NoError(t, err)
	defer release()
	db, err := store.For(module)
	require.NoError(t, err)
	require.NoError(t, db.Update(ctx, func(tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	}))
}
