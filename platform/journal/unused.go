package journal

import (
	"context"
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
		used, err := j.mayHold(ctx, hashes)
		for _, q := range questions {
			q.unused <- err == nil && used[q.hash] == nil
		}
	}
}

func (j *Journal) mayHold(ctx context.Context, terms []int64) (map[int64][]int64, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	ctx, db, packs := j.DB.Brief(ctx), j.DB.Reserved, map[int64][]int64{}
	h, err := j.readHead(ctx, db)
	if err == nil {
		err = j.indexedInto(terms, packs).Run(ctx, db)
	}
	if err != nil {
		return nil, err
	}
	return packs, j.addRecent(ctx, db, h, terms, packs)
}
