package database

import (
	"context"
	"database/sql/driver"
	"strings"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
)

const maxPrepared = 256

// keepingConnector makes connections that keep their frequent statements parsed.
// database/sql can do that only for a whole pool, not within a Tx.
type keepingConnector struct{ driver.Connector }

func (c keepingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &keepingConn{conn.(sqliteConn), map[string]sqliteStmt{}}, nil
}

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type sqliteStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type keepingConn struct {
	sqliteConn
	prepared map[string]sqliteStmt
}

// QueryContext keeps a query that has arguments: its text will come again.
func (c *keepingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if len(args) == 0 {
		return c.sqliteConn.QueryContext(ctx, query, nil)
	}
	stmt, err := c.keep(query)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, args)
}

// ExecContext keeps the statements that begin and end each transaction.
func (c *keepingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if query != "COMMIT" && query != "ROLLBACK" && !strings.HasPrefix(query, "BEGIN") {
		return c.sqliteConn.ExecContext(ctx, query, args)
	}
	stmt, err := c.keep(query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, nil)
}

func (c *keepingConn) keep(query string) (sqliteStmt, error) {
	if c.prepared[query] == nil {
		if len(c.prepared) >= maxPrepared {
			c.forget()
		}
		stmt, err := c.Prepare(query)
		if err != nil {
			return nil, err
		}
		c.prepared[query] = stmt.(sqliteStmt)
	}
	return c.prepared[query], nil
}

func (c *keepingConn) forget() {
	for _, stmt := range c.prepared {
		_ = stmt.Close() // it only repeats the error of its last run
	}
	clear(c.prepared)
}

func (c *keepingConn) Close() error {
	c.forget()
	return c.sqliteConn.Close()
}

// insertPrepared goes to the driver itself, since database/sql would lock the
// connection and copy the values for each run. Many rows a run share its cursors.
func insertPrepared(ctx context.Context, tx *Tx, w Write) error {
	into, row := w.insertInto(), ",("+strings.Repeat(",?", len(w.Table.Columns))[1:]+")"
	return tx.Raw(func(conn any) error {
		var args []driver.NamedValue
		rows := w.Rows
		for _, run := range [...]int{64, 8, 1} {
			if len(rows) < run {
				continue
			}
			insert, err := conn.(*keepingConn).keep(into + " VALUES " + strings.Repeat(row, run)[1:] + w.onConflict())
			for ; err == nil && len(rows) >= run; rows = rows[run:] {
				args = args[:0]
				for _, values := range rows[:run] {
					for _, value := range values {
						args = append(args, driver.NamedValue{Ordinal: len(args) + 1, Value: value})
					}
				}
				_, err = insert.ExecContext(ctx, args)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// SQLite would parse a statement again for each value of a bare LIMIT ?.
var forSQLite = strings.NewReplacer("IN (?)", "IN (SELECT value FROM json_each(?))", "LIMIT ?", "LIMIT 0 + ?")

func jsonArray(list []any) any {
	text, _ := json.Marshal(list, jsontext.AllowInvalidUTF8(true)) // integers and strings cannot fail
	return string(text)
}
