package redis

import (
	"testing"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/deployment"
)

func client(t *testing.T, url string) goredis.UniversalClient {
	r, release, err := Open(Config{URL: url}, &deployment.Deployment{})
	require.NoError(t, err)
	t.Cleanup(release)
	return Client(r)
}

func TestTheURLChoosesTheTopology(t *testing.T) {
	one := client(t, "rediss://app:p%40ss@127.0.0.1:1/3").(*goredis.Client).Options()
	require.Equal(t, []any{"app", "p@ss", 3, "127.0.0.1"}, []any{one.Username, one.Password, one.DB, one.TLSConfig.ServerName})

	for url, password := range map[string]string{
		"redis://:both@127.0.0.1:1?master_name=shop&addr=127.0.0.1:2":  "both",
		"redis://:sentinel@127.0.0.1:1?master_name=shop&password=data": "data",
	} {
		watched := client(t, url).(*goredis.Client).Options()
		require.Equal(t, []string{"FailoverClient", password}, []string{watched.Addr, watched.Password})
	}

	require.IsType(t, &goredis.ClusterClient{}, client(t, "redis://127.0.0.1:1?cluster=true"))
	seeded := client(t, "redis://:pw@127.0.0.1:1?addr=127.0.0.1:2").(*goredis.ClusterClient).Options()
	require.Equal(t, []any{"pw", []string{"127.0.0.1:1", "127.0.0.1:2"}}, []any{seeded.Password, seeded.Addrs})
}

func TestABadURLIsExplainedWithoutItsPassword(t *testing.T) {
	for url, cause := range map[string]string{
		"127.0.0.1:1":                                                 "expected redis://",
		"http://:hunter2@127.0.0.1:1":                                 "expected redis://",
		"redis://:hunter2%@127.0.0.1:1":                               "percent-encoded",
		"redis://:1/hunter2@127.0.0.1:1":                              "percent-encoded",
		"redis://:1/hunter2@127.0.0.1:1?cluster=true":                 "percent-encoded",
		"redis://:1#hunter2@127.0.0.1:1":                              "percent-encoded",
		"redis://:1?hunter2@127.0.0.1:1":                              "percent-encoded",
		"redis://127.0.0.1:1?master_name=shop&password=a&hunter2":     "known parameters",
		"redis://:hunter2@127.0.0.1:1?master_name=":                   "master_name=NAME",
		"redis://:hunter2@127.0.0.1:1?master_name=a&route_randomly=1": "cannot be used",
		"redis://:hunter2@127.0.0.1:1?addr=nowhere":                   "addr=HOST:PORT",
		"redis://:hunter2@127.0.0.1,127.0.0.1:2":                      "&addr=",
		"redis://:hunter2@127.0.0.1:1?tls_ca=ca.pem":                  "need a rediss://",
		"rediss://:hunter2@127.0.0.1:1?tls_ca=missing.pem":            "missing.pem",
		"rediss://:hunter2@127.0.0.1:1?tls_ca=url.go":                 "no PEM certificate",
		"rediss://:hunter2@127.0.0.1:1?tls_cert=url.go":               "tls_key",
	} {
		_, _, err := Open(Config{URL: url}, &deployment.Deployment{})
		require.ErrorContains(t, err, cause, url)
		require.NotContains(t, err.Error(), "hunter2")
	}
}
