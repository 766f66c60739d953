package journal

import (
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
)

type deadline struct {
	column int
	notify func(clock.Time)
}

// OnDeadline calls notify, which must not block, with the earliest time that
// each of this process's commits wrote to a column. Register before the first command.
func (j *Journal) OnDeadline(table Projection, column string, notify func(clock.Time)) {
	t := table.Describe()
	j.deadlines[t] = append(j.deadlines[t], deadline{t.Column(column), notify})
}

func (tx *Tx) noteDeadlines(t *database.Table, rows [][]any) {
	for _, d := range tx.journal.deadlines[t] {
		var first clock.Time
		for _, row := range rows {
			at, _ := row[d.column].(int64)
			first = clock.Earliest(first, clock.Time(at))
		}
		if first != 0 {
			tx.AfterCommit(func() { d.notify(first) })
		}
	}
}
