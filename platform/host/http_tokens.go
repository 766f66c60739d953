package host

import (
	"context"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

type tokenRequest struct {
	UserID   web.Name        `json:"user_id"`
	Segments []web.Name      `json:"segments,omitempty" maxItems:"32" doc:"The segments that the user is in."`
	TTL      *clock.Duration `json:"ttl,omitempty" doc:"From 1s to 1d; 15m if not given."`
}

type token struct {
	Token     string     `json:"token"`
	ExpiresAt clock.Time `json:"expires_at"`
}

func (s *Service) mountTokens(r *web.Routes) {
	web.Handle(r, "POST /v1/tokens", "Issue a shopper token", s.issueToken, web.Created, web.Allow(access.Storefront),
		web.Doc("A short-lived credential for a shopper's browser. It opens that user's own inbox routes, with those segments, and nothing else."))
}

func (s *Service) issueToken(_ context.Context, in *struct{ Body tokenRequest }) (t token, err error) {
	ttl := 15 * clock.Minute
	if in.Body.TTL != nil {
		ttl = *in.Body.TTL
	}
	if ttl < clock.Second || ttl > clock.Day {
		return t, problem.Invalid("body.ttl", "expected 1s to 1d")
	}
	t.Token, t.ExpiresAt, err = s.Guard.Token(string(in.Body.UserID), web.Strings(in.Body.Segments), ttl)
	return t, err
}
