package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Rejected reports whether the database refused the data itself, so that trying
// the same again cannot help.
func Rejected(err error) bool {
	// The classes are bad data, a broken constraint and a limit passed.
	return hasClass(err, "22", "23", "54") ||
		hasMySQLNumber(err, 1366) || // a bad value, filed under no class
		hasSQLiteCode(err, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_MISMATCH)
}

// Away reports whether a query failed because the database could not be reached
// or was short of something, rather than through a fault of ours.
func Away(err error) bool {
	_, network := errors.AsType[net.Error](err)
	_, connect := errors.AsType[*pgconn.ConnectError](err)
	lost := []error{driver.ErrBadConn, mysql.ErrInvalidConn, pgconn.ErrConnClosed, io.EOF, io.ErrUnexpectedEOF, context.DeadlineExceeded}
	return network || connect || slices.ContainsFunc(lost, func(e error) bool { return errors.Is(err, e) }) ||
		// The classes are the connection, a deadlock, resources and a shutdown.
		hasClass(err, "08", "40", "53", "57", "70") ||
		hasSQLiteCode(err, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)
}

// hasClass looks at the first two characters of an SQLSTATE.
func hasClass(err error, classes ...string) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.Contains(classes, e.Code[:2])
	}
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(classes, string(e.SQLState[:2]))
}

func hasMySQLNumber(err error, number uint16) bool {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && e.Number == number
}

func hasSQLiteCode(err error, codes ...int) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, e.Code()&0xff)
}

// Contended reports whether a transaction lost a deadlock or gave up waiting
// for a lock. It has then certainly not committed, and may be run again.
func Contended(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (e.Code == "40P01" || e.Code == "55P03") ||
		hasMySQLNumber(err, 1213) || hasMySQLNumber(err, 1205) || hasSQLiteCode(err, sqlite3.SQLITE_BUSY)
}
