package live

import (
	"sync"
	"sync/atomic"

	"github.com/shopbell/shopbell/platform/clock"
)

// MaxBehind is how many frames may wait for one listener.
const MaxBehind = 1024

// Frame is one server-sent event. Listeners share it.
type Frame struct {
	Position  int64
	ExpiresAt clock.Time
	Bytes     []byte
}

// News is what has happened since a listener last looked.
type News struct {
	Frames []*Frame
	// Personal says that an event concerned the user, and not only a segment.
	Personal bool
	// Gap says that events were missed, which the listener must read from the tables.
	Gap bool
	// Dropped says that the listener fell too far behind, and gets no more.
	Dropped bool
}

func (n *News) add(f *Frame, personal bool) {
	n.Personal = n.Personal || personal
	if len(n.Frames) == MaxBehind {
		n.Frames, n.Dropped = nil, true
	}
	if f != nil && !n.Dropped {
		n.Frames = append(n.Frames, f)
	}
}

// Listener is one stream's place in a Hub.
type Listener struct {
	wake  chan struct{}
	alarm atomic.Int64

	mu   sync.Mutex
	news News
}

// Wait returns a channel that is ready when there is news, or soon after a time.
func (l *Listener) Wait(until clock.Time) <-chan struct{} {
	l.alarm.Store(int64(until))
	return l.wake
}

// Take returns the news and forgets it.
func (l *Listener) Take() (news News) {
	l.mu.Lock()
	defer l.mu.Unlock()
	news, l.news = l.news, News{Dropped: l.news.Dropped}
	return news
}

func (l *Listener) tell(change func(*News)) {
	l.mu.Lock()
	change(&l.news)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}
