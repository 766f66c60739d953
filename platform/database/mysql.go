package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/uptrace/bun/dialect/mysqldialect"
)

func openMySQL(raw string, watch Watcher) (*DB, error) {
	cfg, err := mysqlConfig(raw)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}
	// Neither server has a timeout for idle transactions that the other shares,
	// so writers get a short one for any idleness: it evicts a frozen holder.
	cfg = cfg.Clone()
	cfg.Params["wait_timeout"], cfg.Params["net_read_timeout"], cfg.Params["net_write_timeout"] = "5", "5", "5"
	cfg.Params["innodb_lock_wait_timeout"] = "15"
	cfg.Params["lock_wait_timeout"] = "5" // a swap that waits for a reader keeps every writer waiting
	writerConnector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}
	writers := sql.OpenDB(writerConnector)
	writers.SetConnMaxIdleTime(2 * time.Second)
	return newDB(watch.pool(sql.OpenDB(connector), mysqldialect.New()), watch.pool(writers, mysqldialect.New()), mySQL{}, 12), nil
}

func mysqlConfig(raw string) (*mysql.Config, error) {
	u, err := url.Parse(raw)
	if err != nil || len(u.Path) < 2 {
		// The parser's message can hold the password.
		return nil, errors.New("expected mysql://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded")
	}
	cfg, err := mysql.ParseDSN("/?" + u.RawQuery)
	if err != nil {
		return nil, err
	}
	cfg.User, cfg.DBName, cfg.Net, cfg.Addr = u.User.Username(), u.Path[1:], "tcp", u.Host
	cfg.Passwd, _ = u.User.Password()
	if u.Port() == "" {
		cfg.Addr = net.JoinHostPort(u.Hostname(), "3306")
	}
	cfg.TLS = nil // made again from the tls parameter, now that the host is known
	if cfg.Timeout == 0 {
		cfg.Timeout = 5 * time.Second
	}
	if cfg.Params == nil {
		cfg.Params = map[string]string{}
	}
	// Pinned: bun escapes with backslashes, our DDL quotes as the standard does,
	// and nothing may be truncated silently.
	cfg.Params["sql_mode"] = "'STRICT_ALL_TABLES,ANSI_QUOTES,NO_ENGINE_SUBSTITUTION'"
	cfg.Logger = &mysql.NopLogger{} // it only repeats errors that are returned
	return cfg, nil
}

type mySQL struct{}

func (mySQL) begin() []string {
	return []string{"SET TRANSACTION ISOLATION LEVEL READ COMMITTED", "START TRANSACTION"}
}

func (mySQL) beginSnapshot() []string {
	return []string{"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION READ ONLY"}
}

func (mySQL) pin(table string) []string {
	return []string{fmt.Sprintf("SELECT 1 FROM %q WHERE FALSE", table)}
}

func (mySQL) forUpdate() string                         { return " FOR UPDATE" }
func (mySQL) brief(ctx context.Context) context.Context { return ctx }

func (mySQL) read(ctx context.Context, tx *Tx, before []string, reads []Read) error {
	return readInTurn(ctx, tx, before, reads)
}

// Keys are binary because even utf8mb4_bin ignores trailing spaces.
func (mySQL) columnType(k Kind) string {
	return [...]string{Integer: "BIGINT", Key: "VARBINARY(400)", Text: "LONGBLOB", Bytes: "LONGBLOB"}[k]
}

// MySQL has no CREATE INDEX IF NOT EXISTS, so a table is made with its indexes.
func (d mySQL) create(t *Table, name string) []string {
	indexes := make([]string, len(t.Indexes))
	for i, ix := range t.Indexes {
		indexes[i] = fmt.Sprintf("INDEX %q (%s)", indexName("by", ix), quoted(ix))
	}
	return []string{createTable(d, t, name, indexes...) + " ENGINE=InnoDB"}
}

func (mySQL) index(*Table, string, Index) string { return "" }

func (mySQL) listTables() string {
	return "SELECT table_name FROM information_schema.tables WHERE table_schema = database()"
}

// A statement stays well below the smallest default max_allowed_packet, 16 MB.
const mysqlStatementBytes = 2 << 20

func (mySQL) write(ctx context.Context, tx *Tx, writes []Write, commit bool) error {
	return writeInTurn(ctx, tx, writes, commit, insertValues)
}

func insertValues(ctx context.Context, tx *Tx, w Write) error {
	var suffix string
	if w.Table.Set {
		w.Update = []string{w.Table.Key().Name} // to itself
	}
	for i, column := range w.Update {
		suffix += []string{" ON DUPLICATE KEY UPDATE ", ", "}[min(i, 1)] + fmt.Sprintf("%q = VALUES(%[1]q)", column)
	}
	gen := tx.db.QueryGen()
	for rows := w.Rows; len(rows) > 0; {
		query := []byte(w.insertInto() + " VALUES ")
		for len(rows) > 0 && len(query) < mysqlStatementBytes {
			query = append(query, '(')
			for _, value := range rows[0] {
				query = append(gen.Append(query, value), ',')
			}
			query, rows = append(query[:len(query)-1], "),"...), rows[1:]
		}
		if _, err := tx.Conn.Conn.ExecContext(ctx, string(query[:len(query)-1])+suffix); err != nil {
			return err
		}
	}
	return nil
}

// DDL would commit the transaction and so free its locks, so all of this runs
// on other connections. Tx must not be evicted as idle meanwhile, or writers
// would go on in tables that are about to be replaced.
func (mySQL) swap(ctx context.Context, tx *Tx, finish func(*Tx) error, pairs []Swap) (err error) {
	if err := execAll(ctx, tx, "SET wait_timeout = 3600"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, execAll(context.WithoutCancel(ctx), tx, "SET wait_timeout = 5")) }()
	if err := tx.db.Update(ctx, finish); err != nil || len(pairs) == 0 {
		return err
	}
	var statements, renames, old []string
	for _, p := range pairs {
		statements = append(statements, fmt.Sprintf("CREATE TABLE IF NOT EXISTS %q LIKE %q", p.Live, p.Built))
		renames = append(renames, fmt.Sprintf("%q TO %q, %q TO %[1]q", p.Live, p.Built+"x", p.Built))
		old = append(old, p.Built+"x")
	}
	return execAll(ctx, tx.db.writers, append(statements, "RENAME TABLE "+strings.Join(renames, ", "), "DROP TABLE "+quoted(old))...)
}

func (mySQL) lock(ctx context.Context, db *DB, name string) (func(), error) {
	return sessionLock(ctx, db, "SELECT GET_LOCK(CONCAT('shopbell', CRC32(database()), ?), 86400)", name)
}
