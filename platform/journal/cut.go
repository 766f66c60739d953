package journal

import (
	"context"
	"errors"
	"iter"

	"github.com/shopbell/shopbell/platform/clock"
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
			tx.NewSelect().Table(j.checkpoints.Name).Column("*").OrderExpr("consumer").Scan(ctx, &s.Checkpoints),
			tx.NewSelect().Table(j.parked.Name).Column("*").OrderExpr("consumer, position").Scan(ctx, &s.Parked))
		if cut[i] = s; err == nil {
			err = take(i + 1)
		}
		if err == nil {
			_, err = j.readHead(ctx, tx) // fails if the server has evicted us meanwhile
		}
		return err
	}
	return cut, journals[0].turn(ctx, func() error { return take(0) })
}

// Checkpoints yields each checkpoint of a cut, with the head of the log that it reads.
func Checkpoints(cut []Standing) iter.Seq2[Checkpoint, int64] {
	return func(yield func(Checkpoint, int64) bool) {
		heads := map[string]int64{}
		for _, s := range cut {
			heads[s.Module] = s.Position
		}
		for _, s := range cut {
			for _, c := range s.Checkpoints {
				if !yield(c, heads[c.Source]) {
					return
				}
			}
		}
	}
}
