package backup

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

const batchEvents, batchBytes = 2000, 2 << 20

// reader checks a file as it reads it. Each of its errors names a line.
type reader struct {
	Header
	catalogs map[string]*event.Catalog
	lines    *bufio.Scanner
	number   int
	sum      checksum
}

// newReader reads the header.
func newReader(from io.Reader, catalogs map[string]*event.Catalog) (*reader, error) {
	buffered := bufio.NewReader(from)
	// Without this, a large file of another kind would be read as one long line.
	if start, err := buffered.Peek(256); !bytes.Contains(start, []byte(`{"format":"`+formatName+`"`)) {
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		return nil, errors.New("line 1: not the start of a Shopbell export; if the file is compressed, unpack it first")
	}
	r := &reader{catalogs: catalogs, lines: bufio.NewScanner(buffered)}
	r.lines.Buffer(make([]byte, 256<<10), maxLineBytes)
	if _, err := r.next(&r.Header); err != nil {
		return nil, err
	}
	return r, r.at(r.checkHeader())
}

func (r *reader) checkHeader() error {
	if r.Version != formatVersion {
		return fmt.Errorf("the export has format %d, and this binary reads %d; upgrade it", r.Version, formatVersion)
	}
	if _, err := clock.Zone(r.TimeZone); err != nil && r.TimeZone != "" {
		return err
	}
	seen := map[string]bool{}
	for _, s := range r.Modules {
		if seen[s.Module] || s.Position < 0 || r.catalogs[s.Module] == nil {
			return fmt.Errorf("the export has a module %q that this binary cannot take", s.Module)
		}
		seen[s.Module] = true
	}
	return r.checkCheckpoints()
}

// module hands use all of the next module's events, decoded, a batch at a time.
func (r *reader) module(s journal.Standing, use func([]journal.Record) error) error {
	for position := int64(0); position < s.Position; {
		batch := make([]journal.Record, 0, min(batchEvents, s.Position-position))
		for size := 0; len(batch) < cap(batch) && size < batchBytes; {
			var line eventLine
			n, err := r.next(&line)
			if err != nil {
				return err
			}
			if position++; line.Module != s.Module || line.Position != position {
				return r.at(fmt.Errorf("expected the event %s:%d", s.Module, position))
			}
			if err := r.catalogs[s.Module].Decode(&line.Event); err != nil {
				return r.at(err)
			}
			batch, size = append(batch, line.Record), size+n
		}
		if err := use(batch); err != nil {
			return err
		}
	}
	return nil
}

// end reads the trailer, which must be the last line.
func (r *reader) end() error {
	var t trailer
	if _, err := r.next(&t); err != nil {
		return err
	} else if !t.End || t.Events != r.Events() {
		return r.at(errors.New("expected the trailer"))
	} else if r.scan() != nil {
		return r.at(errors.New("there is more after the trailer"))
	}
	return r.at(r.lines.Err())
}

func (r *reader) next(into any) (size int, err error) {
	line := r.scan()
	if line == nil {
		if err := r.lines.Err(); err != nil {
			return 0, r.at(err)
		}
		return 0, r.at(errors.New("the file ends before its trailer; it was cut short"))
	}
	open := line[:max(len(line)-endingBytes, 0)]
	var room [endingBytes]byte
	if !bytes.Equal(r.sum.ending(room[:0], open), line[len(open):]) {
		return 0, r.at(errors.New("the checksum does not match; the line was altered or cut short, or one before it is missing"))
	}
	return len(line), r.at(json.Unmarshal(line, into))
}

// scan skips what an editor or a transfer may add: a byte-order mark, carriage returns and empty lines.
func (r *reader) scan() []byte {
	for r.number++; r.lines.Scan(); r.number++ {
		if line := bytes.TrimSpace(bytes.TrimPrefix(r.lines.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			return line
		}
	}
	return nil
}

func (r *reader) at(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", r.number, err)
}
