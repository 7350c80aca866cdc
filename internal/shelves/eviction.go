package shelves

import (
	"cmp"
	"maps"
	"slices"

	"bowhead/internal/store"
)

// DefaultBytes is the bound on a process's indexes unless its Config gives another.
const DefaultBytes = 1 << 30

// shelfBytes is what even an empty shelf costs to keep.
const shelfBytes = 1 << 10

// residence is what the indexes weigh, and when each was last searched. Cache.mu guards it.
type residence struct {
	of               map[store.Shelf]resident
	bytes            int
	clock, evictions int64
}

type resident struct {
	bytes int
	used  int64
}

// bytes estimates the memory of an index that the caller has locked.
func (index *shelfIndex) bytes() int {
	return shelfBytes + index.words.Bytes() + int(index.vectors.bytes.Load())
}

// searched notes a search of some shelves, whose indexes the caller has locked, and then drops the
// longest idle of the others until all fit the bound. A search under way keeps what it holds.
func (c *Cache) searched(shelves []store.Shelf, held []*shelfIndex) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := &c.residence
	if r.of == nil {
		r.of = map[store.Shelf]resident{}
	}
	r.clock++
	for i, shelf := range shelves {
		if c.shelves[shelf] == held[i] {
			now := resident{held[i].bytes(), r.clock}
			r.bytes += now.bytes - r.of[shelf].bytes
			r.of[shelf] = now
		}
	}
	bound := cmp.Or(c.config.Bytes, DefaultBytes)
	if r.bytes <= bound {
		return
	}
	idlest := func(a, b store.Shelf) int { return cmp.Compare(r.of[a].used, r.of[b].used) }
	for _, shelf := range slices.SortedFunc(maps.Keys(r.of), idlest) {
		// Going a little below the bound spares the next searches the sorting.
		if r.bytes <= bound-bound/16 || r.of[shelf].used == r.clock {
			break
		}
		r.bytes -= r.of[shelf].bytes
		r.evictions++
		delete(r.of, shelf)
		delete(c.shelves, shelf)
	}
}

// Usage returns how many indexes are in memory, what they weigh, and how many have been dropped.
func (c *Cache) Usage() (indexes, bytes int, evictions int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.shelves), c.residence.bytes, c.residence.evictions
}
