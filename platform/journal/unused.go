package journal

import (
	"context"
	"slices"
)

type question struct {
	hash   int64
	unused chan bool
}

// KeyUnused reports whether the request certainly has not succeeded before, on
// any replica. A module asks before it refuses from memory, so that a winner
// who retries never hears a refusal. One query serves all who are waiting.
func (j *Journal) KeyUnused(ctx context.Context) bool {
	key := KeyOf(ctx)
	if !j.InTouch() {
		return false // memory is in doubt, so the writer must answer
	} else if key.IsZero() {
		return true
	}
	q := &question{hash: key.hash, unused: make(chan bool, 1)}
	select {
	case j.questions <- q:
	default:
		return false
	}
	select {
	case unused := <-q.unused:
		return unused
	case <-j.stopped:
		return false
	}
}

func (j *Journal) answer(ctx context.Context) {
	for {
		questions := takeWaiting(ctx, j.questions, func(*question) int { return 1 })
		if questions == nil {
			return
		}
		hashes := make([]int64, len(questions))
		for i, q := range questions {
			hashes[i] = q.hash
		}
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		var found []*receipt
		err := j.receiptsInto(hashes, &found).Run(j.DB.Brief(ctx))
		cancel()
		for _, q := range questions {
			q.unused <- err == nil && !slices.ContainsFunc(found, func(r *receipt) bool { return r.key.hash == q.hash })
		}
	}
}
