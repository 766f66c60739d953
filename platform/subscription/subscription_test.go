package subscription_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/webhook/webhooktest"
)

type rang struct{ N int }

func (rang) Stream() string { return "bell" }

type cracked struct{ rang }

var bell = event.NewCatalog("bell", event.TypeOf[rang]("bell.rang", 1), event.TypeOf[cracked]("bell.cracked", 1))

func entry(name string, r *webhooktest.Receiver, types string) string {
	return fmt.Sprintf(`{"name":%q,"url":%q,"secret":%q,"types":[%q]}`, name, r.URL, r.Secret, types)
}

func numbers(requests []webhooktest.Request) (got []int64) {
	for _, r := range requests {
		got = append(got, gjson.GetBytes(r.Body, "data.N").Int())
	}
	return got
}

func TestASubscriptionStartsNowAndResumes(t *testing.T) {
	shop, receiver := testkit.Start(t, testkit.Stub(bell)), webhooktest.New(t)
	shop.Publish(bell, rang{1})
	shop.Config.Hooks.Subscriptions = "[" + entry("tower", receiver, "Bell rang") + "]"
	shop.Restart()
	shop.Publish(bell, rang{2}, cracked{}, rang{3})
	body := gjson.ParseBytes(receiver.Wait(2)[0].Body)
	require.Equal(t, `["bell.rang","bell",2,"2030-06-03T12:00:00Z"]`, body.Get("[type,module,position,timestamp]").Raw)
	awaitLag(t, shop, "tower", 0)
	shop.Restart()
	shop.Publish(bell, rang{4})
	require.Equal(t, []int64{2, 3, 4}, numbers(receiver.Wait(3)))
}

func TestADeadReceiverHoldsUpNothingAndCatchesUp(t *testing.T) {
	shop, dead, well := testkit.New(t, testkit.Stub(bell)), webhooktest.New(t), webhooktest.New(t)
	dead.Answer(http.StatusInternalServerError)
	shop.Config.Hooks.Subscriptions = "[" + entry("dead", dead, "bell.*") + "," + entry("well", well, "bell.*") + "]"
	shop.Start()
	shop.Publish(bell, rang{1}, cracked{rang{2}}, rang{3})
	require.Equal(t, []int64{1, 2, 3}, numbers(well.Wait(3)))
	shop.AwaitSettled()
	awaitLag(t, shop, "dead", 3)
	attempts := dead.Wait(2)
	require.Equal(t, attempts[0].ID, attempts[1].ID)

	shop.Stop()
	failed := len(dead.Requests())
	dead.Answer(http.StatusOK)
	shop.Start()
	require.Equal(t, []int64{1, 2, 3}, numbers(dead.Wait(failed + 3)[failed:]))
}

func TestOneReplicaSendsAndAnotherTakesOver(t *testing.T) {
	shop, receiver := testkit.New(t, testkit.Stub(bell)), webhooktest.New(t)
	shop.Config.Hooks.Subscriptions = "[" + entry("tower", receiver, "bell.rang") + "]"
	shop.Start()
	shop.Publish(bell, rang{1})
	receiver.Wait(1)
	other := shop.Replica()
	other.Publish(bell, rang{2})
	receiver.Wait(2)
	awaitLag(t, shop, "tower", 0)
	shop.Stop()
	other.Publish(bell, rang{3})
	require.Equal(t, []int64{1, 2, 3}, numbers(receiver.Wait(3)))
}

func TestABadConfigurationStopsTheStart(t *testing.T) {
	shop, receiver := testkit.New(t, testkit.Stub(bell)), webhooktest.New(t)
	good := entry("a", receiver, "bell.rang")
	for want, entries := range map[string]string{
		`unknown event type "bell.rung"`: entry("a", receiver, "bell.rung"),
		"entry 2 needs a name":           good + "," + good,
		"expected a list":                good[1:],
		"a: the webhook secret":          fmt.Sprintf(`{"name":"a","url":%q,"types":["*"]}`, receiver.URL),
	} {
		shop.Config.Hooks.Subscriptions = "[" + entries + "]"
		err := shop.TryStart()
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), receiver.Secret)
	}
}

func awaitLag(t *testing.T, shop *testkit.Shop, name string, lag int) {
	testkit.Await(t, "the lag", func() (bool, any) {
		body := shop.Get("/metrics").Body
		return strings.Contains(body, fmt.Sprintf("shopbell_event_webhook_lag{module=\"bell\",subscription=%q} %d\n", name, lag)), body
	})
}
