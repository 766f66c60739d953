package web

import (
	"net/http"
	"regexp"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/valyala/fasthttp"

	"github.com/shopbell/shopbell/platform/metrics"
)

var pathParam = regexp.MustCompile(`\{(\w+)\}`)

// edge is huma's adapter: it does what every route needs before huma reads the input.
type edge struct{ *API }

// ServeHTTP is demanded by huma.Adapter; only Serve answers requests.
func (edge) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.WriteHeader(http.StatusNotImplemented)
}

func (e edge) Handle(op *huma.Operation, next func(huma.Context)) {
	rt := op.Metadata["route"].(*route)
	var params []string
	for _, match := range pathParam.FindAllStringSubmatch(op.Path, -1) {
		params = append(params, match[1])
	}
	single := map[string]bool{}
	for _, p := range op.Parameters {
		if p.In == "query" && p.Schema.Type != huma.TypeArray {
			single[p.Name] = true
		}
	}
	pattern := op.Method + " " + op.Path
	timing, answered := metrics.RequestTime.WithLabelValues(pattern), &tally{pattern: pattern}
	handler := func(c *fasthttp.RequestCtx) {
		started := time.Now()
		req := &request{fast: c, route: rt, body: body{fast: c}}
		defer req.end()
		err := req.admit(params, single)
		if err == nil {
			err = req.reserve(op.MaxBodyBytes)
		}
		if err != nil {
			req.refusal = req.explain(err)
		} else {
			next((*exchange)(req))
		}
		if req.refusal != nil {
			rt.refuse(c, req.refusal)
		}
		req.body.linger()
		answered.count(outcome{c.Response.StatusCode(), req.code})
		timing.Observe(time.Since(started).Seconds())
	}
	e.router.Handle(op.Method, op.Path, handler)
	if op.Method == http.MethodGet {
		e.router.HEAD(op.Path, handler)
	}
}
