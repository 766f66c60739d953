// Package cache is a bounded map that keeps what is most in use.
//
// It is otter behind an interface. The compiler builds otter's generic code
// again in every package that can see its types, which takes seconds each time.
package cache

import "github.com/maypok86/otter/v2"

// Cache holds values by key. It is safe for concurrent use.
type Cache[V any] struct{ store store }

type store interface {
	GetIfPresent(key string) (any, bool)
	Set(key string, value any) (any, bool)
}

// New makes a cache whose entries together weigh no more than capacity. If weigh is nil, each weighs 1.
func New[V any](capacity uint64, weigh func(key string, value V) int) Cache[V] {
	return Cache[V]{newStore(capacity, func(key string, value any) uint32 {
		if weigh == nil {
			return 1
		}
		return uint32(weigh(key, value.(V)))
	})}
}

//go:noinline
func newStore(capacity uint64, weigh func(string, any) uint32) store {
	return otter.Must(&otter.Options[string, any]{MaximumWeight: capacity, Weigher: weigh})
}

// Get returns a key's value, if it is held.
func (c Cache[V]) Get(key string) (V, bool) {
	held, _ := c.store.GetIfPresent(key)
	value, ok := held.(V)
	return value, ok
}

// Set holds a value, perhaps in the place of others.
func (c Cache[V]) Set(key string, value V) { c.store.Set(key, value) }
