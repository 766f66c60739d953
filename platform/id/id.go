// Package id gives the identifiers that Shopbell mints, such as o_1k3f9x2m4a7q.
//
// An ID is a module's tick (a count that follows the clock and never repeats)
// and a letter for its kind. So IDs sort by age, make integer primary keys that
// only ever append, and are not reused when a database is restored. They are
// not secrets.
package id

import (
	"errors"
	"strings"
)

// ID is a minted identifier. Zero names nothing.
type ID int64

const (
	digits = "0123456789abcdefghjkmnpqrstvwxyz"
	width  = 12
)

// New makes an ID. Kind is a lower-case letter that only one module uses for
// that sort of thing.
func New(kind byte, tick int64) ID { return ID(tick<<5 | int64(kind-'a')) }

// Parse returns zero for text that is not an ID, so looking it up finds nothing.
func Parse(text string) ID {
	if len(text) != width+2 || text[0] < 'a' || text[0] > 'z' || text[1] != '_' {
		return 0
	}
	var tick int64
	for i := 2; i < len(text); i++ {
		digit := strings.IndexByte(digits, text[i])
		if digit < 0 {
			return 0
		}
		tick = tick<<5 | int64(digit)
	}
	if tick == 0 || tick >= 1<<58 {
		return 0
	}
	return New(text[0], tick)
}

// Kind returns the ID's letter.
func (i ID) Kind() byte { return 'a' + byte(i&31) }

func (i ID) String() string {
	text, _ := i.AppendText(make([]byte, 0, width+2))
	return string(text)
}

// AppendText writes the ID, or nothing for zero.
func (i ID) AppendText(b []byte) ([]byte, error) {
	if i == 0 {
		return b, nil
	}
	b = append(b, i.Kind(), '_')
	for shift := 5 * width; shift > 0; shift -= 5 {
		b = append(b, digits[i>>shift&31])
	}
	return b, nil
}

// UnmarshalText reads what AppendText wrote.
func (i *ID) UnmarshalText(text []byte) error {
	if *i = Parse(string(text)); *i == 0 && len(text) > 0 {
		return errors.New("not an id that Shopbell issued")
	}
	return nil
}
