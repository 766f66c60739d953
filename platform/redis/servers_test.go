//go:build servers

package redis

import (
	"net/url"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/internal/launch"
)

func TestThePlatformRunsUnderSentinel(t *testing.T) {
	set, err := launch.Sentinel(t.TempDir(), guarded)
	t.Cleanup(func() { require.NoError(t, set.Stop()) })
	require.NoError(t, err)
	testTopology(t, set.URL)
}

func TestThePlatformRunsOnACluster(t *testing.T) {
	cluster, err := launch.Cluster(t.TempDir(), guarded)
	t.Cleanup(func() { require.NoError(t, cluster.Stop()) })
	require.NoError(t, err)
	testTopology(t, cluster.URL)
}

var guarded = launch.RedisSettings{Password: "hunter2/?#@", TLS: true}

func testTopology(t *testing.T, address string) {
	for cause, spoil := range map[string]func(*url.URL, url.Values){
		"WRONGPASS":   func(u *url.URL, _ url.Values) { u.User = url.UserPassword("", "hunter2") },
		"certificate": func(_ *url.URL, query url.Values) { query.Del("tls_ca") },
	} {
		u, err := url.Parse(address)
		require.NoError(t, err)
		query := u.Query()
		spoil(u, query)
		u.RawQuery = query.Encode()
		err = client(t, u.String()).Set(t.Context(), "key", 1, 0).Err()
		require.ErrorContains(t, err, cause)
		require.NotContains(t, err.Error(), "hunter2")
	}

	suite := exec.CommandContext(t.Context(), "go", "test", "-count=1", "../bus", "../readmodel", "../timer")
	suite.Env = append(os.Environ(), "SHOPBELL_TEST_REDIS="+address)
	out, err := suite.CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.NotContains(t, string(out), "no test files")
}
