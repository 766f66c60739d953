package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
)

// Checkpoint is how far one of this module's consumers has read another log.
// It is stored beside the module's own log, so that both move in one transaction.
type Checkpoint struct {
	Consumer string `json:"consumer"`
	Source   string `json:"source"`
	Position int64  `json:"position"`
}

// Parked is an event that a consumer could not take, kept until it is retried.
type Parked struct {
	ID       string     `json:"id" doc:"CONSUMER:POSITION"`
	Consumer string     `json:"consumer"`
	Position int64      `json:"position" doc:"In the source's log."`
	Stream   string     `json:"stream"`
	Type     string     `json:"type"`
	Error    string     `json:"error" bun:",type:text"`
	At       clock.Time `json:"at"`
}

// Parked describes the module's table of Parked.
func (j *Journal) Parked() *database.Table { return j.parked }

// CheckpointInto reads a consumer's position. It fails with sql.ErrNoRows if there is none.
func (j *Journal) CheckpointInto(consumer string, position *int64) database.Read {
	return database.Read{Query: database.SQL("SELECT position FROM "+j.checkpoints.Name+" WHERE consumer = ?", consumer), Scan: database.One(position)}
}

// Checkpoint is CheckpointInto outside a batch.
func (j *Journal) Checkpoint(ctx context.Context, consumer string) (position int64, err error) {
	err = j.CheckpointInto(consumer, &position).Run(ctx, j.DB)
	return position, err
}

// Move stores a checkpoint with the batch.
func (tx *Tx) Move(c Checkpoint) {
	table := tx.journal.checkpoints
	tx.Write(database.Write{Table: table, Rows: [][]any{table.Values(&c)}, Update: []string{"position"}})
}

// Enrol stores a checkpoint unless the consumer has one.
func (j *Journal) Enrol(c Checkpoint) error {
	return j.Apply(Effect{Decide: func(tx *Tx) error {
		if err := j.CheckpointInto(c.Consumer, new(int64)).Run(tx.ctx, tx.SQL()); errors.Is(err, sql.ErrNoRows) {
			tx.Move(c)
		} else {
			tx.Must(err)
		}
		return nil
	}}, 1)
}

// Beyond refuses a checkpoint that is past the head of its source, and so not of the same history.
func (c Checkpoint) Beyond(head int64) error {
	if c.Position <= head {
		return nil
	}
	return fmt.Errorf("%s has handled %s up to %d, but that log ends at %d", c.Consumer, c.Source, c.Position, head)
}
