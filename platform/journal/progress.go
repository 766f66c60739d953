package journal

import (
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

// Checkpoints describes the module's table of Checkpoint.
func (j *Journal) Checkpoints() *database.Table {
	return database.Describe[Checkpoint](j.Module + "_checkpoints")
}

// Parked describes the module's table of Parked.
func (j *Journal) Parked() *database.Table {
	return database.Describe[Parked](j.Module+"_parked", database.Index{"consumer", "position"})
}
