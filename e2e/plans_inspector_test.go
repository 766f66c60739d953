package e2e_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

// inspector gauges each query at the moment that the server sends it, while the rows that it is after are there.
type inspector struct {
	t     *testing.T
	store *database.Store

	mu    sync.Mutex
	gauge gauge
	conns map[*database.DB]bun.Conn
	doing string
	seen  map[string]int // by shape, since doing was set
	// faults holds, for each shape of query, what was wrong with it.
	faults map[string][]string
}

func newInspector(t *testing.T, cfg database.Config) *inspector {
	store, release, err := database.Open(t.Context(), cfg)
	require.NoError(t, err)
	in := &inspector{t: t, store: store, conns: map[*database.DB]bun.Conn{}, faults: map[string][]string{}}
	t.Cleanup(func() {
		in.begin("")
		for _, conn := range in.conns {
			require.NoError(t, conn.Close())
		}
		release()
	})
	return in
}

// begin names what the next queries are for. While that is empty, none is gauged.
func (in *inspector) begin(doing string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.doing, in.seen = doing, map[string]int{}
}

var literals = regexp.MustCompile(`('[^']*'|-?\b\d+)(, ('[^']*'|-?\d+))*`)

// see is a database.Watcher.
func (in *inspector) see(text string, args []any) {
	table := firstTable.FindStringSubmatch(text)
	if !strings.HasPrefix(text, "SELECT") || !strings.Contains(text, " FROM ") {
		return
	} else if table == nil {
		in.t.Errorf("cannot find the table of %s", text)
		return
	} else if boundedTables.MatchString(table[1]) {
		return
	}
	shape := literals.ReplaceAllString(text, "?")
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.seen[shape]++; in.doing == "" || in.seen[shape] > 3 {
		return
	}
	if err := in.judge(table[1], shape, text, args); err != nil {
		in.t.Errorf("%s: %v", text, err)
	}
}

func (in *inspector) judge(table, shape, text string, args []any) error {
	ctx := context.Background()
	conn, err := in.connFor(ctx, table)
	if err != nil {
		return err
	}
	efforts, err := in.gauge(ctx, conn, text, args)
	if err != nil {
		return err
	}
	named := keysIn(text, args)
	for _, e := range efforts {
		excess := e.examined - max(e.returned*int64(1+strings.Count(text, " JOIN ")), rowsPerKey*named) - slack
		for _, x := range exceptions {
			if excess > 0 && regexp.MustCompile(x.doing).MatchString(in.doing) && regexp.MustCompile(x.query).MatchString(text) {
				var excused int64
				if err := conn.QueryRowContext(ctx, "SELECT "+x.rows).Scan(&excused); err != nil {
					return err
				}
				excess -= excused
				e.plan += fmt.Sprintf(" (%d are excused)", excused)
			}
		}
		if excess > 0 {
			in.faults[shape] = append(in.faults[shape], fmt.Sprintf("%s: examined %d rows to return %d %s", in.doing, e.examined, e.returned, e.plan))
		}
	}
	return nil
}

// keysIn gives the length of a query's longest list, wherever its database takes that.
func keysIn(text string, args []any) (n int64) {
	for _, list := range literals.FindAllString(text, -1) {
		n = max(n, int64(strings.Count(list, ",")))
	}
	for _, arg := range args {
		n = max(n, int64(strings.Count(fmt.Sprintf("%#v", arg), ",")))
	}
	return n
}

func (in *inspector) connFor(ctx context.Context, table string) (conn bun.Conn, err error) {
	module, _, _ := strings.Cut(table, "_")
	db, err := in.store.For(module)
	if err != nil {
		return conn, err
	}
	conn, open := in.conns[db]
	if !open {
		if conn, err = db.Conn(ctx); err == nil {
			in.conns[db], in.gauge = conn, gaugeFor(db.Product())
		}
	}
	return conn, err
}

// takeFaults returns a line for each shape of query that was at fault, with some of the occasions.
func (in *inspector) takeFaults() (lines []string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for shape, faults := range in.faults {
		lines = append(lines, fmt.Sprintf("%s\n\t%s", shape, strings.Join(faults[:min(len(faults), 3)], "\n\t")))
	}
	clear(in.faults)
	return lines
}
