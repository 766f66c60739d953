package inbox_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	notification "github.com/shopbell/shopbell/modules/notification/events"
)

func TestBadInputNamesItsFieldAndSendsNothing(t *testing.T) {
	s := start(t)
	for field, values := range map[string][]any{
		"user_ids":   {"ann", []string{""}, []any{nil}, []any{1.5}, slices.Repeat([]string{"ann"}, 10_001)},
		"segment":    {strings.Repeat("x", 129), "a\nb"},
		"title":      {nil, "", " \n", strings.Repeat("x", 501), "a\x00"},
		"body":       {7, strings.Repeat("x", 20_001)},
		"link":       {"javascript:alert(1)", "/" + strings.Repeat("x", 2048)},
		"publish_at": {"tomorrow"},
		"expires_at": {s.Clock.Now()},
		"user_id":    {"ann"},
	} {
		for _, value := range values {
			s.Post(sentPath, letterOf("x", M{field: value})).Invalid(field)
		}
	}
	for _, nobody := range []M{{"user_ids": nil}, {"user_ids": []string{}}, {"segment": nil}, {"segment": ""}} {
		s.Post(sentPath, letterOf("x", nobody)).Is(422)
	}
	soon := s.Clock.In(time.Hour)
	s.Post(sentPath, letterOf("x", to("ann"), M{"segment": "member"})).Invalid("segment")
	s.Post(sentPath, letterOf("x", M{"draft": true, "publish_at": soon})).Invalid("publish_at")
	s.Post(sentPath, letterOf("x", M{"publish_at": soon, "expires_at": soon})).Invalid("expires_at")
	s.shows(sentPath)

	sent := sentPath + "/" + s.post("x")
	s.Do("PATCH", sent, M{"link": "javascript:alert(1)"}).Invalid("link")
	s.Do("PATCH", sent, M{"title": ""}).Invalid("title")
	s.Do("PATCH", sent, M{"segment": "member"}).Invalid("segment")
	for _, asOf := range []string{"", "-1", "soon", "99"} {
		s.Post(ann+"/read-all", M{"as_of": asOf}).Invalid("as_of")
	}
	for _, query := range []string{"kind=x", "unread=x", "cursor=x", "limit=0", "segment=a%0Ab", "segment=&segment=member", strings.Repeat("segment=a&", 33)} {
		field, _, _ := strings.Cut(query, "=")
		s.Get(ann + "/messages?" + query).Invalid(field)
	}
	s.With("Last-Event-ID", "x").Get(ann + "/stream").Invalid("Last-Event-ID")
	s.Get(sentPath+"/nothing").Refuses(404, "message_not_found")
	s.Post(ann+"/messages/nothing/read", nil).Refuses(404, "message_not_found")
	s.Get(ann + "/messages").Has(M{"items.#.title": []string{"x"}, "unread": 1})
}

func TestATokenOpensOneInboxWithItsSegments(t *testing.T) {
	s := start(t)
	member, vip, other := s.post("members", M{"segment": "member"}), s.post("vips", M{"segment": "vip"}), s.post("Bob's", to("bob"))
	token := s.token("ann", "member")
	browser := s.With("Authorization", "Bearer "+token)

	browser.Get(ann + "/messages").Has(M{"items.#.title": []string{"members"}})
	browser.Post(ann+"/messages/"+member+"/read", nil).Has(M{"read": true})
	for _, foreign := range []string{vip, other} {
		browser.Post(ann+"/messages/"+foreign+"/read", nil).Refuses(404, "message_not_found")
		browser.Do("DELETE", ann+"/messages/"+foreign, nil).Refuses(404, "message_not_found")
	}
	for _, path := range []string{
		ann + "/messages?segment=vip", ann + "/unread?segment=member&segment=vip", ann + "/stream?segment=vip",
		bob + "/messages", bob + "/stream", sentPath, sentPath + "/" + member, "/v1/inbox/events",
	} {
		browser.Get(path).Refuses(403, "forbidden")
	}
	for _, path := range []string{ann + "/read-all?segment=vip", bob + "/read-all", sentPath, "/v1/tokens"} {
		browser.Post(path, M{}).Refuses(403, "forbidden")
	}
	browser.Post(ann+"/read-all", nil).Is(200)
	s.shows(ann+"/messages?segment=member&segment=vip&unread=true", "vips")

	s.With("Authorization", "").Get(ann+"/messages?token="+token).Refuses(401, "unauthorized")
	s.Clock.Advance(10 * time.Minute)
	browser.Get(ann+"/messages").Refuses(401, "unauthorized")
}

func TestOnlyTheStorefrontsPagesMayCall(t *testing.T) {
	const origin, allowed = "https://shop.example", "Access-Control-Allow-Origin"
	s := newShop(t)
	s.Config.Web.CORSOrigins = []string{origin}
	s.Start()
	page := s.With("Authorization", "").With("Origin", origin)
	preflight := page.With("Access-Control-Request-Method", "DELETE").With("Access-Control-Request-Headers", "authorization,last-event-id")
	require.Equal(t, origin, preflight.Do("OPTIONS", ann+"/messages/x", nil).Is(204).Header.Get(allowed))
	require.Equal(t, origin, page.Get(ann+"/unread").Is(401).Header.Get(allowed))
	require.Equal(t, origin, listen(t, s.URL+ann+"/stream?token="+s.token("ann"), "Origin", origin).header.Get(allowed))
	require.Empty(t, s.With("Origin", "https://other.example").Get(ann+"/unread").Header.Get(allowed))
}

func TestAMessageNeedsOnlyATitleAndMayOpenAnApp(t *testing.T) {
	s := start(t)
	s.Post(sentPath, M{"title": "x", "link": "myshop://sale"}).Is(201)
	notice := inApp("ann", "y")
	notice.Link = "myshop://orders/7"
	s.Publish(notification.Catalog, notice)
	s.Settle()
	s.Get(ann + "/messages").Has(M{"items.#.link": []string{"myshop://orders/7", "myshop://sale"}, "items.1.body": ""})
}

func TestTheUnreadFilterTakesEachClientsBooleans(t *testing.T) {
	s := start(t)
	s.Post(ann+"/messages/"+s.post("old")+"/read", nil).Is(200)
	s.post("new")
	for value, title := range map[string]string{"true": "new", "True": "new", "1": "new", "false": "old", "False": "old", "0": "old"} {
		s.shows(ann+"/messages?unread="+value, title)
	}
}

func TestAMessageReachesTenThousandUsersWithTheLongestIDs(t *testing.T) {
	s := start(t)
	users := make([]string, 10_000)
	for i := range users {
		users[i] = fmt.Sprintf("%0128d", i)
	}
	sent, last := s.post("x", to(users...)), inboxOf(users[len(users)-1])
	s.Post(last+"/messages/"+sent+"/read", nil).Is(200)
	s.Do("PATCH", sentPath+"/"+sent, M{"title": "y"}).Is(200)
	s.shows(last+"/messages", "y")
	s.Get(sentPath + "/" + sent).Has(M{"read_count": 1})
	s.Post(sentPath+"/"+sent+"/withdraw", nil).Is(200)
	s.shows(last + "/messages")
}
