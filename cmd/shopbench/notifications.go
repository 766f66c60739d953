package main

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

const (
	notificationPath = "/v1/notification"
	notificationText = `"title":"Kettles are half price","body":"Until midnight, or while they last.","link":"/sales/kettles"`
)

// notificationsScenario times notification's routes, scheduled sends and a campaign, each on a new store.
type notificationsScenario struct {
	Requests    int `default:"20000" help:"Requests for each route."`
	Connections int `default:"64" help:"Requests in flight."`
	Rate        int `default:"1000" help:"Scheduled sends that fall due each second."`
	Seconds     int `default:"10" help:"For how long they do."`
	Users       int `default:"1000000" help:"Users in the campaign."`
}

func (s *notificationsScenario) Validate() error {
	if min(s.Requests, s.Connections, s.Rate, s.Seconds, s.Users) < 1 {
		return errors.New("sizes and connections must be positive")
	}
	return nil
}

func (s *notificationsScenario) Run(ctx context.Context, b *bench) error {
	return b.race(b.Stacks, func(stack string, record recorder) error {
		for _, part := range []func(*tour) error{s.routes, s.lateness, s.campaign} {
			err := b.withFresh(stack, s.Connections, func(c *contestant) error {
				return part(&tour{ctx: ctx, c: c, record: record, connections: s.Connections})
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *notificationsScenario) routes(t *tour) error {
	ids := make([]string, s.Requests)
	// route times count requests. Each has its own {user} and {id}, and a 201 gives the next {id}.
	route := func(pattern, note string, count int, body string, status int, text string) {
		method, path, _ := strings.Cut(pattern, " ")
		check := expect(status, text)
		t.step("`"+pattern+"`"+note+" a second", count, func(n, got int, answer []byte) error {
			if got == http.StatusCreated {
				ids[n] = gjson.GetBytes(answer, "id").Str
			}
			return check(n, got, answer)
		}, func(n int, r *load.Request) {
			fill := func(text string) string {
				return strings.ReplaceAll(strings.ReplaceAll(text, "{user}", string(appendBuyer(nil, n))), "{id}", ids[n])
			}
			r.Method, r.Path, r.Body = method, append(r.Path, notificationPath+fill(path)...), append(r.Body, fill(body)...)
		})
		if t.err == nil {
			t.err = t.c.settle(t.ctx)
		}
	}
	const (
		ok, created = http.StatusOK, http.StatusCreated
		send        = `{"user_id":"{user}",` + notificationText
		later       = `"send_at":"2999-01-01T00:00:00Z"}`
	)
	all, few := s.Requests, (s.Requests+99)/100
	route("PUT /templates/hello", "", few, `{"locales":{"en":{"title":"Hello {{name}}","body":"Kettles are half price."}}}`, ok, `"name"`)
	route("GET /templates/hello", "", all, "", ok, `"name"`)
	route("PUT /users/{user}", "", all, `{"locale":"en-GB","daily_cap":2}`, ok, `"en-GB"`)
	route("POST /notifications", "", all, send+"}", created, `"accepted"`)
	route("POST /notifications", " from a template", all, `{"user_id":"{user}","template":"hello","data":{"name":"Ada"}}`, created, `"accepted"`)
	route("POST /notifications", " at the cap", all, send+`,"dedupe_key":"k"}`, created, `"daily_cap"`)
	route("GET /users/{user}/quota", ", cold,", all, "", ok, `"limit":2`)
	route("GET /users/{user}/quota", ", warm,", all, "", ok, `"limit":2`)
	route("GET /users/{user}", "", all, "", ok, `"en-GB"`)
	route("GET /users/{user}/notifications", "", all, "", ok, `"delivered"`)
	route("POST /notifications", " for later", all, send+","+later, created, `"scheduled"`)
	route("GET /notifications/{id}", "", all, "", ok, `"scheduled"`)
	route("PATCH /notifications/{id}", "", all, "{"+later, ok, `"scheduled"`)
	route("DELETE /notifications/{id}", "", all, "", ok, `"cancelled"`)
	urgent := send + `,"category":"transactional"}`
	route("POST /notifications/batch", " of 100", few, `{"requests":[`+strings.Repeat(urgent+",", 99)+urgent+"]}", ok, `"accepted"`)
	route("POST /campaigns", "", few, `{"user_ids":["{user}"],`+notificationText+","+later, created, `"scheduled"`)
	route("GET /campaigns/{id}", "", few, "", ok, `"pending":1`)
	route("DELETE /campaigns/{id}", "", few, "", ok, `"cancelled":1`)
	return t.err
}
