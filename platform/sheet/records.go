package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
)

// records splits text into rows of cells, each of bounded size.
type records struct {
	csv    *csv.Reader
	budget io.LimitedReader // what is left of the present row's MaxRowBytes
	unread bytes.Buffer     // the text that csv has taken and not yet parsed
	above  int              // lines that csv has not seen
}

func newRecords(from io.Reader, h header) *records {
	r := &records{budget: io.LimitedReader{R: from}, above: h.above}
	r.csv = newCSV(io.TeeReader(&r.budget, &r.unread), h.separator)
	return r
}

// read returns the next row, which should have width cells, and its first line.
func (r *records) read(width int) (line int, cells []string, err error) {
	r.budget.N = MaxRowBytes
	start := r.csv.InputOffset()
	cells, err = r.csv.Read()
	raw := r.unread.Next(int(r.csv.InputOffset() - start))

	switch syntax, malformed := errors.AsType[*csv.ParseError](err); {
	case err == nil:
		line, _ = r.csv.FieldPos(0)
		line += r.above
	case errors.Is(err, csv.ErrBareQuote):
		line = r.above + syntax.StartLine
		if cells = withBareQuotes(string(raw), r.csv.Comma); len(cells) < max(width, 1) {
			return 0, nil, badLine(line, `has a quote inside a cell; put quotes around the cell and double those in it, as in "5"" screen"`)
		}
	case malformed:
		return 0, nil, badLine(r.above+syntax.StartLine, "has a quote that is not closed at the end of its cell")
	case errors.Is(err, io.EOF) && r.budget.N == 0:
		return 0, nil, tooLarge("the file has over %d MiB of empty lines in a row; remove them", MaxRowBytes>>20)
	default:
		return 0, nil, err
	}
	if r.budget.N == 0 {
		return 0, nil, badLine(line, "is over %d MiB long", MaxRowBytes>>20)
	}
	return line, cells, nil
}

// withBareQuotes reads one row that has a cell such as 5" screen or ="0017",
// or returns nil if it leaves a quote open. Reading the whole file this
// leniently would let an unclosed quote swallow the rows below it.
func withBareQuotes(row string, separator rune) []string {
	lenient := newCSV(strings.NewReader(row+"\n"), separator)
	lenient.LazyQuotes = true
	cells, err := lenient.Read()
	if err != nil || strings.HasSuffix(cells[len(cells)-1], "\n") {
		return nil
	}
	return cells
}
