package web

import (
	"context"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/journal"
)

// request is the context that a handler gets.
type request struct {
	context.Context
	http   *http.Request
	writer http.ResponseWriter
	huma   humaContext
	route  *route
	caller *access.Caller
	key    string
	call   journal.Call
	code   string // of the problem that it ended with
}

type requestKey struct{}

func (req *request) Value(key any) any {
	switch key.(type) {
	case requestKey:
		return req
	case journal.CallKey:
		return &req.call
	}
	return req.Context.Value(key)
}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// CallerOf returns who made the request.
func CallerOf(ctx context.Context) *access.Caller { return requestOf(ctx).caller }

// Header returns one of the request's headers.
func Header(ctx context.Context, name string) string { return requestOf(ctx).http.Header.Get(name) }

// Closing is closed when the server begins to stop. A handler that waits or
// streams without end must return then.
func Closing(ctx context.Context) <-chan struct{} { return requestOf(ctx).route.api.closing }

// finish sets the headers that follow from a handler's outcome, and turns any error into a problem.
func (req *request) finish(err error) error {
	if err != nil {
		p := req.explain(err)
		adviseOn(req.writer, p)
		return p
	}
	if req.call.Module != "" {
		req.writer.Header()[positionHeader] = []string{req.call.Module + ":" + strconv.FormatInt(req.call.Position, 10)}
	}
	return nil
}

type baseContext = huma.Context

// humaContext hands huma the request as its context, with no copy of the http.Request.
type humaContext struct {
	baseContext
	req *request
}

func (c *humaContext) Context() context.Context { return c.req }
func (c *humaContext) Unwrap() huma.Context     { return c.baseContext }

func (c *humaContext) Header(name string) string {
	value := c.baseContext.Header(name)
	if name == "Content-Type" && value == "application/x-www-form-urlencoded" {
		return "" // curl's default, when its user has said nothing; no route takes a form
	}
	return value
}
