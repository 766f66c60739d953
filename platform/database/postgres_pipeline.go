package database

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
)

func withPgx(tx *Tx, fn func(*pgx.Conn) error) error {
	return tx.Raw(func(conn any) error { return fn(conn.(*stdlib.Conn).Conn()) })
}

// read sends one string of statements. At READ COMMITTED each still takes its
// own snapshot, after the one before it has its locks.
func (postgres) read(ctx context.Context, tx *Tx, before []string, reads []Read) (err error) {
	var text []byte
	for _, statement := range before {
		text = append(append(text, statement...), ';')
	}
	for _, r := range reads {
		if text, err = r.Query.AppendQuery(tx.db.QueryGen(), text); err != nil {
			return err
		}
		text = append(text, ';')
	}
	return withPgx(tx, func(conn *pgx.Conn) (err error) {
		results := conn.PgConn().Exec(ctx, string(text))
		for i := -len(before); err == nil && results.NextResult(); i++ {
			rows := pgx.RowsFromResultReader(conn.TypeMap(), results.ResultReader())
			if i >= 0 {
				err = reads[i].Scan(rows)
			}
			rows.Close()
		}
		if failure := results.Close(); failure != nil {
			return failure
		}
		return err
	})
}

// write pipelines prepared statements that take an array for each column. A
// sync follows each, so that the server counts a client that freezes between two
// as idle, and evicts it; during a COPY it would not.
func (postgres) write(ctx context.Context, tx *Tx, writes []Write, commit bool) error {
	return withPgx(tx, func(conn *pgx.Conn) (err error) {
		prepared := make([]*pgconn.StatementDescription, len(writes))
		for i, w := range writes {
			statement := w.insertInto() + unnest(w.Table) + w.onConflict()
			if prepared[i], err = conn.Prepare(ctx, statement, statement); err != nil {
				return w.failed(err)
			}
		}
		pipeline := conn.PgConn().StartPipeline(ctx)
		defer func() {
			if closeErr := pipeline.Close(); err == nil {
				err = closeErr
			}
		}()
		for i, w := range writes {
			pipeline.SendQueryPrepared(prepared[i].Name, arrays(w), []int16{pgtype.BinaryFormatCode}, nil)
			pipeline.SendPipelineSync()
		}
		if commit {
			pipeline.SendQueryParams("COMMIT", nil, nil, nil, nil)
			pipeline.SendPipelineSync()
		}
		if err := pipeline.Flush(); err != nil {
			return err
		}
		for _, w := range writes {
			if _, err := outcome(pipeline); err != nil {
				return w.failed(err)
			}
		}
		if !commit {
			return nil
		}
		tag, err := outcome(pipeline)
		if err == nil && tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return err
	})
}

// outcome reads a statement's result, and the sync after it.
func outcome(pipeline *pgconn.Pipeline) (tag pgconn.CommandTag, err error) {
	result, err := pipeline.GetResults()
	if err != nil {
		return tag, err
	}
	reader, ok := result.(*pgconn.ResultReader)
	if !ok {
		return tag, errors.New("the pipeline is out of step")
	}
	if tag, err = reader.Close(); err == nil {
		_, err = pipeline.GetResults()
	}
	return tag, err
}

func unnest(t *Table) string {
	params := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		params[i] = fmt.Sprintf("unnest($%d::%s[])", i+1, [...]string{Integer: "bigint", Key: "text", Text: "text"}[c.Kind])
	}
	return " SELECT " + strings.Join(params, ", ")
}

// arrays writes each column in the binary form of array_recv. pgx's own encoder
// allocates for every element.
func arrays(w Write) [][]byte {
	order := binary.BigEndian
	columns := make([][]byte, len(w.Table.Columns))
	for i, c := range w.Table.Columns {
		element, size := uint32(pgtype.Int8OID), 20+12*len(w.Rows)
		if c.Kind != Integer {
			element = pgtype.TextOID
			for _, row := range w.Rows {
				text, _ := row[i].(string)
				size += len(text)
			}
		}
		b := make([]byte, 0, size)
		// Dimensions, "may have nulls", the element's type, the length and the first index.
		for _, n := range [...]uint32{1, 1, element, uint32(len(w.Rows)), 1} {
			b = order.AppendUint32(b, n)
		}
		for _, row := range w.Rows {
			switch v := row[i].(type) {
			case int64:
				b = order.AppendUint64(order.AppendUint32(b, 8), uint64(v))
			case string:
				b = append(order.AppendUint32(b, uint32(len(v))), v...)
			default:
				b = order.AppendUint32(b, ^uint32(0)) // a length of -1 is NULL
			}
		}
		columns[i] = b
	}
	return columns
}
