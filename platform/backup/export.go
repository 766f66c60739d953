package backup

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/deployment"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
)

const progressEvery = 4096

// Export writes the store as it stood at one moment, while servers go on writing to it.
func Export(ctx context.Context, s *host.Storage, to io.Writer, progress Progress) (h Header, err error) {
	h = Header{Format: formatName, Version: formatVersion, At: s.Journals[0].Clock()}
	if h.TimeZone, err = deployment.RememberedZone(ctx, s.Store); err != nil {
		return h, err
	}
	if h.Modules, err = journal.Cut(ctx, s.Journals); err != nil {
		return h, err
	}
	// A file that cannot be restored must not pass for a backup, and replace one that can.
	if err := h.checkCheckpoints(); err != nil {
		return h, fmt.Errorf("%w; no import would take this store, so keep your last export", err)
	}
	w := &writer{to: bufio.NewWriterSize(to, 256<<10)}
	if err := w.line(&h); err != nil {
		return h, err
	}
	var done int64
	for i, j := range s.Journals {
		line := eventLine{Module: j.Module}
		err := j.Records(ctx, h.Modules[i].Position, func(r *journal.Record) error {
			if done++; done%progressEvery == 0 {
				progress(done, h.Events())
			}
			line.Record = *r
			return w.line(&line)
		})
		if err != nil {
			return h, err
		}
	}
	if err := w.line(trailer{End: true, Events: done}); err != nil {
		return h, err
	}
	return h, w.to.Flush()
}

type writer struct {
	to  *bufio.Writer
	sum checksum
}

func (w *writer) line(object any) error {
	line, err := json.Marshal(object)
	if err != nil {
		return err
	}
	open := line[:len(line)-1]
	_, err = w.to.Write(append(w.sum.ending(open, open), '\n'))
	return err
}
