package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"
)

// withCORS lets pages of the given origins call the API. Credentials travel in
// a header that the page sets itself, so cookies are never allowed.
func withCORS(origins []string, next fasthttp.RequestHandler) fasthttp.RequestHandler {
	if len(origins) == 0 {
		return next
	}
	return func(c *fasthttp.RequestCtx) {
		origin, reply := string(c.Request.Header.Peek("Origin")), &c.Response.Header
		allowed := origin != "" && slices.ContainsFunc(origins, func(o string) bool {
			return o == "*" || strings.EqualFold(strings.TrimSuffix(o, "/"), origin)
		})
		reply.Set("Vary", "Origin")
		if allowed {
			reply.Set("Access-Control-Allow-Origin", origin)
			reply.Set("Access-Control-Expose-Headers", "ETag, Retry-After, "+positionHeader)
		}
		if !c.IsOptions() || c.Request.Header.Peek("Access-Control-Request-Method") == nil {
			next(c)
			return
		}
		if allowed {
			reply.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
			reply.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, If-None-Match, Last-Event-ID, "+keyHeader+", "+positionHeader)
			reply.Set("Access-Control-Max-Age", "3600")
		}
		c.SetStatusCode(http.StatusNoContent)
	}
}
