package web

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"github.com/valyala/fasthttp"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/problem"
)

var (
	errInternal  = problem.New(http.StatusInternalServerError, "internal", "Something went wrong on our side; the server's log has the cause.")
	errStoreAway = problem.Unavailable("store_unavailable", "The database is not answering; try again shortly.")

	codes = map[int]string{
		http.StatusBadRequest:            "invalid_input",
		http.StatusUnprocessableEntity:   "invalid_input",
		http.StatusRequestEntityTooLarge: "body_too_large",
		http.StatusUnsupportedMediaType:  "unsupported_media_type",
		http.StatusRequestTimeout:        "request_too_slow",
	}
)

const maxFields = 20

// huma's settings are global. Its own errors would echo the request.
func init() {
	huma.ValidateStrictCasing, huma.DefaultArrayNullable = true, false
	huma.NewError = refusal
	huma.NewErrorWithContext = func(ctx huma.Context, status int, message string, errs ...error) huma.StatusError {
		p := refusal(status, message, errs...)
		requestOf(ctx.Context()).code = p.(*problem.Problem).Code
		return p
	}
}

func refusal(status int, message string, errs ...error) huma.StatusError {
	if status == http.StatusInternalServerError {
		// Handlers' errors are problems by now, so this is a body that broke off.
		return problem.New(http.StatusBadRequest, "invalid_input", "%s", message)
	}
	p := problem.New(status, codes[status], "%s", message)
	var details []string
	for _, err := range errs[:min(len(errs), maxFields)] {
		if d, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			f := problem.Field{Location: d.Location, Message: d.Message}
			if location, rest, found := strings.Cut(d.Message, ": "); found && strings.HasPrefix(location, "body") {
				f = problem.Field{Location: location, Message: rest} // from unmarshal, which knows where it was
			}
			f.Location, f.Message = fmt.Sprintf("%.200s", f.Location), fmt.Sprintf("%.300s", f.Message)
			p.Errors, details = append(p.Errors, f), append(details, f.Location+": "+f.Message)
		}
	}
	if details != nil {
		p.Detail = strings.Join(details, "; ")
	}
	return p
}

// explain gives the problem to answer with. Only a problem's text reaches a caller.
func (req *request) explain(err error) *problem.Problem {
	p := problem.Of(err)
	switch {
	case p != nil:
	case database.Away(err):
		p = errStoreAway
	default:
		p = errInternal
		req.route.api.log.Error("request failed", "route", req.route.op.Method+" "+req.route.op.Path, "caller", req.callerName(), "error", err)
	}
	req.code = p.Code
	return p
}

// written is a problem with its JSON.
type written struct {
	*problem.Problem
	body []byte
}

func write(p *problem.Problem) *written {
	// It may quote a parameter's name, which can be any bytes. Allowing that is too slow for other replies.
	body, _ := json.Marshal(p, jsontext.AllowInvalidUTF8(true))
	return &written{p, body}
}

// refuse keeps the route's last problem, since a crowd hears the same one.
func (rt *route) refuse(c *fasthttp.RequestCtx, p *problem.Problem) {
	w := rt.refused.Load()
	if w == nil || w.Problem != p {
		w = write(p)
		rt.refused.Store(w)
	}
	w.send(c)
}

func writeProblem(c *fasthttp.RequestCtx, p *problem.Problem) { write(p).send(c) }

func (w *written) send(c *fasthttp.RequestCtx) {
	switch w.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		c.Response.Header.Set("Retry-After", "1")
	case http.StatusUnauthorized:
		c.Response.Header.Set("WWW-Authenticate", "Bearer")
	}
	c.SetContentType(w.ContentType(""))
	c.SetStatusCode(w.Status)
	c.SetBody(w.body)
}
