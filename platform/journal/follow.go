package journal

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/event"
)

const (
	// PollEvery is how stale this process's view of another's commits can be.
	PollEvery   = 50 * time.Millisecond
	maxSilence  = time.Second
	readTimeout = 5 * time.Second
	// Beyond this many events, starting afresh is cheaper than following.
	maxCatchUp = 20_000
)

var errWentBack = errors.New("the log has gone back, as after a restore")

// Follower keeps something in memory in step with the log. It hears of this
// process's commits before they are answered, and of others' within a poll.
// Calls come one at a time, and must be quick and not call the journal.
type Follower interface {
	// Advance gives the next events, decoded, with no gap or repeat.
	Advance([]event.Event)
	// Reset says to forget everything: the next event comes after the mark.
	Reset(Mark)
}

// view is how far this process has followed the log.
type view struct {
	mark atomic.Pointer[Mark]
	// doubted is set when the database may have been replaced since the last look.
	doubted atomic.Bool
	begun   atomic.Int64 // looks at the head
	heard   atomic.Int64 // when the last that succeeded began

	mu        sync.Mutex
	followers []Follower
	finished  int64
	err       error
}

// Follow adds a follower, and resets it to where this process is.
func (j *Journal) Follow(f Follower) {
	j.view.mu.Lock()
	defer j.view.mu.Unlock()
	j.view.followers = append(j.view.followers, f)
	f.Reset(j.Mark())
}

// Mark is how far the followers have been told.
func (j *Journal) Mark() Mark { return *j.view.mark.Load() }

// Renew starts a new epoch, as a server does when it starts.
func (j *Journal) Renew() error {
	j.view.doubted.Store(true)
	_, err := j.Refresh()
	return err
}

// Poll follows the commits of other processes until ctx ends.
func (j *Journal) Poll(ctx context.Context) {
	failing := false
	for tick := time.Tick(PollEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		_, err := j.Refresh()
		if err != nil && !failing {
			j.log.Error("cannot read the log", "error", err)
		}
		failing = err != nil
	}
}

// InTouch reports whether the log was read a moment ago. If not, others may have
// written unseen, and what is in memory must not be served before a Refresh.
func (j *Journal) InTouch() bool {
	return time.Now().UnixNano()-j.view.heard.Load() < int64(maxSilence)
}

// Reach brings the followers to a position, or to the head if that is lower.
func (j *Journal) Reach(position int64) error {
	if j.Mark().Position >= position {
		return nil
	}
	_, err := j.Refresh()
	return err
}

// Refresh brings the followers to a head that is read after the call began.
// One read serves all who wait.
func (j *Journal) Refresh() (Mark, error) {
	arrived := j.view.begun.Load()
	j.view.mu.Lock()
	defer j.view.mu.Unlock()
	if j.view.finished <= arrived {
		j.look()
	}
	return j.Mark(), j.view.err
}

func (j *Journal) look() {
	j.view.finished = j.view.begun.Add(1)
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	seen, began := j.Mark(), time.Now()
	h, err := j.readHead(ctx, j.DB.Reserved)
	if err == nil && (j.view.doubted.Swap(false) || h.Position < seen.Position) {
		h, err = j.renew(ctx, nil)
	}
	if j.view.err = j.doubt(err); err != nil {
		return
	}
	if h.Layout != j.layout {
		j.view.err = errOtherLayout
	} else {
		defer j.view.heard.Store(began.UnixNano())
	}
	if h.Epoch != seen.Epoch || h.Position-seen.Position > maxCatchUp {
		j.reset(h.mark())
	}
	for seen = j.Mark(); seen.Position < h.Position; seen = j.Mark() {
		events, err := j.readFacts(ctx, j.DB.Reserved, Filter{After: seen.Position, Through: h.Position, Limit: maxCatchUp})
		if err != nil || len(events) == 0 {
			j.reset(h.mark()) // forgetting is always safe
			return
		}
		j.advance(Mark{h.Epoch, lastOf(events)}, events)
	}
}

func (j *Journal) doubt(err error) error {
	if err != nil {
		j.view.doubted.Store(true)
	}
	return err
}

// committed tells the followers of this process's own batch, unless a poll already has.
func (j *Journal) committed(to Mark, events []event.Event) {
	j.view.mu.Lock()
	defer j.view.mu.Unlock()
	switch seen := j.Mark(); {
	case seen == Mark{to.Epoch, events[0].Position - 1}:
		j.advance(to, events)
	case seen.Epoch != to.Epoch || seen.Position < to.Position:
		if j.look(); j.view.err != nil {
			j.reset(Mark{Position: max(seen.Position, to.Position)}) // an epoch that no entry carries
		}
	}
}

func (j *Journal) advance(to Mark, events []event.Event) {
	for _, f := range j.view.followers {
		f.Advance(events)
	}
	j.view.mark.Store(&to)
}

func (j *Journal) reset(to Mark) {
	for _, f := range j.view.followers {
		f.Reset(to)
	}
	j.view.mark.Store(&to)
}

// Snapshot runs reads that all see the tables as of the mark that it returns.
// The followers have reached that mark by then, so no later read can be older.
func (j *Journal) Snapshot(ctx context.Context, read func(context.Context, bun.IDB) error) (Mark, error) {
	for {
		var h head
		before := j.Mark()
		err := j.DB.Snapshot(ctx, j.tableNames, read, j.headInto(&h, ""))
		at, now := h.mark(), j.Mark()
		if at == (Mark{}) || err == nil && h.Layout == j.layout && at.Epoch == now.Epoch && before.Position <= at.Position && at.Position <= now.Position {
			return at, err
		}
		// The followers are behind, or the log has been replaced or has gone back.
		now, refreshErr := j.Refresh()
		if refreshErr != nil || now.Epoch == at.Epoch {
			return at, errors.Join(err, refreshErr)
		}
	}
}
