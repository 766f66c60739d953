package sheet

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/shopbell/shopbell/platform/id"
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
	if i, ok := r.file.index[keyOf(column)]; ok {
		return r.cell(i)
	}
	return ""
}

// ID returns a cell that identifies something. It refuses one that is empty,
// has lost digits in a spreadsheet or is no name that a request could give.
func (r Row) ID(column string) (string, error) {
	cell := r.Get(column)
	switch {
	case cell == "":
		return "", r.Invalid(column, "is empty")
	case strings.ContainsFunc(cell, unicode.IsControl):
		return "", r.Invalid(column, "%.40q holds a line break or another control character", cell)
	case scientific.MatchString(cell):
		return "", r.Invalid(column, "%.40q is a long number that Excel has rounded to scientific notation; format the column as Text and enter it again", cell)
	}
	if err := id.CheckName(cell); err != nil {
		return "", r.Invalid(column, "%v", err)
	}
	return cell, nil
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
