package web

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

const (
	keyHeader      = "Idempotency-Key"
	positionHeader = "Shopbell-Position"
	maxKey         = 255
)

var (
	errUnauthorized = problem.New(http.StatusUnauthorized, "unauthorized", "Send a valid API key or token as Authorization: Bearer KEY.")
	errForbidden    = problem.New(http.StatusForbidden, "forbidden", "This credential does not open this route.")
)

// admit refuses a request before its input is read.
func (req *request) admit(params []string, single map[string]bool) error {
	if err := req.authorize(); err != nil {
		return err
	}
	for _, name := range params {
		if err := id.CheckName((*exchange)(req).Param(name)); err != nil {
			return problem.Invalid("path."+name, "%v", err)
		}
	}
	if err := checkQuery(req.rawQuery(), single); err != nil {
		return err
	}
	if req.route.op.Method == http.MethodPost {
		if req.key = req.header(keyHeader); len(req.key) > maxKey {
			return problem.Invalid("header."+keyHeader, "expected at most %d bytes", maxKey)
		}
	}
	if req.route.journal != nil {
		for _, sent := range req.fast.Request.Header.PeekAll(positionHeader) {
			if err := req.reach(string(sent)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (req *request) authorize() error {
	rt := req.route
	if rt.scopes == 0 {
		return nil
	}
	if scheme, credential, _ := strings.Cut(req.header("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		req.caller = rt.api.guard.Check(strings.TrimSpace(credential))
	} else if rt.queryToken {
		// Only tokens: an API key must never be put in a URL.
		query, err := url.ParseQuery(req.rawQuery())
		if err != nil {
			return problem.Invalid("query", "%v", err)
		}
		req.caller = rt.api.guard.CheckToken(query.Get("token"))
		query.Del("token")
		req.fast.URI().SetQueryString(query.Encode())
	}
	switch {
	case req.caller == nil:
		return errUnauthorized
	case req.caller.Scope&rt.scopes == 0, req.caller.Scope == access.Shopper && req.caller.User != (*exchange)(req).Param("user"):
		return errForbidden
	}
	return nil
}

// checkQuery refuses what a parser would drop or a database would alter, since
// a filter that is lost widens a list. Single names the parameters that take one value.
func checkQuery(raw string, single map[string]bool) error {
	if raw == "" {
		return nil
	}
	query, err := url.ParseQuery(raw)
	if err != nil {
		return problem.Invalid("query", "%v", err)
	}
	for name, values := range query {
		for _, value := range values {
			if !utf8.ValidString(value) || strings.ContainsRune(value, 0) {
				return problem.Invalid("query."+name, "expected UTF-8 with no NUL")
			} else if value == "" && strings.HasSuffix(name, "_id") {
				return problem.Invalid("query."+name, "expected an id; leave the parameter out to mean any")
			} else if value != values[0] && single[name] {
				return problem.Invalid("query."+name, "expected one value")
			} else if value == "" && len(values) > 1 {
				return problem.Invalid("query."+name, "expected a value each time that it is repeated")
			}
		}
	}
	return nil
}

// reach waits for the positions that the caller has seen, of this route's module.
func (req *request) reach(header string) error {
	for part := range strings.SplitSeq(header, ",") {
		module, number, _ := strings.Cut(strings.TrimSpace(part), ":")
		position, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			return problem.Invalid("header."+positionHeader, "expected MODULE:N, as a write's reply gives it")
		}
		if j := req.route.journal; module == j.Module {
			if err := j.Reach(position); err != nil {
				return err
			}
		}
	}
	return nil
}
