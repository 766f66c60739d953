package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestConfigurationPagesFileTakesEffect(t *testing.T) {
	page, err := os.ReadFile("../docs/configuration.md")
	require.NoError(t, err)
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, example)
	file := filepath.Join(t.TempDir(), "shopbell.yaml")
	require.NoError(t, os.WriteFile(file, example[1], 0o600))

	t.Setenv("SHOPBELL_DAILY_CAP", "7")
	s := serve(t, "--config="+file)
	s.Get("/v1/status").Has(M{"time_zone": "Europe/Berlin"})
	s.Get("/v1/notification/users/u/quota").Has(M{"limit": 7})
	const origin = "https://www.shop.example"
	require.Equal(t, origin, s.With("Origin", origin).Get("/v1/status").Header.Get("Access-Control-Allow-Origin"))
}
