package database

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/uptrace/bun/dialect/sqlitedialect"
)

// Kind is a column's type. There are few, so that every database stores them alike.
type Kind uint8

const (
	// Integer holds any integer kind (times and ids too) and, as 0 or 1, booleans.
	Integer Kind = iota
	// Key holds a string of up to 400 bytes, compared byte for byte; it can be indexed.
	Key
	// Text holds a string or JSON of any length; the tag is `bun:",type:text"`.
	Text
	// Bytes holds a []byte of any length.
	Bytes
)

// Column is one column of a Table.
type Column struct {
	Name string
	Kind Kind
	// Nullable columns, tagged `bun:",nullzero"`, store their zero value as NULL.
	Nullable bool

	field []int
}

// Index lists an index's columns. Rows whose first column is NULL are left out
// of it where the database can, so they cost nothing.
type Index []string

// Table describes a table whose first column is its primary key.
type Table struct {
	Name    string
	Columns []Column
	Indexes []Index
	// Set makes all the columns together the key. Writing a row that is there changes nothing.
	Set bool
}

// bun names columns alike in every dialect.
var models = sqlitedialect.New().Tables()

// Describe makes a Table of the bun model M, whose first field is the key.
func Describe[M any](name string, indexes ...Index) *Table {
	t := &Table{Name: name, Indexes: indexes}
	for _, f := range models.Get(reflect.TypeFor[M]()).Fields {
		c := Column{Name: f.Name, Nullable: f.NullZero, field: f.Index}
		switch zero := reflect.Zero(f.StructField.Type); {
		case f.UserSQLType == "text":
			c.Kind = Text
		case zero.Kind() == reflect.Slice:
			c.Kind = Bytes
		case zero.Kind() == reflect.String:
			c.Kind = Key
		case !zero.CanInt() && zero.Kind() != reflect.Bool:
			panic(fmt.Sprintf("%s.%s: a column is an integer, a bool, a string or bytes", name, f.Name))
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// Key returns the primary key's column.
func (t *Table) Key() Column { return t.Columns[0] }

// Column returns the place of the named column.
func (t *Table) Column(name string) int {
	for i, c := range t.Columns {
		if c.Name == name {
			return i
		}
	}
	panic(fmt.Sprintf("%s has no column %s", t.Name, name))
}

// Values reads a model into one int64, string, []byte or nil for each column. Columns
// that were added to the Table by hand are left nil.
func (t *Table) Values(model any) []any {
	m := reflect.Indirect(reflect.ValueOf(model))
	values := make([]any, len(t.Columns))
	for i := range t.Columns {
		c := &t.Columns[i]
		if c.field == nil {
			continue
		}
		if f := m.FieldByIndex(c.field); !c.Nullable || !f.IsZero() {
			values[i] = Value(f)
		}
	}
	return values
}

// Value gives the int64, string or []byte that stores v.
func Value(v reflect.Value) any {
	switch v.Kind() {
	case reflect.String:
		return v.String()
	case reflect.Slice:
		return v.Bytes()
	case reflect.Bool:
		if v.Bool() {
			return int64(1)
		}
		return int64(0)
	default:
		return v.Int()
	}
}

// Layout is text that changes whenever the table's shape does.
func (t *Table) Layout() string {
	var b strings.Builder
	for _, c := range t.Columns {
		fmt.Fprintln(&b, t.Name, c.Name, c.Kind, c.Nullable)
	}
	fmt.Fprintln(&b, t.Indexes)
	return b.String()
}

func (t *Table) columnNames() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}
