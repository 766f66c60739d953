package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

const (
	inboxPath  = "/v1/inbox"
	inboxPage  = 20   // messages in a page, and stored for each user
	inboxList  = 1000 // users that one message may name
	inboxText  = `"title":"Your order has shipped","body":"Your kettle is on its way, and should reach you within three days.","link":"/orders/7"`
	inboxHeavy = "heavy"
)

// inboxScenario times the inbox's messages and pages on a full store, and a broadcast to open streams.
type inboxScenario struct {
	Stored      int `default:"1000000" help:"Personal messages stored first, 20 to a user."`
	Heavy       int `default:"10000" help:"Messages of the one user who has many."`
	Requests    int `default:"50000" help:"Requests for each main figure."`
	Streams     int `default:"10000" help:"Streams open for the broadcast; 0 leaves it out."`
	Connections int `default:"64" help:"Requests in flight."`
}

func (s *inboxScenario) Validate() error {
	if min(s.Stored, s.Heavy, s.Requests) < 2*inboxPage || s.Connections < 1 || s.Streams < 0 {
		return errors.New("--stored, --heavy and --requests must be at least 40, --connections positive and --streams not negative")
	}
	return nil
}

func (s *inboxScenario) Run(ctx context.Context, b *bench) error {
	return b.race(b.Stacks, func(stack string, record recorder) error {
		return b.withFresh(stack, s.Connections, func(c *contestant) error {
			t := &inboxTour{inboxScenario: s, tour: tour{ctx: ctx, c: c, record: record, connections: s.Connections}, users: s.Stored / inboxPage}
			t.seed()
			t.pages()
			t.heavyPages()
			if t.err != nil || s.Streams == 0 {
				return t.err
			}
			return t.broadcast()
		})
	})
}

// inboxTour takes one server through the inbox's measures.
type inboxTour struct {
	*inboxScenario
	tour
	users int
}

func (t *inboxTour) user(n int) string { return string(appendBuyer(nil, n%t.users)) }

func inboxRequest(r *load.Request, method string, path ...string) {
	r.Method, r.Path = method, append(r.Path, inboxPath...)
	for _, part := range path {
		r.Path = append(r.Path, part...)
	}
}

func inboxSend(r *load.Request, users ...string) {
	inboxRequest(r, http.MethodPost, "/messages")
	r.Body = append(r.Body, "{"+inboxText+`,"user_ids":[`...)
	for _, user := range users {
		r.Body = append(append(append(r.Body, '"'), user...), `",`...)
	}
	r.Body = append(r.Body[:len(r.Body)-1], "]}"...)
}

var inboxSent = expect(http.StatusCreated, `"id"`)

func inboxUnread(n int) func(int, int, []byte) error {
	return expect(http.StatusOK, fmt.Sprintf(`"unread":%d,`, n))
}

// seed goes round all users once for each of their messages, so that an inbox's rows lie far apart.
func (t *inboxTour) seed() {
	log.Printf("storing %d messages", t.users*inboxPage)
	lists := (t.users + inboxList - 1) / inboxList
	t.step("", lists*inboxPage, inboxSent, func(n int, r *load.Request) {
		var users []string
		for u := n % lists; u < t.users; u += lists {
			users = append(users, t.user(u))
		}
		inboxSend(r, users...)
	})
	t.step("", t.Heavy, inboxSent, func(_ int, r *load.Request) { inboxSend(r, inboxHeavy) })
}

func (t *inboxTour) pages() {
	first := func(among int) func(int, *load.Request) {
		return func(n int, r *load.Request) { inboxRequest(r, http.MethodGet, "/users/", t.user(n%among), "/messages") }
	}
	t.step("Pages of 20/s, cold", min(t.users, t.Requests), inboxUnread(inboxPage), first(t.users))
	const warmUsers = 1000
	t.step("", warmUsers, inboxUnread(inboxPage), first(warmUsers))
	t.step("Pages of 20/s, warm", t.Requests, inboxUnread(inboxPage), first(warmUsers))
	t.step("Unread counts/s, warm", t.Requests, inboxUnread(inboxPage), func(n int, r *load.Request) {
		inboxRequest(r, http.MethodGet, "/users/", t.user(n%warmUsers), "/unread")
	})
	t.step("Durable personal messages/s", t.Requests, inboxSent, func(n int, r *load.Request) { inboxSend(r, t.user(n)) })
}

func (t *inboxTour) heavyPages() {
	const list = "/users/" + inboxHeavy + "/messages"
	who := ", a user with " + humanize.Comma(int64(t.Heavy))
	var cursors []string
	for query := ""; t.err == nil; {
		var page gjson.Result
		if page, t.err = t.c.get(t.ctx, inboxPath+list+query); !page.Get("next_cursor").Exists() {
			break
		}
		query = "?cursor=" + page.Get("next_cursor").Str
		cursors = append(cursors, query)
	}
	t.step("Pages of 20/s, warm"+who, t.Requests, inboxUnread(t.Heavy), func(_ int, r *load.Request) { inboxRequest(r, http.MethodGet, list) })
	// Only the first page is cached, so each of these is read from the database.
	t.step("Pages of 20/s, cold, at any depth"+who, t.Requests/2, inboxUnread(t.Heavy), func(n int, r *load.Request) {
		inboxRequest(r, http.MethodGet, list, cursors[n%len(cursors)])
	})
	t.step("Durable personal messages/s"+who, t.Requests/10, inboxSent, func(_ int, r *load.Request) { inboxSend(r, inboxHeavy) })
}
