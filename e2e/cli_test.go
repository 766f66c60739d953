package e2e_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/platform/webhook/webhooktest"
)

func toolCommand(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), binary(t), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SHOPBELL_") })
	return cmd
}

func finishTool(t *testing.T, cmd *exec.Cmd, code int) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	err := cmd.Run()
	require.Equal(t, code, cmd.ProcessState.ExitCode(), "%v: %v\n%.3000s%s", cmd.Args[1:], err, &out, &errs)
	require.NotContains(t, out.String()+errs.String(), "\r", "no progress bar in a pipe")
	return out.String(), errs.String()
}

// runTool runs a command on a store, requires an exit code, and returns its standard output.
func runTool(t *testing.T, code int, store []string, args ...string) string {
	t.Helper()
	out, _ := finishTool(t, toolCommand(t, append(args, store...)...), code)
	return out
}

func sellKettles(s *server, stock int) {
	s.Post("/v1/seckill/sales", M{"id": "spring", "title": "Spring", "currency": "USD",
		"items": []M{{"sku": "kettle", "title": "Kettle", "price": 1999, "stock": stock}}}).Is(201)
}

func buyAndPayKettle(s *server, user string) (order string) {
	order = s.Post("/v1/seckill/sales/spring/reservations", M{"user_id": user}).Is(201).Str("order_id")
	s.AwaitSettled()
	s.Post("/v1/ordering/orders/"+order+"/payments", M{"payment_id": "pay-" + user, "amount": 1999, "currency": "USD"}).Is(200)
	s.AwaitSettled()
	return order
}

func TestAMistakeGetsOneLineAndNoPassword(t *testing.T) {
	store := newStore(t)
	s := serveOn(t, store)
	dir := t.TempDir()
	typo := filepath.Join(dir, "typo.yaml")
	require.NoError(t, os.WriteFile(typo, []byte("listen: 127.0.0.1:0\napi-kye: hunter2\n"), 0o600))
	for want, args := range map[string][]string{
		`unknown module "orders"`:      append([]string{"replay", "orders"}, store...),
		`unknown event type "x"`:       append([]string{"events", "--type", "x"}, store...),
		"expected redis://":            append(append([]string{"replay"}, store...), "--redis", "redis://:hunter2%zz@127.0.0.1"),
		"holds no Shopbell store":      {"doctor", "--data-dir", filepath.Join(dir, "missing")},
		"expected postgres://":         {"export", "--database", "postgres://shop:hunter2@127.0.0.1:port/shop"},
		"unexpected argument postgres": {"export", "postgres://shop:hunter2@127.0.0.1/shop"},
		"address already in use":       {"serve", "--listen", s.Process.Address},
		`line 2: "api-kye"`:            {"serve", "--config", typo},
		"--file: open":                 {"import", "--file", "nothing.jsonl", "--data-dir", filepath.Join(dir, "missing")},
	} {
		out, line := finishTool(t, toolCommand(t, args...), 2)
		require.Empty(t, out)
		require.Contains(t, line, want)
		require.Equal(t, 1, strings.Count(line, "\n"), line)
		require.NotContains(t, line, "hunter2")
	}
	require.NoDirExists(t, filepath.Join(dir, "missing"))
}

func TestAFlagComesBeforeAVariableBeforeTheFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shopbell.yaml")
	require.NoError(t, os.WriteFile(file, []byte("data_dir: from-file\nlisten: 127.0.0.1:0\ncors-origin: [https://a.example]\n"), 0o600))
	for want, given := range map[string]struct{ env, args []string }{
		"from-file":     {},
		"from-variable": {env: []string{"SHOPBELL_DATA_DIR=from-variable"}},
		"from-flag":     {[]string{"SHOPBELL_DATA_DIR=from-variable"}, []string{"--data-dir=from-flag"}},
	} {
		cmd := toolCommand(t, append([]string{"replay"}, given.args...)...)
		cmd.Env = append(append(cmd.Env, "SHOPBELL_CONFIG="+file, "SHOPBELL_VERSION=1.2"), given.env...)
		_, line := finishTool(t, cmd, 2)
		require.Contains(t, line, "the data dir "+want)
	}
	require.Regexp(t, `^shopbell \S+\n$`, runTool(t, 0, nil, "--version"))
}

func TestEventsAreListedTracedFollowedAndSent(t *testing.T) {
	store, receiver, file := newStore(t), webhooktest.New(t), filepath.Join(t.TempDir(), "shopbell.yaml")
	settings := fmt.Sprintf("event-webhook-secret: %s\nevent-webhooks:\n  - name: warehouse\n    url: %s\n    types: [order.paid, refund.due]\n", receiver.Secret, receiver.URL)
	require.NoError(t, os.WriteFile(file, []byte(settings), 0o600))
	s := serveOn(t, store, "--config", file)
	sellKettles(s, 5)
	order := buyAndPayKettle(s, "ann")
	buyAndPayKettle(s, "bob")
	require.Equal(t, order, gjson.GetBytes(receiver.Wait(2)[0].Body, "data.order_id").Str)

	lines := func(path string, args ...string) string {
		return gjson.Get(runTool(t, 0, store, append(args, "--json")...), "..#."+path).Raw
	}
	require.Equal(t, `["ann","bob"]`, lines("data.user_id", "events", "ordering", "--type", "order.paid"))
	require.Equal(t, `[2,3]`, lines("position", "events", "seckill", "--after", "1", "--limit", "2"))
	require.Equal(t, `[]`, lines("type", "events", "--since", "0s"))
	trace := runTool(t, 0, store, "events", "trace", order)
	require.Regexp(t, `(?s)reservation.held.*order.placed.*notification.accepted.*message.delivered.*order.paid.*reservation.sold`, trace)
	require.NotContains(t, trace, "bob")
	runTool(t, 1, store, "events", "trace", "nothing")

	placedAt := gjson.Get(lines("at", "events", "--stream", order), "0").Str
	then := runTool(t, 0, store, "events", "state", "ordering", order, "--at", placedAt)
	require.Contains(t, then, `"unpaid"`)
	require.Equal(t, then, runTool(t, 0, store, "events", "state", "ordering", order, "--position", "1"))
	require.Contains(t, runTool(t, 0, store, "events", "state", "ordering", order), `"paid"`)
	require.Regexp(t, `(?i)"held": 1\b`, runTool(t, 0, store, "events", "state", "seckill", "spring", "--position", "2"))
	require.Contains(t, runTool(t, 0, store, "parked", "retry"), "nothing is parked")
	require.NoFileExists(t, filepath.Join(strings.TrimPrefix(store[0], "--data-dir="), "api-key"))

	follow := toolCommand(t, append([]string{"events", "-f", "--json", "--type", "order.paid", "--limit", "3"}, store...)...)
	out, err := follow.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, follow.Start())
	seen := bufio.NewScanner(out)
	for range 2 {
		require.True(t, seen.Scan())
	}
	buyAndPayKettle(s, "cy")
	require.True(t, seen.Scan())
	require.Equal(t, "cy", gjson.Get(seen.Text(), "data.user_id").Str)
	require.NoError(t, follow.Wait())
	// Following ends at --until, even if no later event comes.
	runTool(t, 0, store, "events", "-f", "--until", "0s")
}
