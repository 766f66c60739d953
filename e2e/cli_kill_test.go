//go:build unix

package e2e_test

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

func TestAnImportFromAPipeCanBeEndedAndTriedAgain(t *testing.T) {
	source := newStore(t)
	s := serveOn(t, source)
	sellKettles(s, 5)
	order := buyAndPayKettle(s, "ann")
	file := runTool(t, 0, source, "export")

	target := newStore(t)
	// What a tool finds after each: an empty store, or the import's mark.
	for _, end := range []struct {
		signal   os.Signal
		code     int
		thenCode int
	}{{syscall.SIGTERM, 130, 0}, {os.Kill, -1, 2}} {
		restore := toolCommand(t, append([]string{"import"}, target...)...)
		pipe, err := restore.StdinPipe()
		require.NoError(t, err)
		require.NoError(t, restore.Start())
		_, err = io.WriteString(pipe, file[:len(file)-500])
		require.NoError(t, err)
		testkit.Await(t, "the import", func() (bool, any) {
			said, _ := toolCommand(t, append([]string{"parked"}, target...)...).CombinedOutput()
			return strings.Contains(string(said), "has not finished"), string(said)
		})
		require.NoError(t, restore.Process.Signal(end.signal))
		require.Error(t, restore.Wait())
		require.Equal(t, end.code, restore.ProcessState.ExitCode())
		runTool(t, end.thenCode, target, "parked")
	}
	runTool(t, 2, target, "serve", "--listen=127.0.0.1:0")

	restore := toolCommand(t, append(target[:len(target):len(target)], "import")...)
	restore.Stdin = strings.NewReader(file)
	finishTool(t, restore, 0)
	moved := serveOn(t, target)
	require.JSONEq(t, s.AwaitSettled().Get("heads").Raw, moved.AwaitSettled().Get("heads").Raw)
	require.Equal(t, s.Get("/v1/ordering/orders/"+order).Body, moved.Get("/v1/ordering/orders/"+order).Is(200).Body)
	runTool(t, 0, target, "replay", "--verify")
}
