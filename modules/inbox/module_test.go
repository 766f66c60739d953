package inbox_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/inbox/events"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/testkit"
)

func TestOneListHoldsEveryKind(t *testing.T) {
	s := start(t)
	s.post("all")
	s.post("members", M{"segment": "member"})
	s.post("Hangzhou", M{"segment": "site:杭州,west"})
	mine := s.post("yours", to("ann", "cy", "ann"), M{"link": "/orders/7"})
	s.Get(ann + "/messages?segment=member").Has(M{"unread": 3, "items.#.title": []string{"yours", "members", "all"}, "items.1.segment": "member", "items.0": M{
		"id": mine, "kind": "personal", "segment": "", "title": "yours", "body": "About yours", "link": "/orders/7", "read": false, "created_at": s.Clock.Now(),
	}})
	s.shows(bob+"/messages?segment=site:杭州,west", "Hangzhou", "all")
	s.Get(ann + "/unread?segment=member&segment=member").Has(M{"unread": 3, "broadcast": 2, "personal": 1})
	s.Post(bob+"/messages/"+mine+"/read", nil).Refuses(404, "message_not_found")
	s.shows(sentPath+"?kind=personal", "yours")
	s.shows(sentPath+"?kind=broadcast&limit=2", "Hangzhou", "members", "all")
}

func TestWhatOneRecipientDoesShowsToNoOther(t *testing.T) {
	s := start(t)
	message := "/messages/" + s.post("ours", to("ann", "bob", "cy"))
	s.Post(ann+message+"/read", nil).Is(200)
	s.Get(bob + "/messages").Has(M{"items.#.read": []bool{false}, "unread": 1})
	s.Do("DELETE", ann+message, nil).Is(200)
	s.Post(bob+message+"/read", nil).Is(200)
	s.shows(ann + "/messages")
	s.Get(bob + "/messages").Has(M{"items.#.read": []bool{true}, "unread": 0})
	s.Get(inboxOf("cy") + "/messages").Has(M{"items.#.read": []bool{false}, "unread": 1})
}

func TestUserIDsAreExact(t *testing.T) {
	s := start(t)
	s.Post(sentPath, `{"title":"big","body":"","user_ids":[9007199254740993]}`).Is(201)
	s.shows(inboxOf("9007199254740993")+"/messages", "big")
	s.Get(inboxOf("9007199254740992") + "/messages").Has(M{"items": []M{}, "unread": 0, "next_cursor": nil})
}

func TestReadAllLeavesWhatCameAfterTheList(t *testing.T) {
	for _, audience := range []M{nil, to("ann")} {
		s := start(t)
		s.post("A")
		s.post("B", to("ann"))
		asOf := s.Get(ann + "/messages").Str("as_of")
		s.post("C", audience)
		s.Post(ann+"/read-all", M{"as_of": asOf}).Is(200)
		s.shows(ann+"/messages?unread=true", "C")
		s.Post(ann+"/read-all", nil).Is(200)
		s.Get(ann + "/unread").Has(M{"unread": 0})
	}
}

func TestPagesDoNotShift(t *testing.T) {
	s := start(t)
	s.post("1")
	s.post("2", to("ann"))
	third := s.post("3")
	cursor := s.Get(ann + "/messages?limit=1").Str("next_cursor")
	s.post("4", to("ann"))
	s.Post(sentPath+"/"+third+"/withdraw", M{}).Is(200)
	s.Get(ann + "/messages?cursor=" + cursor).Has(M{"items.#.title": []string{"2", "1"}, "unread": 3})
}

func TestALifeFromDraftToExpiry(t *testing.T) {
	s := start(t)
	draft := sentPath + "/" + s.post("draft", M{"draft": true, "link": "/a"})
	timed := sentPath + "/" + s.post("timed", to("ann"), M{"publish_at": s.Clock.In(time.Hour), "expires_at": s.Clock.In(2 * time.Hour)})
	s.post("now")
	s.Do("PATCH", draft, M{"title": "final", "link": ""}).Has(M{"status": "draft", "body": "About draft", "link": nil})
	s.Advance(time.Hour - time.Microsecond)
	s.Get(timed).Has(M{"status": "scheduled", "read_count": 0})
	s.shows(ann+"/messages", "now")

	s.Stop()
	s.Clock.Advance(time.Microsecond)
	s.Start()
	s.Settle()
	s.Post(draft+"/publish", nil).Has(M{"status": "published"})
	s.shows(ann+"/messages", "final", "timed", "now")

	s.Clock.Advance(time.Hour)
	s.Get(timed).Has(M{"status": "expired"})
	s.Post(draft+"/withdraw", nil).Has(M{"status": "withdrawn"})
	s.Get(ann + "/messages").Has(M{"items.#.title": []string{"now"}, "unread": 1})
	s.Post(draft+"/publish", nil).Refuses(409, "message_withdrawn")
}

func TestReadAllCountsReadersOnlyWhileAMessageIsLive(t *testing.T) {
	s := start(t)
	gone, brief := s.post("gone"), s.post("brief", to("ann", "bob", "cy"), M{"expires_at": s.Clock.In(time.Hour)})
	s.Post(ann+"/read-all", nil).Is(200)
	s.Post(sentPath+"/"+gone+"/withdraw", nil).Is(200)
	s.Post(bob+"/read-all", nil).Is(200)
	s.Clock.Advance(time.Hour)
	s.Post(inboxOf("cy")+"/read-all", nil).Is(200)
	s.Get(sentPath + "/" + gone).Has(M{"read_count": 1})
	s.Get(sentPath + "/" + brief).Has(M{"read_count": 2})
}

func TestNotificationsArriveOnceIfInAppAndInTime(t *testing.T) {
	s := start(t)
	brief, late, mail, unsafe := inApp("ann", "brief"), inApp("ann", "late"), inApp("ann", "mail"), inApp("ann", "unsafe")
	brief.ExpiresAt, late.ExpiresAt, mail.Channels, unsafe.Link = s.Clock.In(time.Hour), s.Clock.Now(), []string{"email"}, "javascript:alert(1)"
	s.Publish(notification.Catalog, brief, late, mail, unsafe)
	s.Settle()
	s.Restart()
	s.Settle()
	require.Len(t, testkit.Facts[events.Delivered](s.Shop, events.Catalog), 2)
	s.Get(ann + "/messages").Has(M{"items.#.title": []string{"unsafe", "brief"}, "items.0.link": "", "unread": 2})
	s.Clock.Advance(time.Hour)
	s.Get(ann + "/messages").Has(M{"items.#.title": []string{"unsafe"}, "unread": 1})
}

func TestAKeySendsOnce(t *testing.T) {
	s := start(t)
	body := letterOf("once", to("ann"), M{"expires_at": s.Clock.In(time.Hour)})
	first := s.Keyed("k").Post(sentPath, body).Is(201).Body
	s.Rebuild()
	s.Restart()
	require.JSONEq(t, first, s.Keyed("k").Post(sentPath, body).Is(201).Body)
	s.Keyed("k").Post(sentPath, letterOf("other")).Refuses(422, "idempotency_key_reused")
	s.shows(ann+"/messages", "once")
	require.JSONEq(t, s.Keyed("k").Post(ann+"/read-all", nil).Is(200).Body, s.Keyed("k").Post(ann+"/read-all", nil).Is(200).Body)
}

func TestReplicasSeeEachOthersWrites(t *testing.T) {
	a := start(t)
	b := a.Replica()
	after := func(write *testkit.Reply) *testkit.Reply {
		return b.With("Shopbell-Position", write.Header.Get("Shopbell-Position")).Get(ann + "/messages")
	}
	b.Get(ann + "/messages").Has(M{"unread": 0})
	sent := after(a.Post(sentPath, letterOf("old"))).Has(M{"unread": 1}).Str("items.0.id")
	after(a.Post(ann+"/messages/"+sent+"/read", nil)).Has(M{"unread": 0})
	after(a.Do("PATCH", sentPath+"/"+sent, M{"title": "new"})).Has(M{"items.0.title": "new", "items.0.read": true})
	after(a.Do("DELETE", ann+"/messages/"+sent, nil)).Has(M{"items.#": 0})
}

func TestAListAgreesWithItsCountWhileMessagesArrive(t *testing.T) {
	s := start(t)
	var senders sync.WaitGroup
	defer senders.Wait()
	const each = 60
	for _, audience := range []M{nil, to("ann")} {
		senders.Go(func() {
			for i := range each {
				s.post(fmt.Sprint(i), audience)
			}
		})
	}
	testkit.Await(t, "every message", func() (bool, any) {
		list := s.Get(ann + "/messages?limit=1000")
		require.Equal(t, list.Int("items.#"), list.Int("unread"))
		require.Equal(t, list.Int("items.#"), list.Int("as_of"), "each event here is one message")
		return list.Int("unread") == 2*each, list.Int("unread")
	})
}
