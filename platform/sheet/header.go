package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/shopbell/shopbell/platform/problem"
)

// separatorLine is Excel's way for a file to name its separator.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=([^"\n\pL\pN\x{FFFD}])"?[,;\t ]*\n?$`)

// header says where a file's table starts.
type header struct {
	offset    int // bytes above it
	above     int // lines above it
	separator rune
}

// findHeader returns the first row of head that, under some separator, has
// every required column.
func findHeader(t *text, head string, required []string) (header, error) {
	separators := []rune{',', ';', '\t', '|'}
	missing := required
	var h header
	for line := range strings.Lines(head) {
		if h.above == maxHeadLines {
			break
		}
		if len(head) < maxHeadBytes || strings.HasSuffix(line, "\n") { // else it may be cut inside a character
			if err := t.check(h.above+1, line); err != nil {
				return h, err
			}
		}
		if named := separatorLine.FindStringSubmatch(line); named != nil {
			separators = []rune(named[1])
		} else if trim(line) != "" {
			for _, h.separator = range separators {
				cells, _ := newCSV(strings.NewReader(head[h.offset:]), h.separator).Read() // a title need not be CSV
				lacks := lacking(cells, required)
				if len(lacks) == 0 {
					return h, nil
				}
				if len(lacks) < len(missing) {
					missing = lacks
				}
			}
		}
		h.offset += len(line)
		h.above++
	}
	if trim(head) == "" {
		return h, problem.Invalid("body", "the file is empty; it needs a header row with %s", strings.Join(required, ", "))
	}
	return h, problem.Invalid("body", "no column is named %s; one of the first %d lines must be a header row with %s",
		strings.Join(missing, " or "), maxHeadLines, strings.Join(required, ", "))
}

func lacking(cells, required []string) []string {
	for i, cell := range cells {
		cells[i] = keyOf(cell)
	}
	return slices.DeleteFunc(slices.Clone(required), func(name string) bool { return slices.Contains(cells, keyOf(name)) })
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma = separator
	c.FieldsPerRecord = -1
	c.TrimLeadingSpace = !unicode.IsSpace(separator) // it would swallow empty cells
	return c
}

// keyOf is equal for two spellings of one column's name, such as "Order ID",
// "orderId" and "order_id".
func keyOf(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || isBlank(r) }), "")
}
