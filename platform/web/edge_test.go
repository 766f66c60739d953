package web_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
	"github.com/shopbell/shopbell/platform/web"
)

func startWith(t *testing.T, mount func(*host.Host)) *testkit.Shop {
	return testkit.Start(t, (&toy.Notes{Mount: mount}).Module())
}

func TestEverythingUnderV1NeedsTheKey(t *testing.T) {
	shop := start(t)
	for _, credential := range []string{"", "Bearer", "Bearer wrong", testkit.Key, "Basic " + testkit.Key} {
		stranger := shop.With("Authorization", credential)
		for _, path := range []string{toy.Path, "/v1/status", "/v1/notes/events", toy.Path + "?token=" + testkit.Key} {
			require.Equal(t, "Bearer", stranger.Get(path).Refuses(401, "unauthorized").Header.Get("WWW-Authenticate"))
		}
		stranger.Post(toy.Path, "not even JSON").Refuses(401, "unauthorized")
		for _, path := range []string{"/healthz", "/readyz", "/openapi.json"} {
			stranger.Get(path).Is(200)
		}
	}
	shop.With("Authorization", "bearer "+testkit.Key).Get(toy.Path).Is(200)
}

func TestATokenOpensOnlyItsUsersRoutesUntilItExpires(t *testing.T) {
	type userPath struct {
		User string `path:"user"`
	}
	shop := startWith(t, func(h *host.Host) {
		web.Handle(h.Routes, "GET /users/{user}", "Greet", func(context.Context, *userPath) (M, error) { return M{}, nil }, web.Allow(access.Shopper))
	})
	token := shop.Post("/v1/tokens", M{"user_id": "ada", "ttl": "1m"}).Is(201).Str("token")
	ada := shop.With("Authorization", "Bearer "+token)
	ada.Get("/v1/notes/users/ada").Is(200)
	for _, path := range []string{"/v1/notes/users/Ada", "/v1/notes/events", "/v1/status"} {
		ada.Get(path).Refuses(403, "forbidden")
	}
	ada.Post("/v1/tokens", M{"user_id": "bob"}).Refuses(403, "forbidden")
	shop.Clock.Advance(time.Minute)
	ada.Get("/v1/notes/users/ada").Refuses(401, "unauthorized")
}

func TestEveryRefusalIsAProblem(t *testing.T) {
	shop := start(t)
	shop.Get("/v1/nothing").Refuses(404, "route_not_found")
	require.Equal(t, "GET, HEAD, OPTIONS, POST", shop.Do("DELETE", toy.Path, nil).Refuses(405, "method_not_allowed").Header.Get("Allow"))
	shop.Post(toy.Path, `{"name":"a"}`+strings.Repeat(" ", 1<<20)).Refuses(413, "body_too_large")
	shop.With("Content-Type", "text/xml").Post(toy.Path, "<a/>").Refuses(415, "unsupported_media_type")
}

func TestOurOwnFaultsStayInTheLog(t *testing.T) {
	shop := startWith(t, func(h *host.Host) {
		for name, fault := range map[string]func() error{
			"error": func() error { return errors.New("secret") },
			"panic": func() error { panic("secret") },
			"away":  func() error { return problem.Unavailable("away", "Try again.") },
		} {
			web.Handle(h.Routes, "GET /"+name, name, func(context.Context, *struct{}) (M, error) { return nil, fault() })
		}
	})
	for _, path := range []string{"/v1/notes/error", "/v1/notes/panic"} {
		require.NotContains(t, shop.Get(path).Refuses(500, "internal").Body, "secret")
	}
	require.NotEmpty(t, shop.Get("/v1/notes/away").Refuses(503, "away").Header.Get("Retry-After"))
}

func TestOpenAPIIsWholeAndPlainlyNamed(t *testing.T) {
	doc := start(t).Get("/openapi.json").Is(200)
	require.True(t, gjson.Valid(doc.Body))
	doc.Has(M{"paths./v1/notes/notes.post.operationId": "notes-write-a-note", "paths./v1/notes/notes.post.security": []M{{"bearer": []M{}}}})
	schemas := doc.Get("components.schemas").Map()
	require.Contains(t, schemas, "TestkitToyNote")
	for name := range schemas {
		require.Regexp(t, `^[A-Z][A-Za-z0-9]{2,40}$`, name)
		require.NotContains(t, name, "Github")
	}
	for _, ref := range regexp.MustCompile(`#/components/schemas/([^"]+)`).FindAllStringSubmatch(doc.Body, -1) {
		require.Contains(t, schemas, ref[1])
	}
}

func TestAShutdownFinishesWhatItAccepted(t *testing.T) {
	accepted := make(chan struct{})
	shop := startWith(t, func(h *host.Host) {
		web.Handle(h.Routes, "POST /slow", "Write slowly", func(ctx context.Context, _ *struct{}) (toy.Note, error) {
			close(accepted)
			<-web.Closing(ctx)
			return journal.Do(ctx, h.Journal, toy.Write(toy.Draft{Name: "last"}))
		})
	})
	answered := make(chan *testkit.Reply, 1)
	go func() {
		defer close(answered)
		answered <- shop.Post("/v1/notes/slow", nil)
	}()
	<-accepted
	shop.Stop()
	(<-answered).Is(200)
	shop.Start()
	shop.Get(toy.Path + "/last").Is(200)
}
