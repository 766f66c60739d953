// Package database opens SQLite, PostgreSQL or MySQL through bun, and keeps
// every difference between them to itself.
package database

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uptrace/bun"
)

// Config says where the truth is kept.
type Config struct {
	DataDir string `name:"data-dir" default:"./data" placeholder:"DIR" help:"Folder for the SQLite files and the generated API key."`
	URL     string `name:"database" placeholder:"URL" help:"postgres://… or mysql://…; SQLite in the data dir if not set."`
	// Watch is for tests.
	Watch Watcher `kong:"-"`
}

// Store is a deployment's SQL storage: one server database, or a folder of
// SQLite files.
type Store struct {
	dir    string
	watch  Watcher
	server *DB
	files  map[string]*DB
}

// Open connects to the store. The function that it returns closes it.
func Open(ctx context.Context, cfg Config) (*Store, func(), error) {
	s := &Store{dir: cfg.DataDir, watch: cfg.Watch, files: map[string]*DB{}}
	var err error
	switch scheme, _, _ := strings.Cut(cfg.URL, "://"); {
	case cfg.URL == "":
	case scheme == "postgres" || scheme == "postgresql":
		s.server, err = openPostgres(cfg.URL, cfg.Watch)
	case scheme == "mysql" || scheme == "mariadb":
		s.server, err = openMySQL(cfg.URL, cfg.Watch)
	default:
		err = errors.New("expected a postgres:// or mysql:// URL")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("--database: %w", err)
	}
	if s.server != nil {
		if err := s.server.PingContext(ctx); err != nil {
			s.close()
			return nil, nil, fmt.Errorf("--database: cannot connect: %w", err)
		}
	}
	return s, s.close, nil
}

// Common owns the tables that belong to no module.
const Common = "shopbell"

// For returns the database that holds the tables of one owner, such as a module.
// On SQLite each has its own file, so that modules commit in parallel.
// Call it while assembling, not concurrently.
func (s *Store) For(owner string) (*DB, error) {
	if s.server != nil {
		return s.server, nil
	}
	if s.files[owner] == nil {
		db, err := openSQLite(s.dir, owner, s.watch)
		if err != nil {
			return nil, fmt.Errorf("--data-dir: %w", err)
		}
		s.files[owner] = db
	}
	return s.files[owner], nil
}

// With returns the owner's database if it has a table, or else nil. Unlike For, it makes nothing.
func (s *Store) With(ctx context.Context, owner, table string) (*DB, error) {
	if _, err := os.Stat(filepath.Join(s.dir, owner+".db")); s.server == nil && errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	db, err := s.For(owner)
	if err != nil {
		return nil, err
	}
	if found, err := db.Tables(ctx, table); !slices.Contains(found, table) {
		return nil, err
	}
	return db, nil
}

func (s *Store) close() {
	if s.server != nil {
		s.server.close()
	}
	for _, db := range s.files {
		db.close()
	}
}

// DB is one database. The embedded bun.DB is for reads; writes have their own
// pool, so that slow readers cannot keep a writer waiting.
type DB struct {
	*bun.DB
	// Reserved is for the short reads that a writer waits for.
	Reserved *bun.DB
	writers  *bun.DB
	dialect  dialect
}

// Readers is how many connections one database has for reads.
const Readers = 16

func newDB(readers, writers *bun.DB, d dialect, maxWriters int) *DB {
	readers.SetMaxOpenConns(Readers)
	readers.SetMaxIdleConns(Readers)
	writers.SetMaxOpenConns(maxWriters)
	writers.SetMaxIdleConns(maxWriters)
	return &DB{DB: readers, Reserved: writers, writers: writers, dialect: d}
}

// Nothing is lost if closing fails: all that was acknowledged is committed.
func (db *DB) close() { _ = errors.Join(db.Close(), db.Reserved.Close(), db.writers.Close()) }

// Brief returns the context for short queries. On SQLite, which cannot leave one
// hanging, that is one which is never cancelled, since watching it has a price.
func (db *DB) Brief(ctx context.Context) context.Context { return db.dialect.brief(ctx) }

// Tables lists the tables whose names start with prefix.
func (db *DB) Tables(ctx context.Context, prefix string) ([]string, error) {
	var all, found []string
	err := db.NewRaw(db.dialect.listTables()).Scan(ctx, &all)
	for _, name := range all {
		if strings.HasPrefix(name, prefix) {
			found = append(found, name)
		}
	}
	return found, err
}

// Exclusive runs fn while no other process runs an Exclusive of the same name.
// The lock ends with its holder, so a crash leaves nothing to clean up.
func (db *DB) Exclusive(ctx context.Context, name string, fn func() error) error {
	release, err := db.dialect.lock(ctx, db, name)
	if err != nil {
		return fmt.Errorf("lock %s: %w", name, err)
	}
	defer release()
	return fn()
}

// dialect is what differs between the databases, beyond what bun translates.
type dialect interface {
	begin() []string
	beginSnapshot() []string
	// pin gives the statements that keep a table from being replaced, before a snapshot's first read.
	pin(table string) []string
	brief(context.Context) context.Context
	forUpdate() string
	columnType(Kind) string
	// create gives the statements that make a table under a name, if it is not there.
	create(t *Table, name string) []string
	// index gives the statement that adds an index, or "" where create has included it.
	index(t *Table, name string, ix Index) string
	listTables() string
	read(ctx context.Context, tx *Tx, before []string, reads []Read) error
	write(ctx context.Context, tx *Tx, writes []Write, commit bool) error
	swap(ctx context.Context, tx *Tx, finish func(*Tx) error, pairs []Swap) error
	lock(ctx context.Context, db *DB, name string) (release func(), err error)
}
