package subscription

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/delivery"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/metrics"
	"github.com/shopbell/shopbell/platform/webhook"
)

const (
	lookEvery = 200 * time.Millisecond
	// A crash repeats what was sent within this long.
	saveEvery = 250 * time.Millisecond
	// One event holds up all behind it, so it is tried far more often than a notification.
	firstWait, longestWait = 250 * time.Millisecond, 30 * time.Second
	goneWait               = time.Hour
	readEvents             = 1000
)

var (
	attempts = metrics.Counter("event_webhook_attempts_total", "Attempts to send an event to a subscription.", "subscription", "result")
	errMoved = errors.New("another replica has moved the checkpoint")
)

// feed is one subscription's share of one log.
type feed struct {
	name   string
	source *journal.Journal
	types  map[string]bool
	sender *webhook.Sender
	log    *slog.Logger

	saved, done int64
	savedAt     time.Time
}

// payload has the members that Standard Webhooks suggests, and the rest of the event.
type payload struct {
	event.Event
	Module    string     `json:"module"`
	Timestamp clock.Time `json:"timestamp"`
}

func (f *feed) run(ctx context.Context) (err error) {
	if f.saved, err = f.source.Checkpoint(ctx, f.consumer()); err != nil {
		return err
	}
	f.done = f.saved
	defer func() { err = errors.Join(err, f.save()) }()
	for err == nil {
		if head := f.source.Mark().Position; f.done < head {
			err = f.sendPage(ctx)
		} else if err = f.save(); err == nil {
			err = clock.Pause(ctx, lookEvery)
		}
		if err == nil && f.done > f.source.Mark().Position {
			// Either this replica has yet to hear of those events, or the database was restored.
			if head, _ := f.source.Refresh(); f.done > head.Position {
				f.done = f.saved
				return errMoved
			}
		}
	}
	return err
}

func (f *feed) sendPage(ctx context.Context) error {
	events, err := f.source.Read(ctx, journal.Filter{After: f.done, Limit: readEvents})
	if err == nil && len(events) == 0 {
		return errMoved
	}
	for i := 0; err == nil && i < len(events); i++ {
		if f.types[events[i].Type] {
			if err := f.send(ctx, &events[i]); err != nil {
				return err
			}
		}
		if f.done = events[i].Position; time.Since(f.savedAt) > saveEvery {
			err = f.save()
		}
	}
	return err
}

// send returns when the receiver has taken the event, or ctx has ended.
func (f *feed) send(ctx context.Context, e *event.Event) error {
	body, err := json.Marshal(payload{*e, f.source.Module, e.At})
	if err != nil {
		return err
	}
	// With the time in it, a position that is used again after a restore has another id.
	id := fmt.Sprintf("%s_%d_%d", f.source.Module, e.Position, int64(e.At))
	for wait := firstWait; ; wait = min(2*wait, longestWait) {
		outcome := f.sender.Send(ctx, id, body)
		if outcome.Result != delivery.Delivered && ctx.Err() != nil {
			return ctx.Err()
		}
		attempts.WithLabelValues(f.name, string(outcome.Result)).Inc()
		switch {
		case outcome.Result == delivery.Delivered:
			return nil
		case outcome.Result == delivery.Stop:
			f.log.Error("the receiver wants no more events; asking again in an hour", "error", outcome.Error)
			outcome.RetryAfter = goneWait
		case wait == firstWait:
			f.log.Warn("the receiver is failing; its events wait in the log", "position", e.Position, "error", outcome.Error)
		}
		if err := errors.Join(f.save(), clock.Pause(ctx, max(wait, outcome.RetryAfter))); err != nil {
			return err
		}
	}
}

func (f *feed) consumer() string { return "webhook:" + f.name }

func (f *feed) at(position int64) journal.Checkpoint {
	return journal.Checkpoint{Consumer: f.consumer(), Source: f.source.Module, Position: position}
}

func (f *feed) save() error {
	if f.savedAt = time.Now(); f.done == f.saved {
		return nil
	}
	err := f.source.Apply(journal.Effect{Decide: func(tx *journal.Tx) error {
		var stored int64
		if tx.Read(f.source.CheckpointInto(f.consumer(), &stored)); stored != f.saved {
			return errMoved
		}
		tx.Move(f.at(f.done))
		return nil
	}}, 1)
	if err == nil {
		f.saved = f.done
	}
	return err
}
