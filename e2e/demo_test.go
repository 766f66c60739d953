package e2e_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/platform/testkit"
)

// startDemo runs `shopbell demo` until it has told its story, and returns its address and its way to sign in.
func startDemo(t *testing.T, env ...string) (process *launch.Process, url, signIn, keyFile string) {
	t.Helper()
	ending := regexp.MustCompile(`The console is at (\S+)\nSign in by opening (\S+)\s+or with the key in (.+)\n`)
	process = &launch.Process{
		Path: binary(t), Args: []string{"demo", "--listen=127.0.0.1:0"}, Dir: t.TempDir(),
		Env: append(append(os.Environ(), "SHOPBELL_API_KEY=", "TMPDIR="+t.TempDir()), env...),
		Ready: func(context.Context) error {
			found := ending.FindStringSubmatch(process.Log())
			if found == nil {
				return errors.New("the sale is still on")
			}
			url, signIn, keyFile = found[1], found[2], found[3]
			return nil
		},
	}
	require.NoError(t, process.Start())
	t.Cleanup(func() { require.NoError(t, process.Stop()) })
	return process, url, signIn, keyFile
}

func TestDemoSellsOutAndTouchesNothingElse(t *testing.T) {
	data := t.TempDir()
	// The server would refuse to start with any of these but the first.
	process, url, _, keyFile := startDemo(t, "SHOPBELL_DATA_DIR="+data, "SHOPBELL_DATABASE=unusable", "SHOPBELL_REDIS=unusable", "SHOPBELL_WEBHOOK_URL=unusable")
	stored, err := os.ReadFile(keyFile)
	require.NoError(t, err)
	key, story := strings.TrimSpace(string(stored)), process.Log()
	require.False(t, strings.Contains(story, key), "the key was printed")
	require.Contains(t, story, "300 of 300 units sold")
	require.NotContains(t, story, "FAIL")

	api := testkit.NewClient(t, url, key)
	api.Get("/v1/seckill/sales/demo").Has(M{"items.0.sold": 300, "items.0.held": 0})
	require.Len(t, api.All("/v1/ordering/orders?status=paid&limit=1000"), 300)
	require.NotEmpty(t, api.All("/v1/ordering/orders?status=closed"))
	require.NotEmpty(t, api.All("/v1/ordering/orders?refund_due=true"))
	require.Contains(t, api.Get("/").Is(200).Body, "<title>Shopbell</title>")

	api.HTTP.CloseIdleConnections()
	running, err := os.FindProcess(process.Pid())
	require.NoError(t, err)
	require.NoError(t, running.Signal(syscall.SIGHUP))
	testkit.Await(t, "a closed terminal to delete the folder", func() (bool, any) {
		_, err := os.Stat(filepath.Dir(keyFile))
		return errors.Is(err, os.ErrNotExist), err
	})
	require.NoDirExists(t, filepath.Join(process.Dir, "data"))
	touched, err := os.ReadDir(data)
	require.NoError(t, err)
	require.Empty(t, touched)
}
