//go:build servers

package e2e_test

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/platform/testkit"
)

func runIn(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%v: %s", command, out)
	return string(out)
}

// requireMainJob runs a binary in an empty folder, far from any source.
func requireMainJob(t *testing.T, program string) {
	t.Helper()
	process, err := launch.Shopbell(program, t.TempDir())
	require.NoError(t, err)
	defer func() { require.NoError(t, process.Stop()) }()
	api := testkit.NewClient(t, process.URL, process.Key)
	defer api.HTTP.CloseIdleConnections()
	api.Post("/v1/seckill/sales", M{"id": "s", "title": "Sale", "currency": "USD", "items": []M{{"sku": "a", "title": "A", "price": 1, "stock": 1}}}).Is(201)
	api.Post("/v1/seckill/sales/s/reservations", M{"user_id": "first"}).Is(201)
	api.Post("/v1/seckill/sales/s/reservations", M{"user_id": "second"}).Refuses(409, "sold_out")
	api.AwaitSettled()
	api.Get("/v1/inbox/users/first/unread").Has(M{"unread": 1})
	api.Get("/console/main.js").Is(200)
}

func TestInstallFromAClone(t *testing.T) {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	clone, bin := t.TempDir(), t.TempDir()
	runIn(t, clone, "git", "clone", "--quiet", "file://"+root, ".")
	runIn(t, clone, "env", "GOBIN="+bin, "go", "install", "./cmd/shopbell")
	require.NoError(t, os.RemoveAll(clone))
	requireMainJob(t, filepath.Join(bin, "shopbell"))
}

func TestInstallFromAReleaseArchive(t *testing.T) {
	dist, name := t.TempDir(), "shopbell_v9.8.7_linux_"+runtime.GOARCH
	runIn(t, "..", "go", "run", "./internal/release", "--version=v9.8.7", "--target=linux/"+runtime.GOARCH, "--out="+dist)
	runIn(t, dist, "sha256sum", "--check", "SHA256SUMS")
	runIn(t, dist, "tar", "-xzf", name+".tar.gz")
	require.FileExists(t, filepath.Join(dist, name, "docs/console.md"))
	require.FileExists(t, filepath.Join(dist, name, "licenses/github.com/uptrace/bun/LICENSE"))

	program := filepath.Join(dist, name, "shopbell")
	file, err := elf.Open(program)
	require.NoError(t, err)
	defer file.Close()
	require.Nil(t, file.Section(".interp"), "it is not static")
	require.Equal(t, "shopbell v9.8.7\n", runIn(t, dist, program, "--version"))
	requireMainJob(t, program)
}
