package notification_test

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/notification"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestAPutChangesOnlyTheSettingsThatItNames(t *testing.T) {
	s := start(t)
	all := M{
		"time_zone": "Europe/Berlin", "daily_cap": 0, "email": "ada@example.com", "locale": "de",
		"quiet_hours": M{"start": "22:00", "end": "08:00"}, "muted": true,
	}
	for name, value := range all {
		s.set("ada", M{name: value})
	}
	s.Get(v1 + "/users/ada").Has(M{"@this": all})
	s.send("ada").Has(M{"reason": "muted"})
	for name := range all {
		rest := maps.Clone(all)
		if delete(rest, name); name == "muted" {
			rest[name] = false
		}
		s.Do(http.MethodPut, v1+"/users/ada", M{name: nil}).Is(200).Has(M{"@this": rest})
		s.set("ada", all)
	}
	s.replays(v1 + "/users/ada")
}

func TestAStorefrontKeyActsForOneUserAtATime(t *testing.T) {
	key := strings.Repeat("k", 32)
	s := shop{testkit.New(t, modules(notification.Config{})...), t}
	s.Config.Access.KeysFile = filepath.Join(t.TempDir(), "keys")
	require.NoError(t, os.WriteFile(s.Config.Access.KeysFile, []byte("web storefront "+key), 0o600))
	s.Start()
	storefront := s.With("Authorization", "Bearer "+key)

	later := M{"send_at": s.Clock.In(time.Hour)}
	sent := pathOf(storefront.Post(v1+"/notifications", request("ada", later)).Is(201))
	storefront.Post(v1+"/notifications/batch", M{"requests": []M{request("ada")}}).Is(200)
	storefront.Do(http.MethodPatch, sent, later).Is(200)
	storefront.Do(http.MethodDelete, sent, nil).Is(200)
	storefront.Post(sent+"/retry", nil).Refuses(409, "nothing_failed")
	storefront.Do(http.MethodPut, v1+"/users/ada", M{"muted": true}).Is(200)
	for _, path := range []string{sent, v1 + "/users/ada", v1 + "/users/ada/quota", v1 + "/users/ada/notifications"} {
		storefront.Get(path).Is(200)
	}
	for _, route := range []string{
		"GET /notifications", "GET /events", "GET /templates", "GET /templates/x", "PUT /templates/x", "DELETE /templates/x", "GET /campaigns",
		"POST /campaigns", "GET /campaigns/x", "DELETE /campaigns/x", "POST /campaigns/x/recipients", "POST /campaigns/x/start",
	} {
		method, path, _ := strings.Cut(route, " ")
		storefront.Do(method, v1+path, nil).Refuses(403, "forbidden")
	}
}
