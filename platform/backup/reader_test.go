package backup

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

const unsealed = `{"format":"shopbell-export","version":1,"modules":[{"module":"bell","position":1,"tick":"5","checkpoints":[],"parked":[]}]
{"module":"bell","position":1,"stream":"requests","type":"request.noted","version":1,"data":{},"key":"ffffffffffffffff80000000000000010000000000000001","reply":null
{"end":true,"events":1`

// seal gives each line a right checksum, so that a fuzzer gets past them.
func seal(text []byte) (file []byte) {
	var sum checksum
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		file = append(sum.ending(append(file, line...), line), '\n')
	}
	return file
}

func readAll(file []byte) (h Header, events int64, err error) {
	r, err := newReader(bytes.NewReader(file), map[string]*event.Catalog{"bell": event.NewCatalog("bell")})
	if err != nil {
		return h, 0, err
	}
	for _, s := range r.Modules {
		if err := r.module(s, func(batch []journal.Record) error { events += int64(len(batch)); return nil }); err != nil {
			return h, 0, err
		}
	}
	return r.Header, events, r.end()
}

func TestTheReaderChecksMoreThanSums(t *testing.T) {
	_, _, err := readAll(seal([]byte(unsealed)))
	require.NoError(t, err)
	for want, edit := range map[string][2]string{
		"line 1: the export has format 2":     {`"version":1,"modules"`, `"version":2,"modules"`},
		`line 1: the export has a module "x"`: {`"bell"`, `"x"`},
		"line 1: c has handled bell up to 2":  {`"checkpoints":[]`, `"checkpoints":[{"consumer":"c","source":"bell","position":2}]`},
		"line 2: expected the event bell:1":   {`"position":1,"stream"`, `"position":2,"stream"`},
		"line 2: bell:1 is request.new":       {"request.noted", "request.new"},
		"line 3: expected the trailer":        {`"events":1`, `"events":2`},
	} {
		_, _, err := readAll(seal(bytes.Replace([]byte(unsealed), []byte(edit[0]), []byte(edit[1]), 1)))
		require.ErrorContains(t, err, want)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(unsealed))
	f.Add(seal([]byte(unsealed)))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, file := range [][]byte{text, seal(text)} {
			if h, events, err := readAll(file); err != nil {
				require.Regexp(t, `^line \d+: `, err.Error())
			} else {
				require.Equal(t, h.Events(), events)
			}
		}
	})
}
