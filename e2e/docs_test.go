//go:build servers

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A block fenced as `sh` is run. One fenced as `shell` starts a server or changes
// the machine, and has a test of its own or none.
var runnable = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")

// runPage runs a page's blocks in one shell, beside a server that has had one purchase.
func runPage(t *testing.T, text string) string {
	store := newStore(t)
	s := serveOn(t, store)
	sellKettles(s, 1)
	buyAndPayKettle(s, "earlier")
	s.AwaitSettled()

	script := "set -euo pipefail\n"
	for _, block := range runnable.FindAllStringSubmatch(text, -1) {
		script += block[1]
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", script)
	shell.Dir = t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(shell.Dir, "data"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(shell.Dir, "data", "api-key"), []byte(s.Process.Key+"\n"), 0o600))
	shell.Env = append(os.Environ(), "SHOPBELL="+s.URL, "SHOPBELL_API_KEY="+s.Process.Key,
		"PATH="+filepath.Dir(binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, flag := range store {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		shell.Env = append(shell.Env, "SHOPBELL_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"="+value)
	}
	out, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	for page, prints := range map[string][]string{
		"README.md":            {`"status":"held"`, `"code":"sold_out"`, `"title":"Your order is placed"`, `"unread":1`},
		"docs/seckill.md":      {`"status":"waiting","place":1`, `"user_id":"bob","status":"held"`},
		"docs/ordering.md":     {"3498", `"outcome":"refund_due"`, `"completed"`},
		"docs/notification.md": {`"reason":"daily_cap"`, `"added":2`},
		"docs/inbox.md":        {`"unread":2`, `{"unread":1,`},
		"docs/operations.md":   {"order.placed", "shopbell_events_total"},
	} {
		t.Run(page, func(t *testing.T) {
			text, err := os.ReadFile("../" + page)
			require.NoError(t, err)
			out := runPage(t, string(text))
			for _, want := range prints {
				require.Contains(t, out, want)
			}
		})
	}
}
