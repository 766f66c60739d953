package points_test

import (
	"testing"

	"github.com/shopbell/shopbell/docs/points"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestPaidOrdersEarnPoints(t *testing.T) {
	shop := testkit.Start(t, testkit.Stub(ordering.Catalog), points.New())
	paid := ordering.Paid{Ref: ordering.Ref{UserID: "u1"}}
	shop.Publish(ordering.Catalog, paid, paid, paid)
	shop.Settle()

	const spend = "/v1/points/users/u1/spend"
	shop.Keyed("k").Post(spend, testkit.M{"points": 2}).Is(200).Has(testkit.M{"balance": 1})
	shop.Rebuild()
	shop.Keyed("k").Post(spend, testkit.M{"points": 2}).Is(200).Has(testkit.M{"balance": 1})
	shop.Post(spend, testkit.M{"points": 2}).Refuses(409, "too_few_points")
}
