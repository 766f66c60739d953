package inbox_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/inbox/internal/live"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/event"
)

func TestAStreamTellsWhatChangesItsInbox(t *testing.T) {
	s := start(t)
	s.post("before")
	stream := s.follow("").gets("unread 1")
	s.post("not hers", to("bob"))
	s.post("not her segment", M{"segment": "vip"})
	s.post("not yet", M{"draft": true})
	sent := s.post("two\n\nlines", M{"segment": "member"})
	stream.gets("message two\n\nlines", "unread 2")
	s.Do("PATCH", sentPath+"/"+sent, M{"title": "better"}).Is(200)
	stream.gets("edited better")
	s.Post(sentPath+"/"+sent+"/withdraw", nil).Is(200)
	stream.gets("withdrawn "+sent, "unread 1")
	s.Post(ann+"/read-all", nil).Is(200)
	stream.gets("unread 0")

	brief := inApp("ann", "brief")
	brief.ExpiresAt = s.Clock.In(time.Second)
	s.Publish(notification.Catalog, brief)
	stream.gets("message brief", "unread 1")
	s.Clock.Advance(time.Second)
	stream.gets("unread 0")
	s.Clock.Advance(15 * time.Second)
	stream.gets("heartbeat")
}

func TestAStreamEndsWithItsTokenOrItsServer(t *testing.T) {
	s := start(t)
	stream := s.follow("").gets("unread 0")
	s.Clock.Advance(10 * time.Minute)
	s.post("too late")
	stream.gets("end")

	stream = s.follow("").gets("unread 1")
	s.Stop()
	stream.gets("end")
}

func TestAStreamResumesOnAnyReplicaWithNoGapOrRepeat(t *testing.T) {
	a := start(t)
	replicas := []shop{a, {a.Replica(), t}}
	stream := a.follow("")
	for round := range 6 {
		a.post("1", to("ann"))
		require.NoError(t, stream.hears("message 1").close())
		a.post("2")
		a.post("3", to("ann"))
		var sending sync.WaitGroup
		sending.Go(func() { a.post("4", M{"segment": "member"}) })
		stream = replicas[round%2].follow(stream.lastID).hears("message 2", "message 3", "message 4")
		sending.Wait()
	}
	a.post("last")
	stream.hears("message last")
}

func TestAResumedStreamHasTheEditsAndWithdrawalsItMissed(t *testing.T) {
	s := start(t)
	edited, withdrawn, foreign := s.post("a", to("ann", "bob")), s.post("b"), s.post("c", M{"segment": "vip"})
	asOf := s.Get(ann + "/messages").Str("as_of")
	s.Do("PATCH", sentPath+"/"+edited, M{"title": "a2"}).Is(200)
	s.Do("PATCH", sentPath+"/"+foreign, M{"title": "c2"}).Is(200)
	s.Post(sentPath+"/"+s.post("came and went")+"/withdraw", nil).Is(200)
	want := []string{"edited a2"}
	for i := range 250 {
		s.post(fmt.Sprint(i), []M{nil, to("ann")}[i%2])
		want = append(want, fmt.Sprint("message ", i))
	}
	s.Post(sentPath+"/"+withdrawn+"/withdraw", nil).Is(200)
	stream := listen(t, s.URL+ann+"/stream?last_event_id="+asOf+"&token="+s.token("ann")).gets(want...).gets("withdrawn "+withdrawn, "unread 251")

	s.Rebuild()
	s.post("after a replay")
	stream.hears("message after a replay")
}

func TestASlowReaderIsDroppedAndLosesNothing(t *testing.T) {
	s := start(t)
	slow, quick := s.follow("").gets("unread 0"), s.follow("")
	// Enough to fill the sockets' buffers and then the queue.
	const batches, size = 10, live.MaxBehind / 4
	var want []string
	for range batches {
		var facts []event.Fact
		for range size {
			accepted := inApp("ann", fmt.Sprint(len(want)))
			accepted.Body = strings.Repeat("x", 10_000)
			facts, want = append(facts, accepted), append(want, "message "+accepted.Title)
		}
		s.Publish(notification.Catalog, facts...)
		quick.hears(want[len(want)-size:]...)
	}
	for got := slow.nextNews(); got != "end"; got = slow.nextNews() {
		require.Equal(t, want[0], got)
		want = want[1:]
		require.NotEmpty(t, want, "the slow reader was kept")
	}
	s.follow(slow.lastID).hears(want...)
}

func TestABroadcastCostsNoQueryForEachStream(t *testing.T) {
	s := start(t)
	var streams []*source
	for i := range 50 {
		user := fmt.Sprint("u", i)
		streams = append(streams, listen(t, s.URL+inboxOf(user)+"/stream?token="+s.token(user)).gets("unread 0"))
	}
	before := reads(t, "inbox.box")
	require.Positive(t, before)
	s.post("to all")
	for _, stream := range streams {
		stream.gets("message to all", "unread 1")
	}
	require.Equal(t, before, reads(t, "inbox.box"))
}

// reads counts the uses of a read model, from any source.
func reads(t *testing.T, model string) (n float64) {
	families, err := prometheus.DefaultGatherer.Gather()
	require.NoError(t, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			for _, label := range metric.GetLabel() {
				if label.GetValue() == model {
					n += metric.GetCounter().GetValue()
				}
			}
		}
	}
	return n
}
