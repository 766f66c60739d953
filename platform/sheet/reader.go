package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

// Reader streams the rows of one uploaded file.
//
// A fault in the file is a problem that names its line. An error of the
// underlying reader is returned as it is.
type Reader struct {
	text   *text
	budget *io.LimitedReader // what is left of the present row's MaxRowBytes
	csv    *csv.Reader
	above  int            // lines that csv has not seen
	header []string       // as the file spells it
	index  map[string]int // by Key
	others map[string]int // the columns that are not required, by snake-case name
}

// NewReader reads body as far as its header: the first row that has all the
// required columns, of which there must be at least one. contentType is the
// request's, and may be empty.
func NewReader(body io.Reader, contentType string, required ...string) (*Reader, error) {
	t, err := newText(body, contentType)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(t, maxHeadBytes)
	head, err := buffered.Peek(maxHeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	h, err := findHeader(t, string(head), required)
	if err != nil {
		return nil, err
	}
	_, _ = buffered.Discard(h.offset) // already in the buffer
	r := &Reader{text: t, budget: &io.LimitedReader{R: buffered}, above: h.above}
	r.csv = newCSV(r.budget, h.separator)
	if err := r.readHeader(required); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reader) readHeader(required []string) error {
	row, err := r.read()
	if err != nil {
		return err
	}
	r.header, r.index, r.others = row.cells, map[string]int{}, map[string]int{}
	for i, name := range r.header {
		key := Key(name)
		if key == "" {
			continue
		}
		if first, taken := r.index[key]; taken {
			return badLine(row.Line, "columns %d and %d are both named %.40q; rename or remove one", first+1, i+1, name)
		}
		if len(r.index) == MaxColumns {
			return badLine(row.Line, "has over %d columns; remove those that are not needed", MaxColumns)
		}
		r.index[key] = i
		if !slices.ContainsFunc(required, func(name string) bool { return Key(name) == key }) {
			r.others[strings.Join(words(name), "_")] = i
		}
	}
	return nil
}

// Rows yields the rows below the header, except blank ones and repeats of the
// header, which joined files have. An error is the last thing yielded, and may
// follow good rows. A Row stays valid after the next is read.
func (r *Reader) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for count := 0; ; {
			row, err := r.read()
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
			case allEmpty(row.cells) || slices.Equal(row.cells, r.header):
				continue
			case len(row.cells) > len(r.header) && !allEmpty(row.cells[len(r.header):]):
				err = badLine(row.Line, "has %d cells but the header has %d; put quotes around a cell that holds %q",
					len(row.cells), len(r.header), r.csv.Comma)
			case count == MaxRows:
				err = tooLarge("the file has over %d rows; split it", MaxRows)
			}
			if !yield(row, err) || err != nil {
				return
			}
			count++
		}
	}
}

func (r *Reader) read() (Row, error) {
	r.budget.N = MaxRowBytes
	cells, err := r.csv.Read()
	if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
		if errors.Is(err, csv.ErrBareQuote) {
			return Row{}, badLine(r.above+syntax.Line, `has a quote inside a cell; put quotes around the cell and double those in it, as in "5"" screen"`)
		}
		return Row{}, badLine(r.above+syntax.StartLine, "has a quote that is not closed at the end of its cell")
	}
	if errors.Is(err, io.EOF) && r.budget.N == 0 {
		return Row{}, tooLarge("the file has over %d MiB of empty lines in a row; remove them", MaxRowBytes>>20)
	}
	if err != nil {
		return Row{}, err
	}
	line, _ := r.csv.FieldPos(0)
	row := Row{Line: r.above + line, cells: cells, file: r}
	if r.budget.N == 0 {
		return Row{}, badLine(row.Line, "is over %d MiB long", MaxRowBytes>>20)
	}
	for i, cell := range cells {
		if err := r.text.check(row.Line, cell); err != nil {
			return Row{}, err
		}
		cells[i] = unguard(trim(cell))
	}
	return row, nil
}

func allEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
