package journal

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
)

// Progress hears the position that a replay has reached, and the head that it is making for. It may be nil.
type Progress func(position, head int64)

// shadow is a second set of the module's tables, built from the log beside the
// live ones. Until swap, nothing that it does is seen.
type shadow struct {
	progress Progress
	journal  *Journal
	suffix   string
	position int64 // of the last event projected
	// unindexed is true until the indexes are made, or for good if none are wanted.
	unindexed, wantIndexes bool
}

// shadowName matches a shadow's tables, and with an x the live ones that it has set aside.
var shadowName = regexp.MustCompile(`__[0-9a-f]{6}x?$`)

// Rebuild replaces the tables with ones built from the log.
func (j *Journal) Rebuild(ctx context.Context) error {
	return j.withShadow(ctx, nil, func(s *shadow) error { return s.replace(ctx) })
}

// Replay is Rebuild for a tool: it waits for any other, and clears up after one that was killed.
func (j *Journal) Replay(ctx context.Context, progress Progress) error {
	return j.alone(ctx, func() error {
		if err := j.DB.Exclusive(ctx, j.Module, func() error { return j.upgrade(ctx) }); err != nil {
			return err
		}
		return j.withShadow(ctx, progress, func(s *shadow) error { return s.replace(ctx) })
	})
}

func (j *Journal) alone(ctx context.Context, replay func() error) error {
	return j.DB.Exclusive(ctx, j.Module+"-replay", func() error {
		// A server that rebuilds as it starts holds this second lock.
		if err := j.DB.Exclusive(ctx, j.Module, func() error { return j.sweep(ctx) }); err != nil {
			return err
		}
		return replay()
	})
}

func (j *Journal) sweep(ctx context.Context) error {
	c, err := j.Condition(ctx)
	for _, name := range c.Leftovers {
		err = errors.Join(err, j.discard(ctx, name))
	}
	return err
}

func (j *Journal) withShadow(ctx context.Context, progress Progress, use func(*shadow) error) (err error) {
	s := &shadow{progress: progress, journal: j, suffix: fmt.Sprintf("__%06x", rand.Uint32()>>8), unindexed: true}
	defer func() {
		ctx := context.WithoutCancel(ctx)
		names, listErr := j.DB.Tables(ctx, j.Module+"_")
		err = errors.Join(err, listErr)
		for _, name := range names {
			if suffix := shadowName.FindString(name); suffix == s.suffix || suffix == s.suffix+"x" {
				err = errors.Join(err, j.discard(ctx, name))
			}
		}
	}()
	for _, p := range j.Schema.Tables {
		t := p.Describe()
		if err := j.turn(ctx, func() error { return j.DB.CreateBare(ctx, t, t.Name+s.suffix) }); err != nil {
			return err
		}
	}
	return use(s)
}

func (s *shadow) replace(ctx context.Context) error {
	s.wantIndexes = true
	// The later rounds take in what a server has written during those before.
	for _, step := range []func(context.Context) error{s.catchUp, s.index, s.catchUp, s.catchUp, s.swap} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *shadow) catchUp(ctx context.Context) error {
	h, err := s.journal.readHead(ctx, s.journal.DB)
	if err != nil {
		return err
	}
	return s.advance(ctx, h.Position)
}

func (s *shadow) advance(ctx context.Context, through int64) error {
	j := s.journal
	return j.Scan(ctx, s.position, through, func(events []event.Event) error {
		err := j.turn(ctx, func() error {
			return j.DB.Update(ctx, func(sql *database.Tx) error { return s.project(ctx, sql, events) })
		})
		if err != nil {
			return err
		}
		if s.position += int64(len(events)); s.progress != nil {
			s.progress(s.position, through)
		}
		if s.wantIndexes && s.unindexed && s.position > rowsInOneTurn && j.DB.Crowded() {
			return s.index(ctx) // any later, and making them would keep the server waiting
		}
		return nil
	})
}

func (s *shadow) project(ctx context.Context, sql *database.Tx, events []event.Event) error {
	tx := s.journal.newTx(ctx, sql, s.suffix)
	err := tx.protect(func() {
		for i := range events {
			s.journal.Schema.Project(tx, &events[i])
		}
		tx.flush()
	})
	if err != nil {
		return fmt.Errorf("project %s:%d to %d: %w", s.journal.Module, events[0].Position, lastOf(events), err)
	}
	return nil
}

func (s *shadow) index(ctx context.Context) error {
	if !s.unindexed {
		return nil
	}
	for _, p := range s.journal.Schema.Tables {
		t := p.Describe()
		for i := range t.Indexes {
			err := s.journal.turn(ctx, func() error { return s.journal.DB.CreateIndexes(ctx, t, t.Name+s.suffix, t.Indexes[i:i+1]) })
			if err != nil {
				return err
			}
		}
	}
	s.unindexed = false
	return nil
}
