package e2e_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/launch"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/testkit"
)

// requireRightBooks has the doctor find no problem, but for a test database that skips its flushes.
func requireRightBooks(t *testing.T, store []string) {
	t.Helper()
	report, err := toolCommand(t, append([]string{"doctor", "--json"}, store...)...).Output()
	require.Contains(t, string(report), "the modules agree", "%v", err)
	for _, check := range gjson.GetBytes(report, `..#(level=="problem")#.check`).Array() {
		require.Equal(t, "durability", check.Str, "%s", report)
	}
}

func TestTheDoctorNamesEachFaultAndWhatToDo(t *testing.T) {
	shop, store := newWholeShop(t)
	shop.Start()
	makeHistory(t, shop, 3, 9)
	shop.Stop()
	vacant, _, err := launch.FreeAddress()
	require.NoError(t, err)
	testkit.Tamper(t, shop.Config.Database, "seckill", func(e *event.Event) { e.Data = bytes.ReplaceAll(e.Data, []byte(`"stock":2`), []byte(`"stock":0`)) })
	for _, damage := range [][2]string{
		{"notification", "UPDATE notification_checkpoints SET position = 999"},
		{"ordering", "DROP TABLE ordering_orders"},
	} {
		testkit.Exec(t, shop.Config.Database, damage[0], damage[1])
	}
	report := runTool(t, 1, append(store, "--redis=redis://:hunter2@"+vacant), "doctor")
	require.NotContains(t, report, "hunter2")
	for _, finding := range []string{
		`problem +redis +it does not answer.*\n +Start it`,
		`problem +migrations +ordering: the table ordering_orders is missing\n +Run shopbell replay ordering`,
		`problem +consumers +notification.ordering has handled ordering up to 999.*\n +Restore`,
		`problem +books +sale "sale0" is oversold.*\n +Follow`,
	} {
		require.Regexp(t, finding, report)
	}
}
