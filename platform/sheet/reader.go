package sheet

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"

	"github.com/shopbell/shopbell/platform/problem"
)

// totalLabel starts the row that a spreadsheet adds below a table.
var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|[合总總][计計]|汇总)[:：]?$`)

// Reader streams the rows of one uploaded file.
//
// A fault in the file is a problem that names its line. An error of the
// underlying reader is returned as it is.
type Reader struct {
	text    *text
	records *records
	header  []string       // as the file spells it
	index   map[string]int // by keyOf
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
	r := &Reader{text: t, records: newRecords(buffered, h)}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reader) readHeader() error {
	row, err := r.read()
	if err != nil {
		return err
	}
	r.header, r.index = row.cells, map[string]int{}
	for i, name := range r.header {
		key := keyOf(name)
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
	}
	return nil
}

// Rows yields the rows below the header, except blank ones and repeats of the
// header, which joined files have. An error is the last thing yielded, and may
// follow good rows. A Row stays valid after the next is read.
func (r *Reader) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		row, err := r.next()
		for count := 0; err == nil; count++ {
			following, followingErr := r.next()
			switch {
			case count == MaxRows:
				err = tooLarge("the file has over %d rows; split it", MaxRows)
			case errors.Is(followingErr, io.EOF) && totalLabel.MatchString(row.cells[0]):
				err = badLine(row.Line, "looks like a row of totals; remove it or, if %q is data, move it up", row.cells[0])
			case followingErr != nil && !errors.Is(followingErr, io.EOF) && problem.Of(followingErr) == nil:
				err = followingErr // the upload broke off, perhaps inside this row
			case !yield(row, nil):
				return
			default:
				row, err = following, followingErr
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Row{}, err)
		}
	}
}

// next returns the next row of data.
func (r *Reader) next() (Row, error) {
	for {
		row, err := r.read()
		if err != nil {
			return Row{}, err
		}
		if len(row.cells) > len(r.header) && !allEmpty(row.cells[len(r.header):]) {
			return Row{}, badLine(row.Line, "has %d cells but the header has %d; put quotes around a cell that holds %q",
				len(row.cells), len(r.header), r.records.csv.Comma)
		}
		if !allEmpty(row.cells) && !slices.Equal(row.cells, r.header) {
			return row, nil
		}
	}
}

func (r *Reader) read() (Row, error) {
	line, cells, err := r.records.read(len(r.header))
	if err != nil {
		return Row{}, err
	}
	for i, cell := range cells {
		if err := r.text.check(line, cell); err != nil {
			return Row{}, err
		}
		cells[i] = unguard(trim(cell))
	}
	return Row{Line: line, cells: cells, file: r}, nil
}

func allEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
