package engine

import (
	"context"
	"slices"
	"sync"

	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/store"
)

// indexes holds an index for each shelf that this process has searched.
type indexes struct {
	mu        sync.Mutex
	shelves   map[store.Shelf]*shelfIndex
	residence residence
}

type shelfIndex struct {
	mu    sync.RWMutex
	words *search.Index
	// head is the state of the store that words reflects.
	head store.Head
	// unsaved counts the changes that the snapshot on disk lacks.
	unsaved int
	vectors shelfVectors
}

func (ix *indexes) of(shelf store.Shelf) *shelfIndex {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.shelves == nil {
		ix.shelves = map[store.Shelf]*shelfIndex{}
	}
	if ix.shelves[shelf] == nil {
		ix.shelves[shelf] = &shelfIndex{}
	}
	return ix.shelves[shelf]
}

// shelves returns the caller's shelves of notes in these scopes, and those of turns too if asked.
func (g *gate) shelves(scopes []memory.Scope, turns bool) []store.Shelf {
	var shelves []store.Shelf
	// Always in one order, so that two searches cannot deadlock on the indexes' locks.
	for _, scope := range slices.Sorted(slices.Values(scopes)) {
		// Someone who has left a project keeps their turns there, and nothing else.
		if scope == memory.Global || g.hasRole(scope, memory.RoleReader) {
			shelves = append(shelves, store.NewShelf(scope, g.caller.Account, false))
		}
		if turns {
			shelves = append(shelves, store.NewShelf(scope, g.caller.Account, true))
		}
	}
	return shelves
}

// search ranks the memories on some shelves. Like similar it needs a read transaction:
// an index must not learn of a write that may yet be rolled back.
func (g *gate) search(shelves []store.Shelf, q search.Query) ([]search.Hit, error) {
	q.Now, q.HalfLife = g.now.In(g.zone()), g.settings.HalfLife()
	return g.withSources(shelves, q.Model, func(sources []search.Source) []search.Hit { return search.Search(sources, q) })
}

// similar returns the memories on some shelves that are most like m, which need not be stored.
func (g *gate) similar(shelves []store.Shelf, m *memory.Memory, limit int, keep func(search.Meta) bool) ([]search.Hit, error) {
	return g.alike(shelves, m, embedding{}, limit, keep)
}

// withSources runs fn on the indexes of some shelves, with a model's vectors unless model is empty.
func (g *gate) withSources(shelves []store.Shelf, model string, fn func([]search.Source) []search.Hit) ([]search.Hit, error) {
	held := make([]*shelfIndex, len(shelves))
	for i, shelf := range shelves {
		held[i] = g.engine.indexes.of(shelf)
		if err := g.catchUp(shelf, held[i]); err != nil {
			return nil, err
		}
		if model == "" {
			continue
		}
		if err := g.catchUpVectors(shelf, &held[i].vectors, model); err != nil {
			return nil, err
		}
	}
	sources := make([]search.Source, len(held))
	for i, index := range held {
		index.mu.RLock()
		defer index.mu.RUnlock()
		sources[i] = search.Source{Index: index.words}
		if model == "" {
			continue
		}
		index.vectors.mu.RLock()
		defer index.vectors.mu.RUnlock()
		// The settings may have changed, and another search have loaded the next model's.
		if index.vectors.model == model {
			sources[i].Vectors = index.vectors.set
		}
	}
	g.engine.indexes.searched(shelves, held, g.engine.config.IndexBytes)
	return fn(sources), nil
}

// catchUp brings an index at least as far as this transaction's view of the store.
func (g *gate) catchUp(shelf store.Shelf, index *shelfIndex) error {
	head := g.tx.Head()
	current := func() bool {
		return index.words != nil && index.head.Epoch == head.Epoch && index.head.Change >= head.Change
	}
	index.mu.RLock()
	done := current()
	index.mu.RUnlock()
	if done {
		return nil
	}
	index.mu.Lock()
	defer index.mu.Unlock()
	if current() {
		return nil
	}
	if index.words == nil || index.head.Epoch != head.Epoch {
		index.words, index.head = readSnapshot(g.tx, g.engine.snapshotPath(shelf), search.ReadIndex, search.NewIndex)
		index.unsaved = 0
	}
	empty := index.words.Len() == 0
	if !empty {
		departed, err := g.tx.Departed(shelf, index.head.Change)
		if err != nil {
			return err
		}
		for _, num := range departed {
			index.words.Remove(num)
		}
		index.unsaved += len(departed)
	}
	err := g.tx.Changed(shelf, index.head.Change, func(doc search.Doc) {
		index.words.Put(doc)
		index.unsaved++
	})
	if err != nil {
		return err
	}
	index.head = head
	if empty && g.engine.config.DatabaseURL != "" {
		// A server holds many indexes, and has no snapshots to load them packed from.
		index.words.Pack()
	}
	if index.unsaved >= snapshotEvery {
		g.engine.chores.ask()
	}
	return nil
}

// load returns the memories of some hits, in order, without any that the caller may not read.
// The index can be a moment ahead of the transaction, so one may be missing.
func (g *gate) load(hits []search.Hit) ([]match, error) {
	nums := make([]int64, len(hits))
	for i, hit := range hits {
		nums[i] = hit.Num
	}
	found, err := g.tx.ByNum(nums)
	matches := make([]match, 0, len(hits))
	for _, hit := range hits {
		if m := found[hit.Num]; m != nil && g.mayRead(m) {
			matches = append(matches, match{Memory: m, score: hit.Score})
		}
	}
	return matches, err
}

// Prepare loads the indexes of the caller's project, so that its next search is quick.
func (e *Engine) Prepare(ctx context.Context, caller Caller, _ None) (None, error) {
	return read(ctx, e, caller, func(g *gate) (None, error) {
		var model string
		if m := g.readyModel(); m != nil {
			model = m.ID()
		}
		_, err := g.withSources(g.shelves(g.scopes(), true), model, func([]search.Source) []search.Hit { return nil })
		return None{}, err
	})
}
