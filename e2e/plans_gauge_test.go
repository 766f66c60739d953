package e2e_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"
	"github.com/uptrace/bun"
	"modernc.org/sqlite"

	"github.com/shopbell/shopbell/platform/database"
)

// effort is what one run of a query took.
type effort struct {
	examined, returned int64
	plan               string
}

// gauge runs a query again, on a connection that is set up as the server's are.
type gauge func(ctx context.Context, conn bun.Conn, text string, args []any) ([]effort, error)

func gaugeFor(product string) gauge {
	return map[string]gauge{database.SQLite: gaugeSQLite, database.MySQL: gaugeMySQL, database.PostgreSQL: postgresGauge{}.run}[product]
}

func countReturned(ctx context.Context, conn bun.Conn, text string, args []any) (n int64, err error) {
	rows, err := conn.Conn.QueryContext(ctx, text, args...)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for rows.Next() {
		n++
	}
	return n, rows.Err()
}

var sqliteVisits atomic.Int64

func init() {
	sqlite.MustRegisterScalarFunction("visit", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		return sqliteVisits.Add(1), nil
	})
}

var (
	conditionStart = regexp.MustCompile(` (WHERE|ON) `)
	firstTable     = regexp.MustCompile(`FROM [^\w(]?(\w+)"?`)
)

// SQLite's driver has no count of rows examined, so every condition is made to start with one.
func gaugeSQLite(ctx context.Context, conn bun.Conn, text string, args []any) ([]effort, error) {
	counting := conditionStart.ReplaceAllString(text, "${0}visit() AND ")
	if counting == text {
		counting = firstTable.ReplaceAllString(text, "$0 WHERE visit()")
	}
	sqliteVisits.Store(0)
	returned, err := countReturned(ctx, conn, counting, args)
	return []effort{{sqliteVisits.Load(), returned, ""}}, err
}

func gaugeMySQL(ctx context.Context, conn bun.Conn, text string, _ []any) ([]effort, error) {
	before, began := mySQLReads(ctx, conn)
	returned, err := countReturned(ctx, conn, text, nil)
	after, ended := mySQLReads(ctx, conn)
	return []effort{{after - before, returned, ""}}, errors.Join(began, err, ended)
}

// mySQLReads uses SHOW, since MySQL and MariaDB keep the counters in different tables.
func mySQLReads(ctx context.Context, conn bun.Conn) (reads int64, err error) {
	var names []string
	var values []int64
	err = conn.NewRaw("SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%' OR variable_name LIKE 'Handler_icp%'").Scan(ctx, &names, &values)
	for i, name := range names {
		// On MariaDB, an entry that a condition turns down inside the index counts only as an attempt.
		if name == "Handler_icp_match" {
			values[i] = -values[i]
		}
		reads += values[i]
	}
	return reads, err
}

// postgresGauge names the statements that it has prepared. Each keeps the generic
// plan that it got when first seen, which is while the tables are nearly empty.
type postgresGauge map[string]string

func (names postgresGauge) run(ctx context.Context, conn bun.Conn, text string, args []any) (efforts []effort, err error) {
	modes := []string{"auto"}
	if len(args) > 0 {
		if names[text] == "" {
			names[text] = fmt.Sprint("statement", len(names))
			if _, err := conn.Conn.ExecContext(ctx, "PREPARE "+names[text]+" AS "+text); err != nil {
				return nil, err
			}
		}
		values := make([]any, len(args))
		for i, arg := range args {
			values[i] = arg
			if list, ok := arg.([]any); ok {
				values[i] = bun.SafeQuery("ARRAY[?]", bun.List(list))
			}
		}
		text, modes = conn.NewRaw("EXECUTE "+names[text]+"(?)", bun.List(values)).String(), []string{"force_custom_plan", "force_generic_plan"}
	}
	for _, mode := range modes {
		var explained string
		_, err := conn.ExecContext(ctx, "SET plan_cache_mode = "+mode)
		if err := errors.Join(err, conn.Conn.QueryRowContext(ctx, "EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) "+text).Scan(&explained)); err != nil {
			return nil, err
		}
		top := gjson.Get(explained, "0.Plan")
		e := effort{returned: top.Get("Actual Rows").Int(), plan: mode + ":"}
		if err := e.add(ctx, conn, top); err != nil {
			return nil, err
		}
		efforts = append(efforts, e)
	}
	return efforts, nil
}

func (e *effort) add(ctx context.Context, conn bun.Conn, node gjson.Result) error {
	kind, index, condition := node.Get("Node Type").Str, node.Get("Index Name").Str, node.Get("Index Cond").Str
	e.plan += fmt.Sprintf(" [%s]", strings.TrimSpace(kind+" "+index+" "+condition))
	rows := node.Get("Actual Rows").Int() + node.Get("Rows Removed by Filter").Int()
	if condition != "" {
		// A condition that leaves out the first column walks the whole index, and the plan does not count that.
		err := conn.QueryRowContext(ctx, "SELECT indrelid::regclass FROM pg_index WHERE indexrelid = ?::regclass AND ? !~ ('\\m' || btrim(pg_get_indexdef(indexrelid, 1, true), '\"') || '\\M')",
			index, condition).Scan(&index)
		if err == nil {
			err = conn.NewSelect().Table(index).ColumnExpr("count(*)").Scan(ctx, &rows)
		}
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if strings.HasSuffix(kind, "Scan") && kind != "Bitmap Heap Scan" {
		e.examined += rows * node.Get("Actual Loops").Int()
	}
	for _, child := range node.Get("Plans").Array() {
		if err := e.add(ctx, conn, child); err != nil {
			return err
		}
	}
	return nil
}
