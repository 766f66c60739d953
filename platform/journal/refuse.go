package journal

import (
	"context"
	"sync"
)

type question struct {
	hash   int64
	unused bool
	done   sync.WaitGroup
}

// MayRefuse reports whether a module may refuse a request from what it holds in
// memory: that is fresh, and the request has not succeeded before on any replica.
// So a winner who retries never hears a refusal. One look serves all who are waiting.
func (j *Journal) MayRefuse(ctx context.Context) bool {
	key := KeyOf(ctx)
	if !j.InTouch() {
		return false // memory is in doubt, so the writer must answer
	} else if key.IsZero() {
		return true
	}
	q := &question{hash: key.hash}
	if q.done.Add(1); !j.ask(q) {
		return false
	}
	q.done.Wait()
	return q.unused
}

func (j *Journal) ask(q *question) bool {
	j.gate.RLock()
	defer j.gate.RUnlock()
	if j.closed {
		return false
	}
	select {
	case j.questions <- q:
		return true
	default:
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
		used, err := j.mayHold(ctx, hashes)
		for _, q := range questions {
			q.unused = err == nil && used[q.hash] == nil
			q.done.Done()
		}
		letJoin(j.questions)
	}
}

func (j *Journal) mayHold(ctx context.Context, terms []int64) (map[int64][]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	db, packs := j.DB.Reserved, map[int64][]int64{}
	h, err := j.readHead(ctx, db)
	if err == nil {
		err = j.indexedInto(terms, packs).Run(ctx, db)
	}
	if err != nil {
		return nil, err
	}
	return packs, j.addRecent(ctx, db, h, terms, packs)
}
