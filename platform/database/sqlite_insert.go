package database

import (
	"context"
	"database/sql/driver"
	"strings"
)

const maxPrepared = 256

// inserter runs prepared statements on the driver itself: database/sql would
// lock the connection and copy the values for each row. A file has one
// connection for writes, whose holder alone uses this.
type inserter struct {
	conn     driver.Conn
	prepared map[string]driver.Stmt
}

func (in *inserter) write(ctx context.Context, tx *Tx, w Write) error {
	return tx.Raw(func(conn any) error {
		args := make([]driver.NamedValue, len(w.Table.Columns))
		insert, err := in.prepare(conn.(driver.Conn), w.insertInto()+" VALUES ("+strings.Repeat(", ?", len(args))[2:]+")"+w.onConflict())
		for _, row := range w.Rows {
			if err != nil {
				break
			}
			for i, value := range row {
				args[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
			}
			_, err = insert.(driver.StmtExecContext).ExecContext(ctx, args)
		}
		return err
	})
}

func (in *inserter) prepare(conn driver.Conn, query string) (stmt driver.Stmt, err error) {
	if in.conn != conn || len(in.prepared) >= maxPrepared {
		for _, old := range in.prepared {
			_ = old.Close() // does nothing if its connection has closed
		}
		in.conn, in.prepared = conn, map[string]driver.Stmt{}
	}
	if stmt = in.prepared[query]; stmt == nil {
		if stmt, err = conn.Prepare(query); err == nil {
			in.prepared[query] = stmt
		}
	}
	return stmt, err
}
