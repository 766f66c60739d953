package inbox_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/clock"
)

// letter is the plain model of a message: it keeps every user's state apart.
type letter struct {
	id, title, segment      string
	users                   []string
	arrival                 int // 0 until it is published
	publishAt, expiresAt    clock.Time
	withdrawn, notification bool
	read, hidden            map[string]bool
}

type world struct {
	shop
	letters  []*letter
	arrivals int
	// lists holds each as_of seen, with the arrivals by then.
	lists [][2]int
}

var (
	someUsers    = []string{"ann", "Ann", "bob"}
	someSegments = []string{"member", "site:hz"}
)

func (w *world) live(l *letter) bool {
	return l.arrival > 0 && !l.withdrawn && (l.expiresAt == 0 || l.expiresAt > w.Clock.Now())
}

func (w *world) reaches(l *letter, user string, segments []string) bool {
	return w.live(l) && (slices.Contains(l.users, user) || l.users == nil && (l.segment == "" || slices.Contains(segments, l.segment)))
}

func (w *world) arrive(l *letter) { w.arrivals++; l.arrival = w.arrivals }

func (w *world) send(t *rapid.T) {
	l := &letter{title: fmt.Sprint("t", len(w.letters)), read: map[string]bool{}, hidden: map[string]bool{}}
	body := M{"title": l.title, "body": "b"}
	w.letters = append(w.letters, l)
	if rapid.IntRange(0, 3).Draw(t, "expires") == 3 {
		l.expiresAt = w.Clock.In(time.Duration(rapid.IntRange(2, 6).Draw(t, "hours")) * time.Hour)
		body["expires_at"] = l.expiresAt
	}
	switch rapid.SampledFrom([]string{"users", "everyone", "segment", "notification"}).Draw(t, "audience") {
	case "users":
		l.users = rapid.SliceOfN(rapid.SampledFrom(someUsers), 1, 4).Draw(t, "users")
		body["user_ids"] = l.users
	case "segment":
		l.segment = rapid.SampledFrom(someSegments).Draw(t, "segment")
		body["segment"] = l.segment
	case "notification":
		l.users, l.notification = []string{rapid.SampledFrom(someUsers).Draw(t, "user")}, true
		accepted := inApp(l.users[0], l.title)
		accepted.ExpiresAt = l.expiresAt
		w.Publish(notification.Catalog, accepted)
		w.Settle()
		l.id = w.Get(inboxOf(l.users[0]) + "/messages").Str("items.0.id")
		w.arrive(l)
		return
	}
	switch rapid.IntRange(0, 7).Draw(t, "timing") {
	case 6:
		body["draft"] = true
	case 7:
		l.publishAt = w.Clock.In(time.Minute + time.Duration(len(w.letters))*time.Second)
		body["publish_at"] = l.publishAt
	default:
		w.arrive(l)
	}
	l.id = w.Post(sentPath, body).Is(http.StatusCreated).Str("id")
}

func (w *world) act(t *rapid.T) {
	l := w.letters[len(w.letters)-1-rapid.IntRange(0, len(w.letters)-1).Draw(t, "letter")]
	user := rapid.SampledFrom(someUsers).Draw(t, "user")
	own, theirs := inboxOf(user)+"/messages/"+l.id, w.reaches(l, user, someSegments)
	ok := func(want bool, method, path string, body any) bool {
		reply := w.Do(method, path, body)
		require.Equal(t, want, reply.Status == http.StatusOK, "%s %s: %s", method, path, reply.Body)
		require.Less(t, reply.Status, 500)
		return want
	}
	switch action := rapid.SampledFrom([]string{"read", "unread", "read-all", "send", "unread", "hide", "edit", "publish", "withdraw", "wait"}).Draw(t, "action"); action {
	case "send":
		w.send(t)
	case "read", "unread":
		if ok(theirs && !l.hidden[user], "POST", own+"/"+action, nil) {
			l.read[user] = action == "read"
		}
	case "hide":
		l.hidden[user] = ok(theirs, "DELETE", own, nil) || l.hidden[user]
	case "edit":
		if ok(!l.withdrawn && !l.notification, "PATCH", sentPath+"/"+l.id, M{"title": l.title + "'"}) {
			l.title += "'"
		}
	case "publish":
		inTime := l.arrival > 0 || l.expiresAt == 0 || l.expiresAt > w.Clock.Now()
		if ok(!l.withdrawn && !l.notification && inTime, "POST", sentPath+"/"+l.id+"/publish", nil) && l.arrival == 0 {
			w.arrive(l)
		}
	case "withdraw":
		l.withdrawn = ok(!l.notification, "POST", sentPath+"/"+l.id+"/withdraw", nil)
	case "wait":
		w.Advance(time.Hour)
		for _, l := range w.letters {
			if l.arrival == 0 && l.publishAt != 0 && !l.withdrawn {
				w.arrive(l)
			}
		}
	case "read-all":
		segments, query := drawSegments(t)
		body, through := M{}, w.arrivals
		if len(w.lists) > 0 && rapid.Bool().Draw(t, "as_of") {
			list := rapid.SampledFrom(w.lists).Draw(t, "list")
			body["as_of"], through = fmt.Sprint(list[0]), list[1]
		}
		ok(true, "POST", inboxOf(user)+"/read-all?"+query, body)
		for _, l := range w.letters {
			if w.reaches(l, user, segments) && !l.hidden[user] && l.arrival <= through {
				l.read[user] = true
			}
		}
	}
	w.checkInbox(t, user)
}

func drawSegments(t *rapid.T) (segments []string, query string) {
	segments = rapid.SliceOfN(rapid.SampledFrom(someSegments), 0, 3).Draw(t, "segments")
	for _, segment := range segments {
		query += "segment=" + segment + "&"
	}
	return segments, query
}

func (w *world) checkInbox(t *rapid.T, user string) {
	segments, query := drawSegments(t)
	kind := rapid.SampledFrom([]string{"", "personal", "broadcast"}).Draw(t, "kind")
	only := rapid.SampledFrom([]string{"", "true", "false"}).Draw(t, "unread")
	var want, got []string
	unread := map[string]int{}
	for _, l := range slices.SortedFunc(slices.Values(w.letters), func(a, b *letter) int { return b.arrival - a.arrival }) {
		its := map[bool]string{true: "broadcast", false: "personal"}[l.users == nil]
		if !w.reaches(l, user, segments) || l.hidden[user] {
			continue
		}
		if !l.read[user] {
			unread[its]++
		}
		if (kind == "" || kind == its) && only != fmt.Sprint(l.read[user]) {
			want = append(want, fmt.Sprintln(l.id, its, l.segment, l.title, l.read[user]))
		}
	}
	path := fmt.Sprintf("%s/messages?%skind=%s&unread=%s&limit=%d", inboxOf(user), query, kind, only, rapid.SampledFrom([]int{20, 7, 100}).Draw(t, "limit"))
	for _, item := range w.All(path) {
		got = append(got, fmt.Sprintln(item.Get("id"), item.Get("kind"), item.Get("segment"), item.Get("title"), item.Get("read")))
	}
	require.Equal(t, want, got, path)
	total, first := unread["personal"]+unread["broadcast"], w.Get(path)
	require.EqualValues(t, total, first.Int("unread"))
	require.JSONEq(t, fmt.Sprintf(`{"unread":%d,"broadcast":%d,"personal":%d}`, total, unread["broadcast"], unread["personal"]),
		w.Get(inboxOf(user)+"/unread?"+query).Body)
	w.lists = append(w.lists, [2]int{int(first.Int("as_of")), w.arrivals})
}

func (w *world) checkAll(t *rapid.T) {
	for _, user := range someUsers {
		w.checkInbox(t, user)
	}
	want, got := map[string]int64{}, map[string]int64{}
	for _, l := range w.letters {
		if l.notification {
			continue
		}
		want[l.id] = 0
		for _, read := range l.read {
			if read {
				want[l.id]++
			}
		}
	}
	for _, item := range w.All(sentPath) {
		got[item.Get("id").Str] = item.Get("read_count").Int()
	}
	require.Equal(t, want, got, "how many have read each")
}

func TestListAndCountMatchAPlainModel(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "4"))
	require.NoError(t, flag.Set("rapid.checks", "4"))
	require.NoError(t, flag.Set("rapid.shrinktime", "5s"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, func(rt *rapid.T) {
		w := &world{shop: start(t)}
		defer w.Stop()
		// Long inboxes reach past what the read models hold.
		for range rapid.SampledFrom([]int{160, 3}).Draw(rt, "messages") {
			w.send(rt)
		}
		for _, upset := range []func(){w.Rebuild, func() { w.Restart() }} {
			for range 50 {
				w.act(rt)
			}
			w.checkAll(rt)
			upset()
			w.checkAll(rt)
		}
	})
}
