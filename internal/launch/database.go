package launch

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
)

const databaseUser = "shopbell"

// Database is a running SQL server.
type Database struct {
	Process
	URL string // an administrator's, with a random password

	driver, dsn string
	address     url.URL
	created     int
}

// NewDatabase creates an empty database on the server and gives its URL.
func (d *Database) NewDatabase() (string, error) {
	d.created++
	name := fmt.Sprintf("shop%d", d.created)
	fresh := d.address
	fresh.Path = name
	return fresh.String(), d.exec(context.Background(), "CREATE DATABASE "+name)
}

func (d *Database) ping(ctx context.Context) error { return d.exec(ctx, "SELECT 1") }

func (d *Database) exec(ctx context.Context, statement string) error {
	db, err := sql.Open(d.driver, d.dsn)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, statement)
	return err
}

// newDatabase finds the server's program, on PATH or else where Debian puts it, and makes its folder.
func newDatabase(dir, program, debianPattern string) (*Database, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		installed, _ := filepath.Glob(debianPattern) // fails only on a malformed pattern
		if len(installed) == 0 {
			return nil, fmt.Errorf("%s is neither on PATH nor at %s: install it", program, debianPattern)
		}
		path = slices.Max(installed)
	}
	d := &Database{}
	d.Path, d.Ready = path, d.ping
	if d.Dir, err = newFolder(dir, program); err != nil {
		return nil, err
	}
	return d, d.dropRoot()
}
