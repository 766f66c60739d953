package journal

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/metrics"
	"github.com/shopbell/shopbell/platform/problem"
)

const (
	queueLength  = 8192
	batchWeight  = 4096
	batchTimeout = 30 * time.Second

	// Requests that arrive this many to a batch are queueing for the writer.
	busyWeight = 24
	busyFor    = 50 * time.Millisecond
	// A commit's own cost is small beside that of this many commands.
	joinUpTo = 128
)

var (
	errOverloaded = problem.TooMany("overloaded", "Too many commands are waiting; try again shortly.")
	errStopping   = problem.Unavailable("shutting_down", "This server is stopping; try again.")
	errStoreAway  = problem.Unavailable("store_unavailable",
		"The database did not confirm the command, which may or may not have taken effect. Try again with the same Idempotency-Key.")
)

// job is a Command without its type.
type job struct {
	want      func(*Tx)
	decide    func(*Tx) error
	weight    int
	requested bool // by a caller, as opposed to a consumer or a timer

	err      error
	position int64
	done     sync.WaitGroup
}

func (j *Journal) submit(job *job) error {
	job.done.Add(1)
	if err := j.enqueue(job); err != nil {
		return err
	}
	job.done.Wait()
	return job.err
}

func (j *Journal) enqueue(job *job) error {
	j.gate.RLock()
	defer j.gate.RUnlock()
	if j.closed {
		return errStopping
	} else if !job.requested {
		j.queue <- job // background work has few jobs in flight, and must not starve under overload
		return nil
	}
	select {
	case j.queue <- job:
		return nil
	default:
		return errOverloaded
	}
}

// Busy reports whether requests are queueing for the writer just now.
func (j *Journal) Busy() bool { return time.Now().UnixNano() < j.busyUntil.Load() }

func (j *Journal) write(ctx context.Context) {
	size, depth := metrics.BatchSize.WithLabelValues(j.Module), metrics.QueueDepth.WithLabelValues(j.Module)
	for {
		batch := takeWaiting(ctx, j.queue, func(job *job) int { return job.weight })
		if batch == nil {
			return
		}
		requested := 0
		for _, job := range batch {
			if job.requested {
				requested += job.weight
			}
		}
		busy := requested >= busyWeight
		if busy {
			j.busyUntil.Store(math.MaxInt64)
		}
		j.settle(batch)
		if busy {
			j.busyUntil.Store(time.Now().Add(busyFor).UnixNano())
		}
		for _, job := range batch {
			job.done.Done()
		}
		size.Observe(float64(len(batch)))
		depth.Set(float64(len(j.queue)))
		if busy {
			letJoin(j.queue)
		}
	}
}

// letJoin gives the processor to the requests that have arrived and not reached
// the queue yet, so that they share the next commit. It returns at once if there are none.
func letJoin[T any](queue <-chan T) {
	for waiting := -1; waiting < len(queue) && len(queue) < joinUpTo; runtime.Gosched() {
		waiting = len(queue)
	}
}

// takeWaiting waits for one item and adds those behind it, never waiting for
// more. It returns nil once ctx has ended and the queue is empty.
func takeWaiting[T any](ctx context.Context, queue <-chan T, weigh func(T) int) (batch []T) {
	weight := 0
	select {
	case item := <-queue:
		batch, weight = append(make([]T, 0, len(queue)+1), item), weigh(item)
	case <-ctx.Done():
	}
	for weight < batchWeight && len(queue) > 0 {
		item := <-queue
		batch, weight = append(batch, item), weight+weigh(item)
	}
	return batch
}

// suspectError is a query that failed although the database is there. One
// command may be at fault, or the store, so nothing is parked for it.
type suspectError struct{ error }

func (e suspectError) Unwrap() error { return e.error }

// settle gives every job its outcome. A batch that one command has broken is
// run again in halves, so that the one never fails the rest.
func (j *Journal) settle(batch []*job) {
	err := j.commit(batch)
	if errors.Is(err, errWentBack) {
		err = j.commit(batch)
	}
	_, broken := errors.AsType[brokenError](err)
	broken = broken || database.Rejected(err)
	_, suspect := errors.AsType[suspectError](err)
	switch {
	case err == nil:
		return
	case (broken || suspect) && len(batch) > 1:
		j.settle(batch[:len(batch)/2])
		j.settle(batch[len(batch)/2:])
		return
	case !broken && !problem.Passing(err):
		j.log.Error("commit failed", "error", err)
		err = errStoreAway
	}
	for _, job := range batch {
		job.err = err
	}
}

func (j *Journal) commit(batch []*job) error {
	if j.view.doubted.Load() {
		if _, err := j.Refresh(); err != nil {
			return err
		}
	}
	started := time.Now()
	tx, err := j.transact(batch)
	if err != nil || tx.changes == 0 {
		return err
	}
	j.left = tx.head.mark()
	metrics.CommitTime.WithLabelValues(j.Module).Observe(time.Since(started).Seconds())
	metrics.Events.WithLabelValues(j.Module).Add(float64(len(tx.events)))
	if len(tx.events) > 0 {
		j.appended(tx.head.mark(), tx.packs)
		j.committed(tx.head.mark(), tx.events)
		for _, fn := range j.onCommit {
			fn(tx.head.mark(), tx.events)
		}
	}
	for _, fn := range tx.after {
		fn()
	}
	return nil
}

func (j *Journal) transact(batch []*job) (*Tx, error) {
	ctx, cancel := context.WithTimeout(context.Background(), batchTimeout)
	defer cancel()
	tx := j.newTx(ctx, nil, "")
	defer tx.end()
	err := tx.protect(func() {
		weight := 0
		for _, job := range batch {
			job.want(tx)
			weight += job.weight
		}
		tx.expected = min(weight, batchWeight)
		tx.begin()
		for _, job := range batch {
			job.err = job.decide(tx)
			job.position = tx.head.Position
		}
		tx.append()
		tx.writeRows()
	})
	if err != nil && tx.head.Epoch != 0 && !database.Away(err) && !problem.Passing(err) && !errors.Is(err, errWentBack) {
		return tx, suspectError{err}
	} else if err != nil || tx.changes == 0 {
		return tx, err
	}
	return tx, tx.sql.Commit(tx.writes...)
}
