package notification_test

import (
	"flag"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification"
	"github.com/shopbell/shopbell/modules/notification/events"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestMain(m *testing.M) {
	// The command line overrides these.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "12")
	os.Exit(m.Run())
}

type M = testkit.M

const v1 = "/v1/notification"

type shop struct {
	*testkit.Shop
	t *testing.T
}

func modules(cfg notification.Config) []host.Module {
	return []host.Module{testkit.Stub(seckill.Catalog), testkit.Stub(ordering.Catalog), notification.New(cfg)}
}

func start(t *testing.T) shop { return startWith(t, notification.Config{}) }

func startWith(t *testing.T, cfg notification.Config) shop {
	return shop{testkit.Start(t, modules(cfg)...), t}
}

// request is a plain marketing notification, with fields laid over it.
func request(user string, fields ...M) M {
	body := M{"user_id": user, "title": "Sale", "body": "Half price"}
	for _, more := range fields {
		for name, value := range more {
			if body[name] = value; value == nil {
				delete(body, name)
			}
		}
	}
	return body
}

func (s shop) send(user string, fields ...M) *testkit.Reply {
	s.t.Helper()
	return s.Post(v1+"/notifications", request(user, fields...)).Is(http.StatusCreated)
}

func (s shop) set(user string, settings M) {
	s.t.Helper()
	s.Do(http.MethodPut, v1+"/users/"+user, settings).Is(http.StatusOK)
}

func pathOf(sent *testkit.Reply) string { return v1 + "/notifications/" + sent.Str("id") }

func (s shop) read(sent *testkit.Reply) *testkit.Reply {
	s.t.Helper()
	return s.Get(pathOf(sent)).Is(http.StatusOK)
}

// await waits for a worker to bring a notification to a state.
func (s shop) await(sent *testkit.Reply, path, want string) (got *testkit.Reply) {
	s.t.Helper()
	testkit.Await(s.t, path+" to be "+want, func() (bool, any) {
		got = s.read(sent)
		return got.Str(path) == want, got.Body
	})
	return got
}

func (s shop) accepted() []events.Accepted {
	return testkit.Facts[events.Accepted](s.Shop, events.Catalog)
}

func (s shop) setClock(text string) {
	at, err := time.Parse(time.RFC3339, text)
	require.NoError(s.t, err)
	s.Clock.Set(at)
	s.Settle()
}

// replays requires that the log alone gives the same answers.
func (s shop) replays(paths ...string) {
	s.t.Helper()
	before := map[string]string{}
	for _, path := range paths {
		before[path] = s.Get(path).Is(http.StatusOK).Body
	}
	s.Rebuild()
	for _, path := range paths {
		require.JSONEq(s.t, before[path], s.Get(path).Body, path)
	}
}

func TestBadSettingsStopTheStart(t *testing.T) {
	for want, cfg := range map[string]notification.Config{
		"--daily-cap":    {DailyCap: new(-1)},
		"--locale":       {Locale: "english please"},
		"webhook secret": {WebhookURL: "http://127.0.0.1/hunter2"},
		"webhook URL":    {WebhookURL: "hunter2"},
		"SMTP URL":       {SMTPURL: "imap://me:hunter2@127.0.0.1"},
		"from address":   {SMTPURL: "smtp://me:hunter2@127.0.0.1"},
	} {
		err := testkit.New(t, modules(cfg)...).TryStart()
		require.ErrorContains(t, err, want)
		require.NotRegexp(t, "hunter2|\n", err.Error())
	}
}

func TestBadInputNamesItsFieldAndSendsNothing(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		field string
		body  M
	}{
		{"user_id", M{"user_id": nil}},
		{"user_id", M{"user_id": ""}},
		{"title", M{"title": nil}},
		{"title", M{"title": " "}},
		{"title", M{"title": "a\x00b"}},
		{"titel", M{"titel": "x"}},
		{"template", M{"template": "order_paid"}},
		{"template", M{"template": "none", "title": nil, "body": nil}},
		{"data", M{"template": "order_paid", "title": nil, "body": nil}},
		{"data.a", M{"data": M{"a": M{}}}},
		{"body.body", M{"body": "{{a", "data": M{"a": 1}}},
		{"link", M{"link": "JavaScript:alert(1)"}},
		{"link", M{"link": "file:///x"}},
		{"link", M{"link": "{{a}}", "data": M{"a": "x"}}},
		{"category", M{"category": "urgent"}},
		{"channels", M{"channels": []string{}}},
		{"channels", M{"channels": []string{"sms"}}},
		{"channels", M{"channels": []string{"email"}}},
		{"send_at", M{"send_at": "tomorrow"}},
		{"expires_at", M{"send_at": s.Clock.In(time.Hour), "expires_at": s.Clock.In(time.Minute)}},
		{"dedupe_key", M{"dedupe_key": "a\nb"}},
		{"on_cap", M{"on_cap": "wait"}},
	} {
		s.Post(v1+"/notifications", request("ada", c.body)).Invalid(c.field)
	}
	for _, c := range []struct {
		field string
		value any
	}{
		{"time_zone", "Mars/Olympus"}, {"daily_cap", -1}, {"daily_cap", 1.5}, {"locale", "not a tag"}, {"muted", "yes"},
		{"email", "a@example.com\r\nBcc: b@example.com"},
		{"quiet_hours", M{"start": "24:00", "end": "08:00"}}, {"quiet_hours", M{"start": "08:00"}}, {"quiet_hours", M{"start": "08:00", "end": "08:00"}},
	} {
		s.Do(http.MethodPut, v1+"/users/ada", M{c.field: c.value}).Invalid(c.field)
	}
	s.Post(v1+"/campaigns", M{"title": "Sale"}).Invalid("user_ids")
	s.Post(v1+"/campaigns", M{"title": "Sale", "user_ids": []any{"a", nil}}).Invalid("user_ids")
	s.Post(v1+"/campaigns", M{"title": "{{name}}", "user_ids": []string{"a"}}).Invalid("data")
	s.Get(v1+"/notifications/nope").Refuses(404, "notification_not_found")
	s.Post(v1+"/notifications/nope/retry", nil).Refuses(404, "notification_not_found")
	s.Post(v1+"/campaigns/nope/recipients", "user_id\na").Refuses(404, "campaign_not_found")
	s.Get(v1 + "/events").Has(M{"items.#": 0})
}

func TestEveryEventIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/notification.md")
	require.NoError(t, err)
	for _, e := range events.Catalog.Types {
		require.Contains(t, string(page), "`"+e.Name+"`")
	}
}
