package launch

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"path/filepath"

	_ "github.com/go-sql-driver/mysql" // the "mysql" driver
)

const mariaDBSetUp = `CREATE DATABASE IF NOT EXISTS shop;
CREATE USER IF NOT EXISTS '%[1]s'@'%[2]s' IDENTIFIED BY '%[3]s';
GRANT ALL ON *.* TO '%[1]s'@'%[2]s';
`

// MariaDB starts a new MariaDB server with default durability; args are added to its command line.
func MariaDB(dir string, args ...string) (*Database, error) {
	d, err := newDatabase(dir, "mariadbd", "/usr/sbin/mariadbd")
	if err != nil {
		return nil, err
	}
	password := rand.Text()
	setUp, err := d.writeFile("init.sql", fmt.Sprintf(mariaDBSetUp, databaseUser, loopback, password))
	if err != nil {
		return nil, err
	}
	data := "--datadir=" + filepath.Join(d.Dir, "data")
	if err := d.prepare("mariadb-install-db", "--no-defaults", data, "--skip-test-db"); err != nil {
		return nil, err
	}
	address, port, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	d.address = url.URL{Scheme: "mysql", User: url.UserPassword(databaseUser, password), Host: address, Path: "shop"}
	d.URL = d.address.String()
	d.driver, d.dsn = "mysql", fmt.Sprintf("%s:%s@tcp(%s)/shop", databaseUser, password, address)
	d.Args = append([]string{
		"--no-defaults", data, "--init-file=" + setUp, "--bind-address=" + loopback, "--port=" + port,
		"--skip-name-resolve",
		"--socket=mariadb.sock", // relative, since a socket's path is limited to about 100 bytes
	}, args...)
	return d, d.Start()
}
