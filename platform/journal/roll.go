package journal

import (
	"context"
	"hash/maphash"
	"sync"
	"time"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
)

const (
	rollIdle = 10 * time.Minute
	// Past either of these, idle rolls are dropped sooner. A million rows take about 40 MB.
	maxRolls    = 10_000
	maxRollRows = 2_000_000
	rollRead    = 50_000
)

// rolls is the memory of one Resident in one process.
type rolls struct {
	query func(db bun.IDB, group string, after int64) *bun.SelectQuery
	seed  maphash.Seed

	mu      sync.Mutex
	byGroup map[string]*roll
	rows    int
	swept   time.Time
}

// roll holds the keys of one group's committed rows, by member.
type roll struct {
	*rolls
	group string
	epoch int64
	stint int64 // of the writer, in which it is complete; only the writer uses this

	firstRead sync.Once
	// The rest is guarded by rolls.mu.
	used    time.Time
	through int64
	size    int
	members multimap
}

func newRolls(query func(db bun.IDB, group string, after int64) *bun.SelectQuery) *rolls {
	return &rolls{query: query, seed: maphash.MakeSeed(), byGroup: map[string]*roll{}}
}

// of returns a group's roll, which may be empty or behind.
func (rs *rolls) of(group string, epoch int64) *roll {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	now := time.Now()
	r := rs.byGroup[group]
	if r == nil || r.epoch != epoch {
		r = &roll{rolls: rs, group: group, epoch: epoch}
		rs.byGroup[group] = r
	}
	if r.used = now; now.Sub(rs.swept) > time.Second {
		rs.sweep(now)
	}
	return r
}

func (rs *rolls) sweep(now time.Time) {
	crowded, heavy := len(rs.byGroup) > maxRolls, rs.rows > maxRollRows
	rs.swept, rs.rows = now, 0
	for group, r := range rs.byGroup {
		if idle := now.Sub(r.used); idle > rollIdle || heavy && idle > time.Minute || crowded && idle > time.Second && r.size < rollRead {
			delete(rs.byGroup, group)
		} else {
			rs.rows += r.size
		}
	}
}

// enter notes a row that the writer has committed. A roll that the batch did
// not make complete may lack earlier rows, and must be read again instead.
func (rs *rolls) enter(complete *roll, group, member string, key int64) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if held := rs.byGroup[group]; held != nil && held != complete {
		held.stint = 0
	} else if held != nil {
		held.add(member, key)
	}
}

func (r *roll) add(member string, key int64) {
	if key <= r.through {
		return
	}
	r.through, r.size = key, r.size+1
	r.members.add(maphash.String(r.seed, member), key)
}

func (r *roll) keys(member string) []int64 {
	hash := maphash.String(r.seed, member)
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members.get(hash)
}

// share is catchUp for readers, of whom only the first reads the whole group.
// The writer holds the head, and must not wait among them.
func (r *roll) share(ctx context.Context, db bun.IDB) (err error) {
	r.firstRead.Do(func() { err = r.catchUp(ctx, db) })
	if err != nil {
		return err
	}
	return r.catchUp(ctx, db)
}

// catchUp reads the rows that were committed before the call and are not held
// yet. Several may run at once: each goes in order from a key that is held.
func (r *roll) catchUp(ctx context.Context, db bun.IDB) error {
	for read := rollRead; read == rollRead; {
		r.mu.Lock()
		after := r.through
		r.used = time.Now()
		r.mu.Unlock()
		read = 0
		var key int64
		var member string
		err := database.Read{Query: r.query(db, r.group, after).Limit(rollRead), Scan: database.Each(func() error {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.add(member, key)
			read++
			return nil
		}, &key, &member)}.Run(ctx, db)
		if err != nil {
			return err
		}
	}
	return nil
}
