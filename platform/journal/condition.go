package journal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
)

// ErrNoLog says that nothing has ever made the module's log here.
var ErrNoLog = errors.New("there is no log")

// Condition is how the stored module stands to this binary.
type Condition struct {
	Position int64
	// At is the time of the last commit.
	At clock.Time
	// Migrations counts those that the next start will run.
	Migrations int
	// Stale says why the tables need a replay, if they do.
	Stale string
	// Leftovers are the tables of a replay that is running or was killed.
	Leftovers []string
}

// Condition only reads. It refuses a store that a newer binary has written to.
func (j *Journal) Condition(ctx context.Context) (c Condition, err error) {
	present, err := j.DB.Tables(ctx, j.Module+"_")
	if err != nil {
		return c, err
	} else if !slices.Contains(present, j.heads.Name) {
		return c, ErrNoLog
	}
	h, err := j.readHead(ctx, j.DB)
	if err != nil {
		return c, err
	} else if j.newer(h) {
		return c, errNewerStore
	}
	c = Condition{Position: h.Position, At: h.At, Migrations: len(migrations) - h.Format}
	for _, p := range j.Schema.Tables {
		if name := p.Describe().Name; !slices.Contains(present, name) {
			c.Stale = "the table " + name + " is missing"
		}
	}
	if h.Layout != j.layout {
		c.Stale = "the tables were not built by this version"
	}
	c.Leftovers = slices.DeleteFunc(present, func(name string) bool { return !shadowName.MatchString(strings.TrimPrefix(name, j.Module)) })
	return c, nil
}

// CheckLog reads the log through a head's position, and names the first gap or damage in it.
func (j *Journal) CheckLog(ctx context.Context, through int64) error {
	return j.walk(ctx, j.DB, 0, through, func([]event.Event) error { return nil })
}
