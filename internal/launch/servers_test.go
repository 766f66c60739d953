//go:build servers

package launch

import (
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

func TestPostgresKeepsItsDataAcrossACrash(t *testing.T) { testDatabase(t, Postgres) }

func TestMariaDBKeepsItsDataAcrossACrash(t *testing.T) { testDatabase(t, MariaDB) }

func testDatabase(t *testing.T, start func(string, ...string) (*Database, error)) {
	d, err := start(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, d.Stop()) })
	fresh, err := d.NewDatabase()
	require.NoError(t, err)
	require.Contains(t, fresh, "/shop1")

	require.NoError(t, d.Kill())
	require.Error(t, d.ping(t.Context()))
	require.NoError(t, d.Start())
	require.NoError(t, d.exec(t.Context(), "DROP DATABASE shop1"))
}

func TestRedisTakesItsArgumentsAgainAfterACrash(t *testing.T) {
	r, err := Redis(t.TempDir(), "--appendonly", "yes", "--appendfsync", "always")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.Stop()) })
	client := redis.NewClient(&redis.Options{Addr: r.Address})
	defer client.Close()
	require.NoError(t, client.Set(t.Context(), "stock", "7", 0).Err())

	require.NoError(t, r.Kill())
	require.NoError(t, r.Start())
	require.Equal(t, "7", client.Get(t.Context(), "stock").Val())
}
