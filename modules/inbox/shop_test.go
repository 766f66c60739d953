package inbox_test

import (
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/inbox"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/testkit"
)

type M = testkit.M

const (
	sentPath = "/v1/inbox/messages"
	ann      = "/v1/inbox/users/ann"
	bob      = "/v1/inbox/users/bob"
)

func inboxOf(user string) string { return "/v1/inbox/users/" + user }

// shop is the inbox alone.
type shop struct {
	*testkit.Shop
	t *testing.T
}

func newShop(t *testing.T) shop {
	return shop{testkit.New(t, testkit.Stub(notification.Catalog), inbox.New()), t}
}

func start(t *testing.T) shop {
	s := newShop(t)
	s.Start()
	return s
}

func to(users ...string) M { return M{"user_ids": users} }

func letterOf(title string, fields ...M) M {
	body := M{"title": title, "body": "About " + title}
	for _, more := range fields {
		maps.Copy(body, more)
	}
	return body
}

// post sends a message and returns its id.
func (s shop) post(title string, fields ...M) string {
	s.t.Helper()
	return s.Post(sentPath, letterOf(title, fields...)).Is(http.StatusCreated).Str("id")
}

// shows requires the titles of a whole list.
func (s shop) shows(path string, titles ...string) {
	s.t.Helper()
	var got []string
	for _, item := range s.All(path) {
		got = append(got, item.Get("title").Str)
	}
	require.Equal(s.t, titles, got)
}

func (s shop) token(user string, segments ...string) string {
	return s.Post("/v1/tokens", M{"user_id": user, "segments": segments, "ttl": "10m"}).Is(http.StatusCreated).Str("token")
}

func inApp(user, title string) notification.Accepted {
	return notification.Accepted{
		Ref:      notification.Ref{NotificationID: id.New('n', 1), UserID: user},
		Category: "transactional", Title: title, Body: "About " + title, Channels: []string{notification.InApp},
	}
}
