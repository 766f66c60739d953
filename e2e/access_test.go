package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

// admitted says whom each route admits besides the admin. A new route fails the test until it is here.
const admitted = `
GET    /healthz  anyone
GET    /readyz   anyone
GET    /metrics  read
GET    /v1/status        read
POST   /v1/tokens        storefront
GET    /v1/parked        read
POST   /v1/parked/retry

GET    /v1/seckill/events                          read
POST   /v1/seckill/sales
GET    /v1/seckill/sales                           read storefront
GET    /v1/seckill/sales/{id}                      read storefront
PATCH  /v1/seckill/sales/{id}
POST   /v1/seckill/sales/{id}/stock
POST   /v1/seckill/sales/{id}/pause
POST   /v1/seckill/sales/{id}/resume
POST   /v1/seckill/sales/{id}/end
PUT    /v1/seckill/sales/{id}/reminders/{user}     storefront
DELETE /v1/seckill/sales/{id}/reminders/{user}     storefront
POST   /v1/seckill/sales/{id}/reservations         storefront
POST   /v1/seckill/sales/{id}/reservations/batch   storefront
GET    /v1/seckill/sales/{id}/reservations         read storefront
GET    /v1/seckill/sales/{id}/reservations/{rid}   read storefront
DELETE /v1/seckill/sales/{id}/reservations/{rid}   storefront

GET    /v1/ordering/events                read
POST   /v1/ordering/orders                storefront
GET    /v1/ordering/orders                read storefront warehouse
GET    /v1/ordering/orders/{id}           read storefront warehouse
PUT    /v1/ordering/orders/{id}/checkout  storefront
POST   /v1/ordering/orders/{id}/cancel    storefront
POST   /v1/ordering/orders/{id}/payments  storefront
POST   /v1/ordering/orders/{id}/refunds
POST   /v1/ordering/orders/{id}/ship      warehouse
POST   /v1/ordering/orders/{id}/receive   storefront
POST   /v1/ordering/orders/{id}/review    storefront
GET    /v1/ordering/payments              read
POST   /v1/ordering/shipments             warehouse

GET    /v1/notification/events                      read
POST   /v1/notification/notifications               storefront
POST   /v1/notification/notifications/batch         storefront
GET    /v1/notification/notifications               read
GET    /v1/notification/notifications/{id}          read storefront
PATCH  /v1/notification/notifications/{id}          storefront
DELETE /v1/notification/notifications/{id}          storefront
POST   /v1/notification/notifications/{id}/retry    storefront
GET    /v1/notification/users/{user}                read storefront
PUT    /v1/notification/users/{user}                storefront
GET    /v1/notification/users/{user}/quota          read storefront
GET    /v1/notification/users/{user}/notifications  read storefront
GET    /v1/notification/templates                   read
GET    /v1/notification/templates/{name}            read
PUT    /v1/notification/templates/{name}
DELETE /v1/notification/templates/{name}
POST   /v1/notification/campaigns
GET    /v1/notification/campaigns                   read
GET    /v1/notification/campaigns/{id}              read
DELETE /v1/notification/campaigns/{id}
POST   /v1/notification/campaigns/{id}/recipients
POST   /v1/notification/campaigns/{id}/start

GET    /v1/inbox/events                             read
POST   /v1/inbox/messages
GET    /v1/inbox/messages                           read
GET    /v1/inbox/messages/{id}                      read
PATCH  /v1/inbox/messages/{id}
POST   /v1/inbox/messages/{id}/publish
POST   /v1/inbox/messages/{id}/withdraw
GET    /v1/inbox/users/{user}/messages              read storefront shopper
GET    /v1/inbox/users/{user}/unread                read storefront shopper
GET    /v1/inbox/users/{user}/stream                read storefront shopper
POST   /v1/inbox/users/{user}/messages/{id}/read    storefront shopper
POST   /v1/inbox/users/{user}/messages/{id}/unread  storefront shopper
DELETE /v1/inbox/users/{user}/messages/{id}         storefront shopper
POST   /v1/inbox/users/{user}/read-all              storefront shopper
`

func scopedKey(scope string) string { return "the-test-key-of-" + scope }

func writeKeys(t *testing.T, file string, scopes ...string) {
	var text string
	for _, scope := range scopes {
		text += fmt.Sprintln("our-"+scope, scope, scopedKey(scope))
	}
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
}

func TestEveryRouteAdmitsExactlyWhomItShould(t *testing.T) {
	file, scopes := filepath.Join(t.TempDir(), "keys"), []string{"admin", "read", "storefront", "warehouse"}
	writeKeys(t, file, scopes...)
	s := serve(t, "--keys-file="+file)
	token := func(user string) string { return s.Post("/v1/tokens", M{"user_id": user}).Is(201).Str("token") }
	credentials := map[string]string{"no key": "", "wrong key": scopedKey("nobody"), "shopper": token("ada"), "another shopper": token("bob")}
	for _, scope := range scopes {
		credentials[scope] = scopedKey(scope)
	}
	table := map[string][]string{}
	for line := range strings.Lines(admitted) {
		if words := strings.Fields(line); len(words) > 0 {
			table[words[0]+" "+words[1]] = append(words[2:], "admin")
		}
	}

	for path, operations := range s.Get("/openapi.json").Is(200).Get("paths").Map() {
		for method := range operations.Map() {
			method = strings.ToUpper(method)
			route := method + " " + path
			require.Contains(t, table, route)
			for caller, credential := range credentials {
				want := "403"
				if slices.Contains(table[route], caller) || slices.Contains(table[route], "anyone") {
					want = "admitted"
				} else if strings.HasSuffix(caller, " key") {
					want = "401"
				}
				require.Equal(t, want, knock(t, s, method, path, credential), "%s, for %s", route, caller)
			}
			delete(table, route)
		}
	}
	require.Empty(t, table, "these routes are not in the document")
}

// knock reads only the status, since a stream has no end.
func knock(t *testing.T, s *server, method, path, credential string) string {
	request, err := http.NewRequest(method, s.URL+regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "ada"), nil)
	require.NoError(t, err)
	if credential != "" {
		request.Header.Set("Authorization", "Bearer "+credential)
	}
	response, err := s.HTTP.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	if status := response.StatusCode; status == 401 || status == 403 || status >= 500 {
		return fmt.Sprint(status)
	}
	return "admitted"
}

func TestAKeyIsReplacedWhileTheServerRuns(t *testing.T) {
	file := filepath.Join(t.TempDir(), "keys")
	writeKeys(t, file, "read")
	s := serve(t, "--keys-file="+file)
	as := func(scope string) *testkit.Reply {
		return s.With("Authorization", "Bearer "+scopedKey(scope)).Get("/v1/status")
	}
	as("read").Is(200)
	as("admin").Is(401)

	writeKeys(t, file, "admin")
	testkit.Await(t, "the new key", func() (bool, any) { return as("admin").Status == 200, s.Process.Log() })
	as("read").Is(401)
	require.NotContains(t, s.Process.Log(), scopedKey(""))
}
