package journal

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"

	"github.com/goccy/go-json/jsontext"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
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

// AppendText writes the hashes in hex, which no JSON tool rounds.
func (k Key) AppendText(b []byte) ([]byte, error) {
	raw, err := binary.Append(nil, binary.BigEndian, []int64{k.hash, k.check, k.request})
	return hex.AppendEncode(b, raw), err
}

// UnmarshalText reads what AppendText wrote.
func (k *Key) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	if err != nil || len(raw) != 24 {
		return errors.New("expected 48 hex digits")
	}
	part := func(i int) int64 { return int64(binary.BigEndian.Uint64(raw[8*i:])) }
	*k = Key{part(0), part(1), part(2)}
	return nil
}

// Records hands use every record through a position, oldest first. It must not keep one.
func (j *Journal) Records(ctx context.Context, through int64, use func(*Record) error) error {
	// Short reads keep no old snapshot alive in a busy database.
	for after := int64(0); after < through; after += scanBatch {
		if err := j.records(ctx, after, min(after+scanBatch, through), use); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) records(ctx context.Context, after, through int64, use func(*Record) error) error {
	rows, err := j.DB.NewSelect().Table(j.events.Name).
		ColumnExpr("position, stream, type, version, at, correlation, causation, data").
		ColumnExpr("coalesce(key_hash, 0), coalesce(key_check, 0), coalesce(request_hash, 0), reply").
		Where("position > ? AND position <= ?", after, through).OrderExpr("position").Rows(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	var r Record
	var version, correlation int64
	into := []any{&r.Position, &r.Stream, &r.Type, &version, (*int64)(&r.At), &correlation, &r.Causation, (*[]byte)(&r.Data),
		&r.Key.hash, &r.Key.check, &r.Key.request, (*[]byte)(&r.Reply)}
	for ; rows.Next(); after++ {
		if err := rows.Scan(into...); err != nil {
			return err
		} else if r.Position != after+1 {
			return j.gap(after)
		}
		r.Version, r.Correlation = int(version), id.ID(correlation)
		if err := use(&r); err != nil {
			return err
		}
	}
	if rows.Err() == nil && after < through {
		return j.gap(after)
	}
	return rows.Err()
}

func insertAll[M any](ctx context.Context, tx *database.Tx, t *database.Table, models []M) error {
	rows := make([][]any, len(models))
	for i := range models {
		rows[i] = t.Values(&models[i])
	}
	return tx.Write(ctx, database.Write{Table: t, Rows: rows})
}
