package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/shopbell/shopbell/platform/database"
)

// migrations change the tables that hold the truth; head.Format counts those
// that have run. Append only. Each must be safe to run twice, since MySQL
// cannot commit DDL together with the count. Projections need none: they are rebuilt.
var migrations = []func(context.Context, *Journal) error{
	func(ctx context.Context, j *Journal) error {
		for _, t := range []*database.Table{j.packs, j.index, j.checkpoints, j.parked} {
			if err := j.DB.Create(ctx, t); err != nil {
				return err
			}
		}
		return nil
	},
}

var errNewerStore = errors.New("a newer Shopbell has written to this store; upgrade this binary")

func (j *Journal) migrate(ctx context.Context) error {
	if err := j.upgrade(ctx); err != nil {
		return err
	}
	c, err := j.Condition(ctx)
	if err != nil || c.Stale == "" {
		return err
	}
	if c.Position > 0 {
		j.log.Info("rebuilding projections from the log", "events", c.Position, "because", c.Stale)
	}
	return j.Rebuild(ctx)
}

func (j *Journal) upgrade(ctx context.Context) error {
	h, err := j.ensureHead(ctx)
	if err != nil {
		return err
	}
	if j.newer(h) {
		return errNewerStore
	}
	for n := h.Format; n < len(migrations); n++ {
		if err := migrations[n](ctx, j); err != nil {
			return fmt.Errorf("migration %d: %w", n+1, err)
		}
		if _, err := j.renew(ctx, func(_ *database.Tx, h *head) error { h.Format = n + 1; return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) newer(h head) bool {
	return h.Format > len(migrations) || h.Version > j.Schema.Version
}

func (j *Journal) ensureHead(ctx context.Context) (head, error) {
	if err := j.DB.Create(ctx, j.heads); err != nil {
		return head{}, err
	}
	h, err := j.readHead(ctx, j.DB)
	if errors.Is(err, sql.ErrNoRows) {
		h = head{ID: 1}
		err = j.DB.Update(ctx, func(tx *database.Tx) error { return j.writeHead(ctx, tx, h) })
	}
	return h, err
}
