package ordering_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachScopeOpensItsOwnRoutes(t *testing.T) {
	s := open(t)
	scopes := []string{"storefront", "warehouse", "read"}
	keyOf := func(scope string) string { return scope + "-key-for-this-test-0123456789" }
	var keys string
	for _, scope := range scopes {
		keys += scope + " " + scope + " " + keyOf(scope) + "\n"
	}
	s.Config.Access.KeysFile = filepath.Join(t.TempDir(), "keys")
	require.NoError(t, os.WriteFile(s.Config.Access.KeysFile, []byte(keys), 0o600))
	s.Restart()

	for route, allowed := range map[string]string{
		"POST /orders":            "storefront",
		"GET /orders":             "storefront warehouse read",
		"GET /orders/x":           "storefront warehouse read",
		"PUT /orders/x/checkout":  "storefront",
		"POST /orders/x/cancel":   "storefront",
		"POST /orders/x/payments": "storefront",
		"POST /orders/x/receive":  "storefront",
		"POST /orders/x/review":   "storefront",
		"POST /orders/x/ship":     "warehouse",
		"POST /shipments":         "warehouse",
		"POST /orders/x/refunds":  "",
		"GET /payments":           "read",
	} {
		method, path, _ := strings.Cut(route, " ")
		for _, scope := range scopes {
			status := s.With("Authorization", "Bearer "+keyOf(scope)).Do(method, base+path, nil).Status
			require.NotEqual(t, http.StatusUnauthorized, status)
			require.Equal(t, strings.Contains(allowed, scope), status != http.StatusForbidden, "%s as %s: %d", route, scope, status)
		}
	}
}
