package web

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
)

// A request's queries are given up after this long. Uploads need the longer one.
const (
	readPatience  = time.Minute
	writePatience = 10 * time.Minute
)

// request is the context that a handler gets. It must not be used once the reply
// has been sent, since fasthttp then reuses what it points to.
type request struct {
	fast     *fasthttp.RequestCtx
	route    *route
	caller   *access.Caller
	key      string
	call     journal.Call
	refusal  *problem.Problem // unless huma has written it
	code     string           // of the problem that it ended with
	body     body
	reserved int64 // of the API's bodies

	// Most requests are answered from memory and never need a timer.
	timed  sync.Once
	timer  context.Context
	cancel context.CancelFunc
}

func (req *request) deadline() context.Context {
	req.timed.Do(func() {
		patience := writePatience
		if req.route.op.Method == http.MethodGet {
			patience = readPatience
		}
		req.timer, req.cancel = context.WithTimeout(context.Background(), patience)
	})
	return req.timer
}

func (req *request) end() {
	if req.reserved > 0 {
		req.route.api.bodies.Release(req.reserved)
	}
	if req.timed.Do(func() { req.timer = ended }); req.cancel != nil {
		req.cancel()
	}
}

var ended = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

func (req *request) Deadline() (time.Time, bool) { return req.deadline().Deadline() }
func (req *request) Done() <-chan struct{}       { return req.deadline().Done() }
func (req *request) Err() error                  { return req.deadline().Err() }

type requestKey struct{}

func (req *request) Value(key any) any {
	switch key.(type) {
	case requestKey:
		return req
	case journal.CallKey:
		return &req.call
	}
	return req.deadline().Value(key)
}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// CallerOf returns who made the request.
func CallerOf(ctx context.Context) *access.Caller { return requestOf(ctx).caller }

// Header returns one of the request's headers.
func Header(ctx context.Context, name string) string { return requestOf(ctx).header(name) }

func (req *request) header(name string) string { return string(req.fast.Request.Header.Peek(name)) }

func (req *request) rawQuery() string { return string(req.fast.URI().QueryString()) }

// Closing is closed when the server begins to stop. A handler that waits or
// streams without end must return then.
func Closing(ctx context.Context) <-chan struct{} { return requestOf(ctx).route.api.closing }

// finish sets the headers that follow from a handler's outcome, and leaves an error for the edge to answer.
func (req *request) finish(err error) {
	if err != nil {
		req.refusal = req.explain(err)
	} else if req.call.Module != "" {
		req.fast.Response.Header.Set(positionHeader, req.call.Module+":"+strconv.FormatInt(req.call.Position, 10))
	}
}

func (req *request) callerName() string {
	if req.caller == nil {
		return ""
	}
	return req.caller.Name
}
