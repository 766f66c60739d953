package access

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/deployment"
)

const adminKey, oldKey, newKey = "secret-of-the-admin", "secret-that-is-old", "secret-that-is-new"

func guardOf(t *testing.T, keys string) (*Guard, error) {
	file := filepath.Join(t.TempDir(), "keys")
	require.NoError(t, os.WriteFile(file, []byte(keys), 0o600))
	return NewGuard(Config{APIKey: adminKey, KeysFile: file}, database.Config{}, &deployment.Deployment{Secret: "s"}, clock.System)
}

func TestAFileAsPeopleTypeItGivesEachKeyItsScopes(t *testing.T) {
	g, err := guardOf(t, fmt.Sprintf("\ufeff# ours\r\n\r\n  web\tStorefront, READ  %s # until June\r\ndepot,warehouse,sha256:%X", oldKey, sha256.Sum256([]byte(newKey))))
	require.NoError(t, err)
	require.Equal(t, &Caller{Name: "web", Scope: Storefront | Read}, g.Check(oldKey))
	require.Equal(t, &Caller{Name: "depot", Scope: Warehouse}, g.Check(newKey))
	require.Equal(t, Admin, g.Check(adminKey).Scope)
	for _, wrong := range []string{"", "web", oldKey + "x", fmt.Sprintf("sha256:%X", sha256.Sum256([]byte(newKey)))} {
		require.Nil(t, g.Check(wrong))
	}
}

func TestABadLineIsNamedAndNotQuoted(t *testing.T) {
	for line, cause := range map[string]string{
		newKey:                    "expected NAME SCOPE KEY",
		"web " + newKey + " read": "between the name and the key",
		"web shopper " + newKey:   "between the name and the key",
		newKey + " read web":      "at least 16",
		"web read sha256:secret":  "64 hexadecimal",
		"web read " + oldKey:      "earlier line",
		"web read " + adminKey:    "admin key",
		fmt.Sprintf("web read sha256:%x", sha256.Sum256(nil)): "empty key",
	} {
		_, err := guardOf(t, "first admin "+oldKey+"\n"+line)
		require.ErrorContains(t, err, "line 2: ")
		require.ErrorContains(t, err, cause)
		require.NotContains(t, err.Error(), "secret")
	}
}

func TestTheFileIsFollowedAndABadOneChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, err := guardOf(t, "web storefront "+oldKey)
		require.NoError(t, err)
		ctx, stop := context.WithCancel(t.Context())
		var log strings.Builder
		go g.Watch(ctx, slog.New(slog.NewTextHandler(&log, nil)))
		after := func(looks int, err error, want ...bool) {
			t.Helper()
			require.NoError(t, err)
			time.Sleep(time.Duration(looks) * watchEvery)
			synctest.Wait()
			require.Equal(t, append(want, true), []bool{g.Check(oldKey) != nil, g.Check(newKey) != nil, g.Check(adminKey) != nil})
		}
		write := func(text string) error { return os.WriteFile(g.file, []byte(text), 0o600) }

		after(1, write(""), true, false) // an editor has truncated it
		after(2, write("web storefront "+oldKey+"\nweb storefront "+newKey), true, true)
		after(2, write("web storefront "+newKey), false, true)
		after(9, write("web storefront "+oldKey+"\nweb shop "+newKey), false, true)
		after(9, os.Remove(g.file), false, true)
		after(2, write(""), false, false)

		stop()
		synctest.Wait()
		require.Equal(t, 2, strings.Count(log.String(), "the keys stay as they were"))
		require.Contains(t, log.String(), "line 2")
		require.NotContains(t, log.String(), "secret")
	})
}
