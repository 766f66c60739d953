package journal

import (
	"context"
	"errors"

	"github.com/goccy/go-json/jsontext"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
)

// ErrNotEmpty refuses a restore over events.
var ErrNotEmpty = errors.New("it already has events")

// Fence stops every server from writing to a log that is empty or, with force,
// to any. A Rebuild or a Restore lets them again.
func (j *Journal) Fence(ctx context.Context, force bool) error {
	if err := j.upgrade(ctx); err != nil {
		return err
	}
	_, err := j.renew(ctx, func(_ *database.Tx, h *head) error {
		if h.Position > 0 && !force {
			return ErrNotEmpty
		}
		h.Layout = 0
		return nil
	})
	return err
}

// Wipe empties a fenced journal.
func (j *Journal) Wipe(ctx context.Context) error {
	if err := j.stand(ctx, Standing{}, true); err != nil {
		return err
	}
	err := j.sweep(ctx)
	for _, t := range []*database.Table{j.packs, j.index} {
		err = errors.Join(err, j.DB.Drop(ctx, t.Name), j.DB.Create(ctx, t))
	}
	return err
}

// stand sets the head, the parked events and the checkpoints. With rewind, the
// consumers that are there stay enrolled, at the start.
func (j *Journal) stand(ctx context.Context, s Standing, rewind bool) error {
	_, err := j.renew(ctx, func(tx *database.Tx, h *head) error {
		h.Position, h.At, h.Tick, h.Indexed, h.Layout = s.Position, s.At, s.Tick, 0, 0
		reset := "DELETE FROM ?"
		if rewind {
			reset = "UPDATE ? SET position = 0"
		}
		_, errCheckpoints := tx.ExecContext(ctx, reset, bun.Ident(j.checkpoints.Name))
		_, errParked := tx.ExecContext(ctx, "DELETE FROM ?", bun.Ident(j.parked.Name))
		return errors.Join(errCheckpoints, errParked, insertAll(ctx, tx, j.checkpoints, s.Checkpoints), insertAll(ctx, tx, j.parked, s.Parked))
	})
	return err
}

// Restore fills a wiped journal from batches of decoded records, and builds its
// tables. It then calls ready, and only if that succeeds lets servers write.
func (j *Journal) Restore(ctx context.Context, s Standing, batches <-chan []Record, ready func() error) error {
	return j.withShadow(ctx, nil, func(built *shadow) error {
		for records := range batches {
			if err := j.DB.Update(ctx, func(tx *database.Tx) error { return built.restore(ctx, tx, records) }); err != nil {
				return err
			}
			built.position += int64(len(records))
		}
		if built.position != s.Position {
			return errors.Join(ctx.Err(), j.gap(built.position))
		}
		for _, step := range []func() error{
			func() error { return built.index(ctx) },
			func() error { return j.stand(ctx, s, false) },
			func() error { return j.extendIndex(ctx) },
			ready,
		} {
			if err := step(); err != nil {
				return err
			}
		}
		return built.swap(context.WithoutCancel(ctx))
	})
}

func (s *shadow) restore(ctx context.Context, tx *database.Tx, records []Record) error {
	events := make([]event.Event, len(records))
	for i := range records {
		r := &records[i]
		if events[i] = r.Event; !r.Key.IsZero() {
			events[i].Receipt = joinReceipt(r.Key, r.Reply)
		}
	}
	if err := tx.Write(ctx, s.journal.logWrite(inPacks(events))); err != nil {
		return err
	}
	return s.project(ctx, tx, events)
}

// Record is an event with everything that the log stores beside it.
type Record struct {
	event.Event
	Key   Key            `json:"key,omitzero"`
	Reply jsontext.Value `json:"reply,omitzero"`
}

// Records hands use every record through a head's position, oldest first. It must not keep one.
func (j *Journal) Records(ctx context.Context, through int64, use func(*Record) error) error {
	var r Record
	return j.walk(ctx, j.DB, 0, through, func(pack []event.Event) (err error) {
		for i := 0; err == nil && i < len(pack); i++ {
			r.Event = pack[i]
			r.Key, r.Reply = splitReceipt(r.Receipt)
			err = use(&r)
		}
		return err
	})
}

func insertAll[M any](ctx context.Context, tx *database.Tx, t *database.Table, models []M) error {
	rows := make([][]any, len(models))
	for i := range models {
		rows[i] = t.Values(&models[i])
	}
	return tx.Write(ctx, database.Write{Table: t, Rows: rows})
}
