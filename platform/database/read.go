package database

import (
	"cmp"
	"context"
	"database/sql"
	"reflect"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"
	bundialect "github.com/uptrace/bun/dialect"
	"github.com/uptrace/bun/schema"
)

// Rows is the result of a Read.
type Rows interface {
	Next() bool
	Scan(into ...any) error
}

// Read is a query, and what to do with its rows. Scan must not use the connection.
type Read struct {
	Query Query
	Scan  func(Rows) error
}

// Query is a Statement or a query of bun's. Bun puts the values into the text,
// so the database must parse it each time.
type Query = schema.QueryAppender

// Statement is a query that is so frequent that each connection keeps it parsed.
type Statement struct {
	text string
	args []any
}

// SQL makes a Statement. Each ? takes an integer or a string, and each IN (?) a
// slice of either that is not empty. No value may be written into the text.
func SQL(text string, args ...any) *Statement {
	for i, arg := range args {
		args[i] = plain(reflect.ValueOf(arg))
	}
	return &Statement{text, args}
}

func plain(v reflect.Value) any {
	if v.Kind() != reflect.Slice {
		return Value(v)
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = Value(v.Index(i))
	}
	return list
}

// AppendQuery writes the values into the text, which on MySQL costs no more than a prepared statement.
func (s *Statement) AppendQuery(gen schema.QueryGen, b []byte) ([]byte, error) {
	return gen.AppendQuery(b, s.text, s.argsWith(func(list []any) any { return bun.List(list) })...), nil
}

func (s *Statement) argsWith(spell func(list []any) any) []any {
	args := make([]any, len(s.args))
	for i, arg := range s.args {
		args[i] = arg
		if list, ok := arg.([]any); ok {
			args[i] = spell(list)
		}
	}
	return args
}

func (s *Statement) forPostgres() string {
	parts := strings.Split(strings.ReplaceAll(s.text, "IN (?)", "= ANY(?)"), "?")
	for i := 1; i < len(parts); i++ {
		parts[i] = "$" + strconv.Itoa(i) + parts[i]
	}
	return strings.Join(parts, "")
}

// spell gives a query as a database's driver takes it.
func spell(q Query, d schema.Dialect) (text string, args []any, err error) {
	switch s, kept := q.(*Statement); {
	case kept && d.Name() == bundialect.SQLite:
		text, args = forSQLite.Replace(s.text), s.argsWith(jsonArray)
	case kept && d.Name() == bundialect.PG:
		text, args = s.forPostgres(), s.args
	default:
		whole, err := q.AppendQuery(schema.NewQueryGen(d), nil)
		if err != nil {
			return "", nil, err
		}
		text = string(whole)
	}
	show(d, text, args)
	return text, args, nil
}

// Run runs a Read on a DB, one of its pools or a Tx. It must be short, since SQLite will not stop it.
func (r Read) Run(ctx context.Context, db bun.IDB) error {
	text, args, err := spell(r.Query, db.Dialect())
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	} else if db.Dialect().Name() == bundialect.SQLite {
		ctx = sqliteDialect{}.brief(ctx)
	} else if args != nil { // only PostgreSQL is left with any
		args = append([]any{pgx.QueryExecModeCacheStatement}, args...)
	}
	rows, err := unwrap(db).QueryContext(ctx, text, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	err = r.Scan(rows)
	if rows.Err() != nil {
		return rows.Err()
	}
	return err
}

// unwrap goes beneath bun, which would write the arguments into the text.
func unwrap(db bun.IDB) bun.IConn {
	switch db := db.(type) {
	case *Tx:
		return db.Conn.Conn
	case *DB:
		return db.DB.DB
	}
	return db.(*bun.DB).DB
}

// Each makes a Scan that reads each row into the same places, and then calls use.
func Each(use func() error, into ...any) func(Rows) error {
	return func(rows Rows) (err error) {
		for err == nil && rows.Next() {
			if err = rows.Scan(into...); err == nil {
				err = use()
			}
		}
		return err
	}
}

// One makes a Scan that reads the first row, and fails with sql.ErrNoRows if there is none.
func One(into ...any) func(Rows) error {
	return func(rows Rows) error {
		if !rows.Next() {
			return sql.ErrNoRows
		}
		return rows.Scan(into...)
	}
}
