// Package e2e_test runs the real binary, on the stack that SHOPBELL_TEST_DATABASE
// and SHOPBELL_TEST_REDIS name, or else on the embedded one.
package e2e_test

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	_ "github.com/shopbell/shopbell" // so that a change to the product outdates cached results
	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/platform/testkit"
)

// M is a JSON object.
type M = testkit.M

var build func() (string, error)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "shopbell-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	build = sync.OnceValues(func() (string, error) { return launch.Build(dir) })
	m.Run()
}

// binary returns the path of the product, which the first caller builds.
func binary(t *testing.T) string {
	t.Helper()
	path, err := build()
	require.NoError(t, err)
	return path
}

// newStore makes an empty store, and returns the flags that name it. Servers and
// tools that are given the same flags share it.
func newStore(t *testing.T) []string {
	t.Helper()
	db := testkit.NewDatabase(t)
	return []string{"--data-dir=" + db.DataDir, "--database=" + db.URL, "--redis=" + os.Getenv("SHOPBELL_TEST_REDIS")}
}

// server is a running `shopbell serve`, and a client that holds its admin key.
type server struct {
	*testkit.Client
	Process *launch.Server
}

// serve starts the product on a new store until the test ends.
func serve(t *testing.T, flags ...string) *server {
	t.Helper()
	return serveOn(t, newStore(t), flags...)
}

// serveOn is serve on a store from newStore. Of two flags with one name, the later counts.
func serveOn(t *testing.T, store []string, flags ...string) *server {
	t.Helper()
	process, err := launch.Shopbell(binary(t), t.TempDir(), append(append([]string{}, store...), flags...)...)
	require.NoError(t, err)
	s := &server{Client: testkit.NewClient(t, process.URL, process.Key), Process: process}
	t.Cleanup(func() {
		s.HTTP.CloseIdleConnections()
		if err := process.Stop(); err != nil {
			t.Error(err)
		} else if t.Failed() {
			t.Log("the server's log ends:\n" + process.Log())
		}
	})
	return s
}

// restart ends the process, by its Stop or Kill, and starts it again on the same address.
func (s *server) restart(t *testing.T, end func() error) {
	t.Helper()
	s.HTTP.CloseIdleConnections()
	require.NoError(t, end())
	require.NoError(t, s.Process.Start())
	s.HTTP.CloseIdleConnections()
}
