package journal

import (
	"context"
	"errors"

	"github.com/goccy/go-json/jsontext"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
)

// Standing is all of a module's truth at one moment, but for the events themselves.
type Standing struct {
	Module      string       `json:"module"`
	Position    int64        `json:"position"`
	At          clock.Time   `json:"at,omitzero"`
	Tick        int64        `json:"tick,string"`
	Checkpoints []Checkpoint `json:"checkpoints"`
	Parked      []Parked     `json:"parked"`
}

// Cut holds every head for a moment. The modules form a cycle, so only then
// is each checkpoint sure to agree with both logs that it stands between.
func Cut(ctx context.Context, journals []*Journal) (cut []Standing, err error) {
	cut = make([]Standing, len(journals))
	var take func(i int) error
	take = func(i int) error {
		if i == len(journals) {
			return nil
		}
		j := journals[i]
		tx, err := j.DB.Begin(ctx)
		if err != nil {
			return err
		}
		defer tx.End()
		h, err := j.lockHead(ctx, tx)
		if err != nil {
			return err
		}
		s := Standing{Module: j.Module, Position: h.Position, At: h.At, Tick: h.Tick}
		err = errors.Join(
			tx.NewSelect().Table(j.Checkpoints().Name).Column("*").OrderExpr("consumer").Scan(ctx, &s.Checkpoints),
			tx.NewSelect().Table(j.Parked().Name).Column("*").OrderExpr("consumer, position").Scan(ctx, &s.Parked))
		if cut[i] = s; err == nil {
			err = take(i + 1)
		}
		if err == nil {
			_, err = j.readHead(ctx, tx) // fails if the server has evicted us meanwhile
		}
		return err
	}
	return cut, journals[0].turn(ctx, false, func() error { return take(0) })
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
