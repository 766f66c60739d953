package database

import (
	"cmp"
	"fmt"
	"strings"
)

// Write is many rows for one table.
type Write struct {
	Table *Table
	// Name is the table's name in the database, if not Table.Name.
	Name string
	// Rows holds each row's values as Table.Values gives them. No key may repeat.
	Rows [][]any
	// Update lists the columns to overwrite where the key exists. With none,
	// an existing key is an error. Leaving a column out spares its indexes.
	Update []string
}

// named fills in the names, and leaves out what is empty.
func named(writes []Write) (kept []Write) {
	for _, w := range writes {
		if w.Name = cmp.Or(w.Name, w.Table.Name); len(w.Rows) > 0 {
			kept = append(kept, w)
		}
	}
	return kept
}

func (w Write) failed(err error) error { return fmt.Errorf("write %s: %w", w.Name, err) }

func (w Write) insertInto() string {
	return fmt.Sprintf(`INSERT INTO %q (%s)`, w.Name, quoted(w.Table.columnNames()))
}

// onConflict is for SQLite and PostgreSQL.
func (w Write) onConflict() string {
	if w.Table.Set {
		return " ON CONFLICT DO NOTHING"
	} else if len(w.Update) == 0 {
		return ""
	}
	sets := make([]string, len(w.Update))
	for i, column := range w.Update {
		sets[i] = fmt.Sprintf(`%q = excluded.%[1]q`, column)
	}
	return fmt.Sprintf(` ON CONFLICT (%q) DO UPDATE SET %s`, w.Table.Key().Name, strings.Join(sets, ", "))
}
