package host_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestALostLogIsRefusedAndANewModuleIsNot(t *testing.T) {
	first, second := testkit.Stub(event.NewCatalog("first")), testkit.Stub(event.NewCatalog("second"))
	shop := testkit.Start(t, first)
	shop.Restart(first, second)
	shop.Stop()

	testkit.Exec(t, shop.Config.Database, "second", "DROP TABLE second_head")
	require.ErrorContains(t, shop.TryStart(), "has no log of second")
}
