package inbox

import (
	"context"
	"io"

	"github.com/shopbell/shopbell/modules/inbox/internal/live"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

// Proxies close a connection that is silent for a minute.
const heartbeat = 15 * clock.Second

// session is one open stream.
type session struct {
	*module
	user     string
	segments []string
	out      *web.Writer

	// sent is the position up to which the reader has been told everything.
	sent    int64
	wroteAt clock.Time
	// box is held so that a broadcast can be counted without a query. It has no messages.
	box   *mailbox.Box
	count *mailbox.Count
}

func (m *module) stream(ctx context.Context, in *struct {
	Whose
	Header string `header:"Last-Event-ID" doc:"Resume after this event."`
	Query  string `query:"last_event_id" doc:"The same for a new EventSource, which sends no header. A list's as_of also works."`
},
) (*web.Streamed, error) {
	segments, err := in.segments(ctx)
	if err != nil {
		return nil, err
	}
	location, last := "header.Last-Event-ID", in.Header
	if last == "" {
		location, last = "query.last_event_id", in.Query
	}
	after := position(never)
	if last != "" {
		if err := after.UnmarshalText([]byte(last)); err != nil {
			return nil, problem.Invalid(location, "%v", err)
		}
	}
	// An EventSource is open once it has the headers, so a fresh stream's start is fixed before them.
	head, err := m.journal.Refresh()
	if err != nil {
		return nil, err
	}
	s := &session{module: m, user: in.User, segments: segments, sent: min(int64(after), head.Position)}
	return web.Events(s.run), nil
}

func (s *session) run(ctx context.Context, out *web.Writer) error {
	listener, leave := s.hub.Listen(s.user, s.segments)
	defer leave()
	s.out = out
	expires := web.CallerOf(ctx).Expires
	for news := (live.News{Gap: true}); !news.Dropped && !expires.Passed(s.journal.Clock()); news = listener.Take() {
		lapse, err := s.tell(ctx, news)
		if err != nil {
			return err
		}
		select {
		case <-listener.Wait(clock.Earliest(lapse, expires, s.wroteAt.Add(heartbeat))):
		case <-web.Closing(ctx):
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

// tell sends the news, and the count if it has changed. It returns when an expiry may next change that.
func (s *session) tell(ctx context.Context, news live.News) (lapse clock.Time, err error) {
	if news.Gap {
		if err := s.catchUp(ctx); err != nil {
			return 0, err
		}
	}
	if err := s.write(news.Frames); err != nil {
		return 0, err
	}
	now := s.journal.Clock()
	if news.Personal || s.box.Lapses.Passed(now) {
		box, err := s.boxes.Get(ctx, s.user)
		if err != nil {
			return 0, err
		}
		s.hold(box)
	}
	// A broadcast counts once the reader has had it, though its board may show it sooner.
	v, err := s.viewWith(ctx, s.box, s.sent, s.segments)
	if err != nil {
		return 0, err
	}
	if count := v.Count(); s.count == nil || count != *s.count {
		s.count, s.wroteAt = &count, now
		_, err = s.out.Write(newFrame(s.sent, "unread", count).Bytes)
	} else if now.Sub(s.wroteAt) >= heartbeat {
		s.wroteAt = now
		_, err = io.WriteString(s.out, ": heartbeat\n\n")
	}
	if err != nil {
		return 0, err
	}
	return v.Lapse(), s.out.Flush()
}

func (s *session) hold(box *mailbox.Box) {
	slim := *box
	slim.Newest = nil
	s.box = &slim
}

// write sends the frames that the reader has not had. They are in order.
func (s *session) write(frames []*live.Frame) error {
	now := s.journal.Clock()
	for _, f := range frames {
		if f.Position <= s.sent || f.ExpiresAt.Passed(now) {
			continue
		}
		if _, err := s.out.Write(f.Bytes); err != nil {
			return err
		}
		s.sent, s.wroteAt = f.Position, now
	}
	return nil
}
