// Package web is the HTTP edge that all modules share: credentials, validation,
// errors, idempotency keys, paging and the OpenAPI document. A module's handler
// is a function from a decoded input to a reply.
//
// huma validates and documents, and fasthttp carries the bytes: on net/http even
// an empty handler is too slow for a flash sale's goals. fasthttp does not show
// outside this package, and huma only in tags and schemas.
package web

import (
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/casing"
	"github.com/fasthttp/router"
	"github.com/goccy/go-json/jsontext"
	"golang.org/x/sync/semaphore"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/journal"
)

// Config holds the server's settings.
type Config struct {
	CORSOrigins []string `name:"cors-origin" placeholder:"ORIGIN" help:"A storefront origin, such as https://shop.example, whose pages may call the API. Repeat it for more."`
}

// API is the set of routes.
type API struct {
	cfg     Config
	huma    huma.API
	router  *router.Router
	pages   *http.ServeMux
	guard   *access.Guard
	log     *slog.Logger
	closing chan struct{}
	bodies  *semaphore.Weighted
	sources *semaphore.Weighted // of events, whose connections fasthttp no longer counts
}

// New makes an API with no routes but its OpenAPI document.
func New(cfg Config, guard *access.Guard, log *slog.Logger) *API {
	a := &API{cfg: cfg, pages: http.NewServeMux(), guard: guard, log: log, closing: make(chan struct{}), bodies: semaphore.NewWeighted(maxBodiesBytes)}
	a.router, a.sources = a.newRouter(), semaphore.NewWeighted(maxConnections)
	schemas := huma.NewMapRegistry("#/components/schemas/", schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[clock.Time](), reflect.TypeFor[time.Time]())
	schemas.RegisterTypeAlias(reflect.TypeFor[jsontext.Value](), reflect.TypeFor[map[string]any]())
	a.huma = huma.NewAPI(huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Shopbell", Version: "1", Description: "Flash sales, orders, notifications and inboxes."},
			Components: &huma.Components{
				Schemas:         schemas,
				SecuritySchemes: map[string]*huma.SecurityScheme{"bearer": {Type: "http", Scheme: "bearer"}},
			},
		},
		Formats:                      map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat},
		DefaultFormat:                "application/json",
		RejectUnknownQueryParameters: true,
	}, edge{a})
	// huma's own route writes the document on first use, without a lock.
	document := sync.OnceValues(func() ([]byte, error) { return a.OpenAPI().MarshalJSON() })
	HandleRaw(a.System(), "GET /openapi.json", "Get this document", func(context.Context, *struct{}) (*file, error) {
		data, err := document()
		return &file{"application/json", data}, err
	}, func(r *route) { r.op.Hidden = true })
	return a
}

type file struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

// Mux is for pages that are not part of the API.
func (a *API) Mux() *http.ServeMux { return a.pages }

// OpenAPI is the document as it stands.
func (a *API) OpenAPI() *huma.OpenAPI { return a.huma.OpenAPI() }

// Routes is a group of routes under one path.
type Routes struct {
	api         *API
	prefix, tag string
	journal     *journal.Journal
}

// System returns the group for routes that belong to no module. Its paths are
// whole, and those outside /v1 are open to everyone.
func (a *API) System() *Routes { return &Routes{api: a, tag: "system"} }

// Module returns the group under /v1/MODULE, whose reads honour Shopbell-Position.
func (a *API) Module(j *journal.Journal) *Routes {
	return &Routes{api: a, prefix: "/v1/" + j.Module, tag: j.Module, journal: j}
}

var importPath = regexp.MustCompile(`[\w./-]*/(platform/web|platform|modules)\b|/internal\b`)

// schemaName keeps a package's name in those of its types, so that two modules may each have an Item.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() != "" {
		hint = importPath.ReplaceAllString(t.PkgPath()+"."+t.Name(), " ")
	}
	return casing.Camel(strings.Join(slices.CompactFunc(casing.Split(hint), strings.EqualFold), " "))
}
