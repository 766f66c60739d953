package backup

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/platform/deployment"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
)

// Import restores an export into a store that has no events. If it fails, the
// store is empty again; if it is killed, the store is not served until another has succeeded.
func Import(ctx context.Context, s *host.Storage, from io.Reader, progress Progress) (Header, error) {
	catalogs := map[string]*event.Catalog{}
	for _, j := range s.Journals {
		catalogs[j.Module] = j.Schema.Events
	}
	r, err := newReader(from, catalogs)
	if err != nil {
		return Header{}, err
	}
	im := &importer{Storage: s, reader: r, progress: progress}
	return r.Header, exclusively(ctx, s.Journals, func() error { return im.run(ctx) })
}

// exclusively keeps out other imports, and servers that are starting.
func exclusively(ctx context.Context, journals []*journal.Journal, fn func() error) error {
	if len(journals) == 0 {
		return fn()
	}
	return journals[0].DB.Exclusive(ctx, journals[0].Module, func() error { return exclusively(ctx, journals[1:], fn) })
}

type importer struct {
	*host.Storage
	reader    *reader
	progress  Progress
	committed bool
}

func (im *importer) run(ctx context.Context) error {
	if err := im.claim(ctx); err != nil {
		return err
	}
	err := im.each(ctx, (*journal.Journal).Wipe)
	if err == nil {
		err = im.load(ctx)
	}
	if err == nil || im.committed {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	undone := im.each(ctx, (*journal.Journal).Wipe)
	if undone == nil {
		undone = errors.Join(host.SetImporting(ctx, im.Store, false), im.each(ctx, (*journal.Journal).Rebuild))
	}
	return errors.Join(err, undone)
}

// claim marks the store only once every log is known to hold nothing of value and can gain nothing.
func (im *importer) claim(ctx context.Context) error {
	again, err := host.Importing(ctx, im.Store)
	if err != nil {
		return err
	}
	notEmpty := fmt.Errorf("%s already has events; import into an empty one", im.Store)
	for _, j := range im.Journals {
		if c, err := j.Condition(ctx); err != nil && !errors.Is(err, journal.ErrNoLog) && !again {
			return err
		} else if c.Position > 0 && !again {
			return notEmpty
		}
	}
	for i, j := range im.Journals {
		err := j.Fence(ctx, again)
		if err == nil {
			continue
		} else if errors.Is(err, journal.ErrNotEmpty) {
			err = notEmpty
		}
		for k := 0; k < i && !again; k++ {
			err = errors.Join(err, im.Journals[k].Rebuild(context.WithoutCancel(ctx))) // which lets servers write again
		}
		return err
	}
	return host.SetImporting(ctx, im.Store, true)
}

func (im *importer) each(ctx context.Context, do func(*journal.Journal, context.Context) error) (err error) {
	for _, j := range im.Journals {
		err = errors.Join(err, do(j, ctx))
	}
	return err
}

// load reads the file while each module stores its own share, and commits when all are ready.
func (im *importer) load(ctx context.Context) error {
	standings := map[string]journal.Standing{}
	for _, s := range im.reader.Modules {
		standings[s.Module] = s
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var group errgroup.Group
	queues, ready, committed := map[string]chan []journal.Record{}, make(chan struct{}, len(im.Journals)), make(chan struct{})
	for _, j := range im.Journals {
		queue := make(chan []journal.Record, 1)
		if queues[j.Module] = queue; standings[j.Module].Position == 0 {
			close(queue)
			delete(queues, j.Module)
		}
		group.Go(func() error {
			err := j.Restore(ctx, standings[j.Module], queue, func() error {
				ready <- struct{}{}
				<-committed
				if !im.committed {
					return context.Cause(ctx)
				}
				return nil
			})
			if err != nil {
				fail(err)
			}
			return err
		})
	}
	err := im.feed(ctx, queues)
	for n := 0; err == nil && n < len(im.Journals); n++ {
		select {
		case <-ready:
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	if err == nil {
		err = im.commit(ctx)
	}
	if im.committed = err == nil; err != nil {
		fail(err)
	}
	for _, queue := range queues {
		close(queue)
	}
	close(committed)
	if late := group.Wait(); im.committed {
		return late
	}
	return context.Cause(ctx)
}

// feed closes and forgets each queue that it has finished.
func (im *importer) feed(ctx context.Context, queues map[string]chan []journal.Record) error {
	var done int64
	for _, s := range im.reader.Modules {
		err := im.reader.module(s, func(batch []journal.Record) error {
			select {
			case queues[s.Module] <- batch:
				done += int64(len(batch))
				im.progress(done, im.reader.Events())
				return nil
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		})
		if err != nil {
			return err
		}
		if s.Position > 0 {
			close(queues[s.Module])
			delete(queues, s.Module)
		}
	}
	return im.reader.end()
}

func (im *importer) commit(ctx context.Context) error {
	if _, err := deployment.Load(ctx, deployment.Config{TimeZone: im.reader.TimeZone}, im.Store); err != nil {
		return err
	}
	return host.SetImporting(context.WithoutCancel(ctx), im.Store, false)
}
