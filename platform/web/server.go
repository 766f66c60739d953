package web

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/fasthttp/router"
	"github.com/valyala/fasthttp"
	"github.com/valyala/fasthttp/fasthttpadaptor"
	"golang.org/x/net/netutil"

	"github.com/shopbell/shopbell/platform/problem"
)

const (
	maxHeaderBytes = 16 << 10
	// For the headers, and the first of the body.
	headerTimeout = 10 * time.Second
	replyTimeout  = time.Minute
	idleTimeout   = 2 * time.Minute
	drainTimeout  = 20 * time.Second
)

func (a *API) newRouter() *router.Router {
	r := router.New()
	r.RedirectTrailingSlash, r.RedirectFixedPath, r.HandleOPTIONS = false, false, false
	pages := fasthttpadaptor.NewFastHTTPHandler(a.pages)
	r.NotFound = func(c *fasthttp.RequestCtx) {
		// The adaptor would read a whole body into memory, and no page takes one.
		var asked http.Request
		if length := c.Request.Header.ContentLength(); (length == 0 || length == -2) && fasthttpadaptor.ConvertRequest(c, &asked, true) == nil {
			if _, pattern := a.pages.Handler(&asked); pattern != "" {
				pages(c)
				return
			}
		}
		writeProblem(c, problem.NotFound("route_not_found", "There is no such route; /openapi.json lists them."))
	}
	r.MethodNotAllowed = func(c *fasthttp.RequestCtx) {
		writeProblem(c, problem.New(http.StatusMethodNotAllowed, "method_not_allowed", "This route does not take that method; see the Allow header."))
	}
	r.PanicHandler = func(c *fasthttp.RequestCtx, cause any) {
		a.logPanic(cause)
		writeProblem(c, errInternal)
	}
	return r
}

func (a *API) logPanic(cause any) {
	a.log.Error("panic in a request", "panic", cause, "stack", string(debug.Stack()))
}

func unreadable(c *fasthttp.RequestCtx, err error) {
	p := problem.New(http.StatusBadRequest, "invalid_input", "The request is not valid HTTP/1.1.")
	if _, large := errors.AsType[*fasthttp.ErrSmallBuffer](err); large {
		p = problem.New(http.StatusRequestHeaderFieldsTooLarge, "headers_too_large", "The URL and headers are over the limit of %d bytes.", maxHeaderBytes)
	} else if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		p = problem.New(http.StatusRequestTimeout, "request_too_slow", "The request did not arrive in time.")
	}
	writeProblem(c, p)
}

// fasthttp only logs callers' mistakes, with parts of their requests.
type silent struct{}

func (silent) Printf(string, ...any) {}

// Serve answers requests until ctx ends, and then finishes those that it has accepted.
func (a *API) Serve(ctx context.Context, listener net.Listener) error {
	server := &fasthttp.Server{
		Handler:                      withCORS(a.cfg.CORSOrigins, a.router.Handler),
		ErrorHandler:                 unreadable,
		Logger:                       silent{},
		ReadBufferSize:               maxHeaderBytes,
		WriteBufferSize:              16 << 10, // a page of a list then takes one system call
		ReadTimeout:                  headerTimeout,
		WriteTimeout:                 replyTimeout,
		IdleTimeout:                  idleTimeout,
		StreamRequestBody:            true, // nothing large is read before the caller is known
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		NoDefaultContentType:         true,
		LazyRequestTime:              true,
		KeepHijackedConns:            true,
		CloseOnShutdown:              true,
	}
	listener = netutil.LimitListener(persistent{listener}, connectionLimit())
	defer listener.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	close(a.closing)
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := cmp.Or(server.ShutdownWithContext(drain), a.sources.Acquire(drain, maxConnections)); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	a.log.Warn("leaving connections that did not finish in time")
	return nil
}
