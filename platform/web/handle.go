package web

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/casing"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/journal"
)

// route is what the edge needs to know of an operation.
type route struct {
	*Routes
	op         huma.Operation
	scopes     access.Scope
	queryToken bool
	refused    atomic.Pointer[written]
}

// Option adjusts a route.
type Option func(*route)

// Created makes success 201.
func Created(r *route) { r.op.DefaultStatus = http.StatusCreated }

// QueryToken accepts a shopper's token as ?token=, for browsers that cannot set headers.
func QueryToken(r *route) {
	r.queryToken = true
	r.op.Parameters = append(r.op.Parameters, &huma.Param{Name: "token", In: "query", Schema: &huma.Schema{Type: huma.TypeString},
		Description: "A shopper's token, in place of the Authorization header."})
}

// Allow admits more roles than Admin and, on a GET, Read.
func Allow(scopes access.Scope) Option { return func(r *route) { r.scopes |= scopes } }

// Doc describes a route in the OpenAPI document, such as the codes with which it refuses.
func Doc(text string) Option { return func(r *route) { r.op.Description = text } }

// MaxBody raises the limit on the body, which is 1 MB.
func MaxBody(bytes int64) Option { return func(r *route) { r.op.MaxBodyBytes = bytes } }

// Deferrable is a reply that is sent as 202 when its work has yet to be done.
type Deferrable interface{ Deferred() bool }

type reply[Out any] struct {
	Status int
	Body   Out
}

// Handle adds a route, such as "POST /sales/{id}/stock", that answers with JSON.
// In is a huma input: fields tagged path or query, and a Body.
func Handle[In, Out any](routes *Routes, pattern, summary string, handler func(context.Context, *In) (Out, error), options ...Option) {
	status, responses := http.StatusOK, map[string]*huma.Response{}
	_, deferrable := any(*new(Out)).(Deferrable)
	options = append(options, func(r *route) { status, r.op.Responses = r.op.DefaultStatus, responses })
	HandleRaw(routes, pattern, summary, func(ctx context.Context, in *In) (*reply[Out], error) {
		out, err := handler(ctx, in)
		if err != nil {
			return nil, err
		} else if deferrable && any(out).(Deferrable).Deferred() {
			return &reply[Out]{http.StatusAccepted, out}, nil
		}
		return &reply[Out]{status, out}, nil
	}, options...)
	if deferrable {
		responses["202"] = &huma.Response{Description: http.StatusText(http.StatusAccepted), Content: responses[strconv.Itoa(status)].Content}
	}
}

// HandleRaw is Handle for a handler that returns a huma output, to set headers or to stream.
func HandleRaw[In, Out any](routes *Routes, pattern, summary string, handler func(context.Context, *In) (*Out, error), options ...Option) {
	r := routes.newRoute(pattern, summary, options)
	body, hasBody := reflect.TypeFor[In]().FieldByName("Body")
	huma.Register(routes.api.huma, r.op, func(ctx context.Context, in *In) (out *Out, err error) {
		req := requestOf(ctx)
		if req.key != "" {
			var sent any
			if hasBody {
				sent = reflect.ValueOf(in).Elem().FieldByIndex(body.Index).Addr().Interface()
			}
			req.call.Key, err = KeyFor(ctx, req.key, sent)
		}
		if err == nil {
			out, err = handler(ctx, in)
		}
		if req.finish(err); err != nil {
			return nil, nil
		}
		return out, nil
	})
}

// KeyFor makes a journal key of an idempotency key that belongs to the request's
// path, such as that of one item of a batch. An empty key gives the zero Key.
func KeyFor(ctx context.Context, key string, body any) (journal.Key, error) {
	if key == "" {
		return journal.Key{}, nil
	}
	req := requestOf(ctx)
	path, _ := url.PathUnescape(string(req.fast.URI().PathOriginal())) // the edge has checked its escapes
	return journal.NewKey(path, key, [...]any{req.rawQuery(), body})
}

func (routes *Routes) newRoute(pattern, summary string, options []Option) *route {
	method, path, _ := strings.Cut(pattern, " ")
	r := &route{Routes: routes, op: huma.Operation{
		Method: method, Path: routes.prefix + path, Summary: summary, Tags: []string{routes.tag},
		OperationID: casing.Kebab(routes.tag + " " + summary), DefaultStatus: http.StatusOK,
	}}
	r.op.Metadata = map[string]any{"route": r}
	header := func(name, description string) {
		r.op.Parameters = append(r.op.Parameters, &huma.Param{Name: name, In: "header", Description: description, Schema: &huma.Schema{Type: huma.TypeString}})
	}
	if strings.HasPrefix(r.op.Path, "/v1/") {
		r.scopes, r.op.Security = access.Admin, []map[string][]string{{"bearer": {}}}
		if method == http.MethodGet {
			r.scopes |= access.Read
		}
	}
	switch {
	case routes.journal != nil && method == http.MethodGet:
		header(positionHeader, "From a write's reply: the read then sees that write, on any replica.")
	case method == http.MethodPost:
		header(keyHeader, "The same key and body give the first success again. Up to 255 bytes.")
	}
	for _, option := range options {
		option(r)
	}
	return r
}

// NoBody is embedded in the input of a POST that has no fields. It takes {} too.
type NoBody struct{ Body *struct{} }
