package sheet

import (
	"bufio"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	decimal = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	// encoding/csv would drop a lone CR, and a NUL makes the file unreadable.
	plainText = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")
)

// Cell is one value of an export. The zero Cell is empty.
type Cell struct{ written string }

// Text is a cell that a spreadsheet shows as text: use it for ids and for all
// that users wrote. Reader gives it back, less any space at its end.
func Text(s string) Cell {
	s = plainText.Replace(strings.ToValidUTF8(s, "\uFFFD"))
	return Cell{guard(strings.TrimRightFunc(s, isBlank))}
}

// Int is a cell that can be summed.
func Int(n int64) Cell { return Cell{strconv.FormatInt(n, 10)} }

// Decimal is a cell such as "-5.00" that can be summed. Anything else is Text.
func Decimal(s string) Cell {
	if !decimal.MatchString(s) {
		return Text(s)
	}
	return Cell{s}
}

// Time is a cell in RFC 3339 and UTC, or an empty one for the zero time.
func Time(t time.Time) Cell {
	if t.IsZero() {
		return Cell{}
	}
	return Cell{t.UTC().Format(time.RFC3339)}
}

// Writer streams an export as Excel expects it: UTF-8 with a byte-order mark,
// commas and CRLF.
type Writer struct {
	csv    *csv.Writer
	record []string
}

// NewWriter starts an export with its header row. Call Flush at the end.
func NewWriter(to io.Writer, header ...string) *Writer {
	// The buffer remembers a failure, so Write or Flush reports those of the header.
	buffered := bufio.NewWriterSize(to, 32<<10)
	_, _ = buffered.WriteRune('\uFEFF')
	w := &Writer{csv: csv.NewWriter(buffered)} // which adopts the buffer as its own
	w.csv.UseCRLF = true
	cells := make([]Cell, len(header))
	for i, name := range header {
		cells[i] = Text(name)
	}
	_ = w.Write(cells...)
	return w
}

// Write adds one row.
func (w *Writer) Write(cells ...Cell) error {
	w.record = w.record[:0]
	for _, cell := range cells {
		w.record = append(w.record, cell.written)
	}
	return w.csv.Write(w.record)
}

// Flush sends what is buffered.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}
