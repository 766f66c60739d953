package journal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
)

const replayBatch = 5000

// Shadow is a second set of the module's tables, built from the log beside the
// live ones. Until Swap, nothing that it does is seen.
type Shadow struct {
	// Suffix ends the name of each of its tables.
	Suffix string
	// Position is that of the last event projected.
	Position int64

	journal *Journal
}

// Rebuild replaces the tables with ones built from the log.
func (j *Journal) Rebuild(ctx context.Context) error {
	s, err := j.NewShadow(ctx)
	if err == nil {
		err = s.Advance(ctx, math.MaxInt64)
	}
	if err == nil {
		err = s.Swap(ctx)
	}
	return errors.Join(err, s.Drop(context.WithoutCancel(ctx)))
}

// NewShadow makes empty tables. The caller must Drop them, even after an error.
func (j *Journal) NewShadow(ctx context.Context) (*Shadow, error) {
	s := &Shadow{journal: j, Suffix: fmt.Sprintf("__%06x", rand.Uint32()>>8)}
	for _, p := range j.Schema.Tables {
		t := p.Describe()
		if err := j.DB.CreateBare(ctx, t, t.Name+s.Suffix); err != nil {
			return s, err
		}
	}
	return s, nil
}

// Advance projects events up to a position, or to the head if that is lower.
func (s *Shadow) Advance(ctx context.Context, through int64) error {
	for s.Position < through {
		events, err := s.journal.ReadFacts(ctx, Filter{After: s.Position, Through: through, Limit: replayBatch})
		if err != nil || len(events) == 0 {
			return err
		}
		if err := s.journal.DB.Update(ctx, func(sql *database.Tx) error { return s.project(ctx, sql, events) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shadow) project(ctx context.Context, sql *database.Tx, events []event.Event) error {
	tx := s.journal.newTx(ctx, sql, s.Suffix)
	return tx.protect(func() {
		for i := range events {
			s.journal.Schema.Project(tx, &events[i])
		}
		tx.flush()
		s.Position = events[len(events)-1].Position
	})
}

// Swap indexes the tables, catches up under the head's lock, and makes them the
// live ones in a new epoch.
func (s *Shadow) Swap(ctx context.Context) error {
	j := s.journal
	var pairs []database.Swap
	for _, p := range j.Schema.Tables {
		t := p.Describe()
		pairs = append(pairs, database.Swap{Built: t.Name + s.Suffix, Live: t.Name})
		if err := j.DB.CreateIndexes(ctx, t, t.Name+s.Suffix, t.Indexes); err != nil {
			return err
		}
	}
	if err := s.Advance(ctx, math.MaxInt64); err != nil {
		return err
	}
	_, err := j.renew(ctx, func(sql *database.Tx, h *head) error {
		h.Version, h.Layout = j.Schema.Version, j.layout
		return sql.Swap(ctx, func(sql *database.Tx) error {
			for s.Position < h.Position {
				events, err := j.readFacts(ctx, sql, Filter{After: s.Position, Limit: replayBatch})
				if err != nil {
					return err
				} else if len(events) == 0 {
					return fmt.Errorf("the log of %s ends at %d, before its head at %d", j.Module, s.Position, h.Position)
				}
				if err := s.project(ctx, sql, events); err != nil {
					return err
				}
			}
			return nil
		}, pairs)
	})
	return err
}

// Drop removes the tables, unless Swap has made them the live ones.
func (s *Shadow) Drop(ctx context.Context) (err error) {
	for _, p := range s.journal.Schema.Tables {
		err = errors.Join(err, s.journal.DB.Drop(ctx, p.Describe().Name+s.Suffix))
	}
	return err
}
