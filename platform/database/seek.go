package database

import (
	"github.com/uptrace/bun"
	bundialect "github.com/uptrace/bun/dialect"
)

// Direction is that of an ORDER BY.
type Direction = bun.Safe

// The directions.
const (
	Ascending  Direction = "ASC"
	Descending Direction = "DESC"
)

// Along names, by its first column, the index that a query is to read. MySQL and
// MariaDB would sooner scan and sort a table than read a few percent of it by an index.
func Along(q *bun.SelectQuery, column string) *bun.SelectQuery {
	return q.ForceIndex(indexPrefix(column)) // bun gives other databases no hint
}

// Hint is Along for the text of a Statement, where it follows the table's alias.
func Hint(db bun.IDB, column string) string {
	if db.Dialect().Name() != bundialect.MySQL {
		return ""
	}
	return " FORCE INDEX (" + indexPrefix(column) + ")"
}

// A prefix of an index's name will do in a hint.
func indexPrefix(column string) string { return "by_" + column + "_" }

// Within narrows a query to one value of an index's first column, and holds the
// planner to that index. Order by the index's other columns next, in the same direction.
//
// Given a plain =, a planner may walk the whole table in the wanted order, hoping
// to meet a common value soon, though its rows are all at the far end. A list
// hides that the column is constant, so that only this index gives the order.
// MariaDB would sort after such a list, but takes a hint.
func Within(q *bun.SelectQuery, column string, value any, d Direction) *bun.SelectQuery {
	if q.Dialect().Name() == bundialect.MySQL {
		return Along(q, column).Where("? = ?", bun.Ident(column), value)
	}
	return q.Where("?0 IN (?1, ?1)", bun.Ident(column), value).OrderExpr("? ?", bun.Ident(column), d)
}

// Before chooses the rows whose pair of columns sorts before a pair of values,
// spelled so that the database starts at that very entry of an index.
func Before(q *bun.SelectQuery, first, second string, a, b int64) *bun.SelectQuery {
	condition := "(?0, ?1) < (?2, ?3)"
	switch q.Dialect().Name() {
	case bundialect.MySQL:
		condition = "?0 < ?2 OR ?0 = ?2 AND ?1 < ?3"
	case bundialect.SQLite: // an integer key has no collation, and without one is left out of the search
		condition = "(?0, ?1) < (?2, ?3 COLLATE BINARY)"
	}
	return q.Where(condition, bun.Ident(first), bun.Ident(second), a, b)
}
