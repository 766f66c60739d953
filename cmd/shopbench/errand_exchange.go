package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell/internal/load"
)

// exchange builds one cell's requests and checks their answers.
type exchange struct {
	route
	in              *inputs
	method          string
	path, body, row pattern
	wanted          []byte
	expected        func(n, status int, body []byte) error
	things          int // how many the requests have to work on
	harvests        []harvest
	rows            atomic.Int64 // sent or received
}

// harvest is one field of every answer.
type harvest struct {
	name, field string
	values      []string
}

func newExchange(r route, in *inputs, count int) (*exchange, error) {
	method, path, _ := strings.Cut(r.request, " ")
	x := &exchange{route: r, in: in, method: method, things: count * rowsInABody}
	x.wanted, x.expected = []byte(r.want), expect(cmp.Or(r.status, http.StatusOK), r.want)
	if r.over != "" {
		x.things = len(in.made[r.over])
	}
	if r.warm {
		x.things = min(x.things, warmThings)
	}
	for pair := range strings.FieldsSeq(r.makes) {
		name, field, _ := strings.Cut(pair, "=")
		x.harvests = append(x.harvests, harvest{name, field, make([]string, count)})
	}
	in.fillers["rows"] = x.appendRows
	var errs [3]error
	x.path, errs[0] = in.compile(path)
	x.body, errs[1] = in.compile(r.body)
	x.row, errs[2] = in.compile(r.row)
	return x, errors.Join(errs[:]...)
}

func (x *exchange) rowsOf(n int) int { return min(rowsInABody, x.things-n*rowsInABody) }

func (x *exchange) appendRows(text []byte, n int) []byte {
	for i := range x.rowsOf(n) {
		text = x.row.fill(text, n*rowsInABody+i)
	}
	return bytes.TrimSuffix(text, []byte(","))
}

func (x *exchange) build(n int, r *load.Request) {
	n %= x.things
	r.Method, r.Path, r.Body = x.method, x.path.fill(r.Path, n), x.body.fill(r.Body, n)
	switch {
	case x.keyed:
		addKey(r, x.in.firstUser+n)
	case x.kind == csvAnswer:
		r.Header = append(r.Header, "Accept: text/csv\r\n"...)
	case x.kind == endlessAnswer:
		r.Until = x.wanted
	}
}

func (x *exchange) check(n, status int, body []byte) error {
	if err := x.expected(n, status, body); err != nil {
		return err
	}
	for _, h := range x.harvests {
		h.values[n] = gjson.GetBytes(body, h.field).String()
	}
	var rows, least int
	switch {
	case x.kind == csvAnswer:
		rows, least = bytes.Count(body, []byte("\n"))-1, x.things
	case x.route.row == "":
		return nil
	case gjson.GetBytes(body, "results").Exists():
		rows, least = bytes.Count(body, x.wanted), x.rowsOf(n)
	default:
		rows, least = int(gjson.GetBytes(body, "added").Int()), x.rowsOf(n)
	}
	if x.rows.Add(int64(rows)); rows < least {
		return fmt.Errorf("want %d rows, got %d: %.500s", least, rows, body)
	}
	return nil
}

// keep hands what the requests made to the routes after them.
func (x *exchange) keep(sent int) {
	for _, h := range x.harvests {
		x.in.made[h.name] = h.values[:sent]
	}
}
