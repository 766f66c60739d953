package launch

import (
	"crypto/rand"
	"net/url"
	"path/filepath"
	"syscall"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
)

// Postgres starts a new PostgreSQL server with default durability; args are added to its command line.
// Its Kill is an immediate shutdown: no checkpoint, and crash recovery at the next Start.
func Postgres(dir string, args ...string) (*Database, error) {
	d, err := newDatabase(dir, "postgres", "/usr/lib/postgresql/*/bin/postgres")
	if err != nil {
		return nil, err
	}
	password := rand.Text()
	passwordFile, err := d.writeFile("password", password)
	if err != nil {
		return nil, err
	}
	err = d.prepare(filepath.Join(filepath.Dir(d.Path), "initdb"), "--pgdata=data", "--no-sync",
		"--username="+databaseUser, "--pwfile="+passwordFile, "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C")
	if err != nil {
		return nil, err
	}
	address, port, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	d.address = url.URL{
		Scheme: "postgres", User: url.UserPassword(databaseUser, password),
		Host: address, Path: "postgres", RawQuery: "sslmode=disable",
	}
	d.URL = d.address.String()
	d.driver, d.dsn = "pgx", d.URL
	d.Args = append([]string{"-D", "data", "-h", loopback, "-p", port, "-k", "", "-N", "200"}, args...)
	// SIGTERM would wait for every client to leave, and SIGKILL would orphan the backends.
	d.stopSignal, d.killSignal = syscall.SIGINT, syscall.SIGQUIT
	return d, d.Start()
}
