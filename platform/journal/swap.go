package journal

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

// swap catches up under the head's lock, and makes the tables the live ones in a new epoch.
func (s *shadow) swap(ctx context.Context) error {
	j := s.journal
	var pairs []database.Swap
	for _, p := range j.Schema.Tables {
		name := p.Describe().Name
		pairs = append(pairs, database.Swap{Built: name + s.suffix, Live: name})
	}
	present, err := j.DB.Tables(ctx, j.Module+"_")
	if err != nil {
		return err
	}
	return j.turn(ctx, func() error {
		_, err := j.renew(ctx, func(locked *database.Tx, h *head) error {
			if j.newer(*h) {
				return errNewerStore
			} else if h.Position < s.position {
				return errWentBack
			}
			h.Version, h.Layout = j.Schema.Version, j.layout
			return locked.Swap(ctx, func(sql *database.Tx) error {
				if err := s.finish(ctx, sql, h.Position); err != nil {
					return err
				}
				if sql != locked {
					s.position = h.Position // it commits by itself, even if the swap must be tried again
				}
				return s.setAside(ctx, sql, pairs, present)
			}, pairs)
		})
		return err
	})
}

func (s *shadow) finish(ctx context.Context, sql *database.Tx, through int64) error {
	for at := s.position; at < through; {
		events, err := s.journal.nextFacts(ctx, sql, at, through)
		if err != nil {
			return err
		}
		if err := s.project(ctx, sql, events); err != nil {
			return err
		}
		at = lastOf(events)
	}
	return nil
}

// setAside spares the swap dropping the old tables, which on SQLite takes as long as reading them.
func (s *shadow) setAside(ctx context.Context, sql *database.Tx, pairs []database.Swap, present []string) error {
	for _, p := range pairs {
		if s.journal.DB.Crowded() && slices.Contains(present, p.Live) {
			if _, err := sql.ExecContext(ctx, "ALTER TABLE ? RENAME TO ?", bun.Ident(p.Live), bun.Ident(p.Built+"x")); err != nil {
				return err
			}
		}
	}
	return nil
}
