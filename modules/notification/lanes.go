package notification

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/delivery"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/metrics"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/timer"
)

var attemptsMade = metrics.Counter("delivery_attempts_total", "Attempts to deliver a notification, by how they ended.", "channel", "result")

// At shutdown, attempts get this long to finish, so that a restart repeats none to a healthy receiver.
const shutdownGrace = 2 * time.Second

// lane is a timer and its workers. The timer begins only as many attempts as
// there are idle workers, so the backlog stays in SQL.
type lane struct {
	*module
	channel
	log     *slog.Logger
	timer   *timer.Timer
	parcels chan parcel
	busy    atomic.Int64
}

// runChannel gives a channel two lanes, so that a campaign's backlog never delays an order's message.
func (m *module) runChannel(h *host.Host, c channel) {
	for _, column := range []string{c.name + "_at", c.name + "_bulk_at"} {
		l := &lane{module: m, channel: c, log: h.Log, parcels: make(chan parcel, c.workers)}
		l.timer = host.Timer(h, timer.Deadlines[id.ID, notice.Notification]{
			Table: notifications, Column: column, Want: wantReader, Fire: l.begin, Room: l.room,
		})
		h.Go(l.run)
	}
}

func (l *lane) room() int { return l.workers - int(l.busy.Load()) }

func (l *lane) begin(tx *journal.Tx, n *notice.Notification) error {
	u := userOf(tx, n.UserID)
	fact := l.rules.Attempt(n, l.name, u, calledOff(tx, n), tx.Now())
	tx.Correlate(n.Story)
	tx.Emit(fact)
	if began, ok := fact.(events.AttemptBegan); ok {
		p := parcel{Message: n.Message, attempt: began.Attempt, sentAt: n.SentAt(), email: u.Email}
		tx.AfterCommit(func() {
			l.busy.Add(1)
			l.parcels <- p // room has kept a place for it
		})
	}
	return nil
}

func (l *lane) run(ctx context.Context) {
	sending, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	var workers sync.WaitGroup
	for range l.workers {
		workers.Go(func() {
			for p := range l.parcels {
				outcome := l.channel.send(sending, p)
				attemptsMade.WithLabelValues(l.channel.name, string(outcome.Result)).Inc()
				l.record(sending, p, outcome)
				l.busy.Add(-1)
				l.timer.Wake()
			}
		})
	}
	<-ctx.Done()
	defer time.AfterFunc(shutdownGrace, abandon).Stop()
	_, _ = l.timer.FireDue(ctx) // fires nothing now, but waits for a batch that is under way
	close(l.parcels)
	workers.Wait()
}

// record waits out a database that is away, since a lost result means a repeated message.
func (l *lane) record(ctx context.Context, p parcel, outcome delivery.Outcome) {
	if outcome.Result == delivery.Retry && ctx.Err() != nil {
		outcome.Error = "the server stopped before the receiver answered"
	}
	finish := journal.Effect{
		Want: func(tx *journal.Tx) { notifications.Want(tx, p.NotificationID) },
		Decide: func(tx *journal.Tx) error {
			if n := notifications.Get(tx, p.NotificationID); n != nil { // unless the database was restored meanwhile
				tx.Correlate(n.Story)
				tx.Emit(n.Finish(l.name, p.attempt, outcome, tx.Now())...)
			}
			return nil
		},
	}
	err := l.journal.Apply(finish, 1)
	for ; problem.Passing(err) && ctx.Err() == nil; err = l.journal.Apply(finish, 1) {
		_ = clock.Pause(ctx, 250*time.Millisecond) // at a shutdown, one last try
	}
	if err != nil {
		l.log.Warn("an attempt's result was not recorded, so it will be repeated", "notification", p.NotificationID, "channel", l.name, "error", err)
	}
}
