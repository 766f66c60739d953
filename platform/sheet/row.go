package sheet

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/shopbell/shopbell/platform/problem"
)

// scientific is how a spreadsheet saves a long number, in either decimal style.
var scientific = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)

// Row is one row of an uploaded file. Its cells are trimmed, and are never
// taken for numbers. A line break inside one is always "\n".
type Row struct {
	// Line is where the row starts in the file, counted from 1.
	Line  int
	cells []string
	file  *Reader
}

// Get returns the cell under any spelling of column, or "" if there is none.
func (r Row) Get(column string) string {
	if i, ok := r.file.index[Key(column)]; ok {
		return r.cell(i)
	}
	return ""
}

// ID returns a cell that identifies something. It refuses one that is empty,
// holds a control character or has lost digits in a spreadsheet.
func (r Row) ID(column string) (string, error) {
	id := r.Get(column)
	switch {
	case id == "":
		return "", r.Invalid(column, "is empty")
	case strings.ContainsFunc(id, unicode.IsControl):
		return "", r.Invalid(column, "%.40q holds a line break or another control character", id)
	case scientific.MatchString(id):
		return "", r.Invalid(column, "%.40q is a long number that Excel has rounded to scientific notation; format the column as Text and enter it again", id)
	}
	return id, nil
}

// Others returns the cells of the columns that were not required, under
// snake-case names ("First Name" gives first_name), or nil if there are none.
func (r Row) Others() map[string]string {
	if len(r.file.others) == 0 {
		return nil
	}
	others := make(map[string]string, len(r.file.others))
	for name, i := range r.file.others {
		others[name] = r.cell(i)
	}
	return others
}

// Invalid refuses one of the row's cells, naming its line and column.
func (r Row) Invalid(column, format string, args ...any) *problem.Problem {
	return problem.Invalid(fmt.Sprintf("body.line[%d].%s", r.Line, column), format, args...)
}

// cell allows for rows whose last, empty cells were left out.
func (r Row) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}
