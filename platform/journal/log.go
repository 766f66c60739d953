package journal

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// logRow is an event as stored. The last event of a keyed command also holds
// the key and the reply, so a key costs one index entry and no table.
type logRow struct {
	Position    int64
	Stream      string
	Type        string
	Version     int
	At          clock.Time
	Correlation id.ID
	Causation   string
	Data        []byte `bun:",type:text"`

	KeyHash     int64  `bun:",nullzero"`
	KeyCheck    int64  `bun:",nullzero"`
	RequestHash int64  `bun:",nullzero"`
	Reply       []byte `bun:",type:text,nullzero"`
}

func describeLog(module string) *database.Table {
	return database.Describe[logRow](module+"_events",
		database.Index{"stream", "position"},
		database.Index{"correlation", "position"},
		database.Index{"key_hash"})
}

func rowOf(e *event.Event, r *receipt) logRow {
	row := logRow{
		Position: e.Position, Stream: e.Stream, Type: e.Type, Version: e.Version,
		At: e.At, Correlation: e.Correlation, Causation: e.Causation, Data: e.Data,
	}
	if r != nil {
		row.KeyHash, row.KeyCheck, row.RequestHash, row.Reply = r.key.hash, r.key.check, r.key.request, r.reply
	}
	return row
}

// Filter chooses events. Zero fields do not narrow it, but Limit must be set.
type Filter struct {
	After, Through int64
	Stream         string
	Correlation    id.ID
	Limit          int
}

// maxReadBytes ends a read early, so that large events cannot fill the memory.
const maxReadBytes = 16 << 20

// Read returns events, oldest first, without decoding them. Only an empty
// result shows that there are no more.
func (j *Journal) Read(ctx context.Context, f Filter) ([]event.Event, error) {
	return j.read(ctx, j.DB, f)
}

func (j *Journal) read(ctx context.Context, db bun.IDB, f Filter) ([]event.Event, error) {
	q := db.NewSelect().Table(j.events.Name).
		ColumnExpr("position, stream, type, version, at, correlation, causation, data").
		Where("position > ?", f.After).OrderExpr("position").Limit(int64(f.Limit))
	if f.Through != 0 {
		q.Where("position <= ?", f.Through)
	}
	if f.Stream != "" {
		q.Where("stream = ?", f.Stream)
	}
	if f.Correlation != 0 {
		q.Where("correlation = ?", f.Correlation)
	}
	rows, err := q.Rows(ctx)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var events []event.Event
	for size := 0; size < maxReadBytes && rows.Next(); {
		events = append(events, event.Event{})
		e := &events[len(events)-1]
		// Plain pointers spare database/sql a round through text for each number.
		var version int64
		err := rows.Scan(&e.Position, &e.Stream, &e.Type, &version, (*int64)(&e.At), (*int64)(&e.Correlation), &e.Causation, (*[]byte)(&e.Data))
		if err != nil {
			return nil, err
		}
		e.Version, size = int(version), size+len(e.Data)
	}
	return events, rows.Err()
}

// ReadFacts is Read with each event's Fact decoded.
func (j *Journal) ReadFacts(ctx context.Context, f Filter) ([]event.Event, error) {
	return j.readFacts(ctx, j.DB, f)
}

func (j *Journal) readFacts(ctx context.Context, db bun.IDB, f Filter) ([]event.Event, error) {
	events, err := j.read(ctx, db, f)
	for i := 0; err == nil && i < len(events); i++ {
		err = j.Schema.Events.Decode(&events[i])
	}
	return events, err
}
