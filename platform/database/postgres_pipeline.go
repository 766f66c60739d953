package database

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
)

// step is one statement of a pipeline.
type step struct {
	text   string
	params [][]byte
	kept   bool // prepared once on each connection
	scan   func(Rows) error
	failed func(error) error
}

var binaryFormat = []int16{pgtype.BinaryFormatCode}

// At READ COMMITTED each read takes its own snapshot, after the one before it has its locks.
func (postgres) read(ctx context.Context, tx *Tx, before []string, reads []Read) error {
	steps := make([]step, 0, len(before)+len(reads))
	for _, statement := range before {
		steps = append(steps, step{text: statement})
	}
	for _, r := range reads {
		text, args, err := spell(r.Query, tx.Dialect())
		if err != nil {
			return err
		}
		_, kept := r.Query.(*Statement)
		steps = append(steps, step{text: text, params: parameters(args), kept: kept, scan: r.Scan})
	}
	_, err := pipe(ctx, tx, steps)
	return err
}

// write takes an array for each column.
func (postgres) write(ctx context.Context, tx *Tx, writes []Write, commit bool) error {
	steps := make([]step, 0, len(writes)+1)
	for _, w := range writes {
		columns := make([][]byte, len(w.Table.Columns))
		for i, c := range w.Table.Columns {
			columns[i] = array(c.Kind, len(w.Rows), func(row int) any { return w.Rows[row][i] })
		}
		steps = append(steps, step{text: w.insertInto() + unnest(w.Table) + w.onConflict(), params: columns, kept: true, failed: w.failed})
	}
	if commit {
		steps = append(steps, step{text: "COMMIT"})
	}
	tag, err := pipe(ctx, tx, steps)
	if err == nil && commit && tag.String() != "COMMIT" {
		return pgx.ErrTxCommitRollback
	}
	return err
}

// pipe runs steps in one round trip, and returns the last one's tag. In a writer a
// sync follows each, so that the server counts a client that freezes between two
// as idle, and evicts it; during a COPY it would not.
func pipe(ctx context.Context, tx *Tx, steps []step) (tag pgconn.CommandTag, err error) {
	synced := func(i int) bool { return !tx.snapshot || i == len(steps)-1 }
	err = tx.Raw(func(driverConn any) (err error) {
		conn, names := driverConn.(*stdlib.Conn).Conn(), make([]string, len(steps))
		for i, s := range steps {
			if s.kept {
				prepared, err := conn.Prepare(ctx, s.text, s.text)
				if err != nil {
					return s.blame(err)
				}
				names[i] = prepared.Name
			}
		}
		pipeline := conn.PgConn().StartPipeline(ctx)
		defer func() {
			if closeErr := pipeline.Close(); err == nil {
				err = closeErr
			}
		}()
		for i, s := range steps {
			if s.kept {
				pipeline.SendQueryPrepared(names[i], s.params, binaryFormat, binaryFormat)
			} else {
				pipeline.SendQueryParams(s.text, nil, nil, nil, binaryFormat)
			}
			if synced(i) {
				pipeline.SendPipelineSync()
			}
		}
		err = pipeline.Flush()
		for i := 0; err == nil && i < len(steps); i++ {
			if tag, err = steps[i].outcome(conn, pipeline); err == nil && synced(i) {
				_, err = pipeline.GetResults()
			}
			err = steps[i].blame(err)
		}
		return err
	})
	return tag, err
}

func (s step) blame(err error) error {
	if err == nil || s.failed == nil {
		return err
	}
	return s.failed(err)
}

func (s step) outcome(conn *pgx.Conn, pipeline *pgconn.Pipeline) (tag pgconn.CommandTag, err error) {
	result, err := pipeline.GetResults()
	if err != nil {
		return tag, err
	}
	reader, ok := result.(*pgconn.ResultReader)
	if !ok {
		return tag, errors.New("the pipeline is out of step")
	}
	rows := pgx.RowsFromResultReader(conn.TypeMap(), reader)
	if s.scan != nil {
		err = s.scan(rows)
	}
	rows.Close()
	return rows.CommandTag(), cmp.Or(rows.Err(), err)
}
