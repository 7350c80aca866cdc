package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"bowhead/internal/store"
)

// DefaultIndexBytes is the bound on a process's indexes unless its Config gives another.
const DefaultIndexBytes = 1 << 30

// shelfBytes is what even an empty shelf costs to keep.
const shelfBytes = 1 << 10

// residence is what the indexes weigh, and when each was last searched. indexes.mu guards it.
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
func (ix *indexes) searched(shelves []store.Shelf, held []*shelfIndex, bound int) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	r := &ix.residence
	if r.of == nil {
		r.of = map[store.Shelf]resident{}
	}
	r.clock++
	for i, shelf := range shelves {
		if ix.shelves[shelf] == held[i] {
			now := resident{held[i].bytes(), r.clock}
			r.bytes += now.bytes - r.of[shelf].bytes
			r.of[shelf] = now
		}
	}
	if bound = cmp.Or(bound, DefaultIndexBytes); r.bytes <= bound {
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
		delete(ix.shelves, shelf)
	}
}

// Load is what this process holds, and how far the store has come.
type Load struct {
	Indexes    int   `json:"indexes"`
	IndexBytes int   `json:"index_bytes"`
	Evictions  int64 `json:"evictions"`
	LogEntries int64 `json:"log_entries"`
}

// Load reports on this process, for an operator.
func (e *Engine) Load(ctx context.Context, caller Caller, _ None) (Load, error) {
	return read(ctx, e, caller, func(g *gate) (Load, error) {
		if err := g.requireOperator("read the server's metrics"); err != nil {
			return Load{}, err
		}
		e.indexes.mu.Lock()
		defer e.indexes.mu.Unlock()
		r := e.indexes.residence
		return Load{Indexes: len(r.of), IndexBytes: r.bytes, Evictions: r.evictions, LogEntries: g.tx.Head().LogSeq}, nil
	})
}

// Ping fails if the settings or the store cannot be read now.
func (e *Engine) Ping(ctx context.Context) error {
	_, err := read(ctx, e, Caller{}, func(*gate) (None, error) { return None{}, nil })
	return err
}
