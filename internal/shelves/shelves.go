// Package shelves keeps the search indexes of one process in memory, one for each shelf: the notes
// or the turns of one scope that one reader may see. Before a search, an index catches up with the
// store by change number. The package knows nothing of callers: the gate chooses the shelves.
package shelves

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"bowhead/internal/search"
	"bowhead/internal/store"
)

// Rows is what an index reads in a transaction.
type Rows interface {
	Head() store.Head
	LogHash(seq int64) ([]byte, error)
	Departed(shelf store.Shelf, after int64) ([]int64, error)
	Changed(shelf store.Shelf, after int64, put func(search.Doc)) error
	HasChanged(shelf store.Shelf, after int64, atLeast int) (bool, error)
	Unembedded(shelf store.Shelf, model string, after int64) ([]int64, error)
	ChangedVectors(shelf store.Shelf, model string, after int64, put func(num int64, vector []int8)) error
}

// Store starts read transactions.
type Store interface {
	Read(context.Context, func(Rows) error) error
}

// Config says where a cache keeps its snapshots, and how large it may grow.
type Config struct {
	Home string
	// Shared is true if other machines use the store too. No snapshots are kept then.
	Shared bool
	// Bytes bounds the indexes in memory, by dropping idle ones. It defaults to DefaultBytes.
	Bytes int
	// Hurried is true if a search had better miss some memories than wait for a Large index.
	Hurried bool
	// SnapshotDue is called when SaveSnapshots has work to do. It must not block.
	SnapshotDue func()
}

// Cache holds an index for each shelf that this process has searched. It is safe for concurrent use.
type Cache struct {
	config Config
	store  Store

	mu        sync.Mutex
	shelves   map[store.Shelf]*shelfIndex
	residence residence

	behind atomic.Bool
}

// New returns an empty cache.
func New(config Config, from Store) *Cache { return &Cache{config: config, store: from} }

type shelfIndex struct {
	mu    sync.RWMutex
	words *search.Index
	// head is the state of the store that words reflects.
	head store.Head
	// unsaved counts the changes that the snapshot on disk lacks.
	unsaved int
	vectors shelfVectors
}

func (c *Cache) of(shelf store.Shelf) *shelfIndex {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shelves == nil {
		c.shelves = map[store.Shelf]*shelfIndex{}
	}
	if c.shelves[shelf] == nil {
		c.shelves[shelf] = &shelfIndex{}
	}
	return c.shelves[shelf]
}

// Search runs fn on the indexes of some shelves, with a model's vectors unless model is empty.
// rows must be a read transaction: an index must not learn of a write that may yet be rolled back.
// Callers name shelves in one order, so that two searches cannot deadlock on the indexes' locks.
func (c *Cache) Search(rows Rows, shelves []store.Shelf, model string, fn func([]search.Source) []search.Hit) ([]search.Hit, error) {
	for {
		hits, err := c.trySearch(rows, shelves, model, fn)
		if !errors.Is(err, errSetBack) {
			return hits, err
		}
	}
}

// errSetBack means that a transaction of another epoch rebuilt an index that had just caught up.
// That ends when the transactions from before an erase or a restore do.
var errSetBack = errors.New("the index was set back")

func (c *Cache) trySearch(rows Rows, shelves []store.Shelf, model string, fn func([]search.Source) []search.Hit) ([]search.Hit, error) {
	held := make([]*shelfIndex, len(shelves))
	for i, shelf := range shelves {
		held[i] = c.of(shelf)
		if err := c.catchUp(rows, shelf, held[i]); err != nil {
			return nil, err
		}
		if model == "" || c.Behind() {
			continue
		}
		if err := c.catchUpVectors(rows, shelf, &held[i].vectors, model); err != nil {
			return nil, err
		}
	}
	sources := make([]search.Source, len(held))
	for i, index := range held {
		index.mu.RLock()
		defer index.mu.RUnlock()
		if head := rows.Head(); index.head.Epoch != head.Epoch || index.head.Change < head.Change && !c.Behind() {
			return nil, errSetBack
		}
		sources[i] = search.Source{Index: index.words}
		if model == "" {
			continue
		}
		index.vectors.mu.RLock()
		defer index.vectors.mu.RUnlock()
		// The settings may have changed, and another search have loaded the next model's.
		if index.vectors.holds(model, rows.Head()) {
			sources[i].Vectors = index.vectors.set
		}
	}
	c.searched(shelves, held)
	return fn(sources), nil
}

// catchUp brings an index at least as far as this transaction's view of the store.
func (c *Cache) catchUp(rows Rows, shelf store.Shelf, index *shelfIndex) error {
	head := rows.Head()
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
		index.words, index.head = readSnapshot(c, rows, c.snapshotPath(shelf), search.ReadIndex, search.NewIndex)
		index.unsaved = 0
	}
	if putOff, err := c.putOff(rows, shelf, index); putOff || err != nil {
		return err
	}
	empty := index.words.Len() == 0
	if !empty {
		departed, err := rows.Departed(shelf, index.head.Change)
		if err != nil {
			return err
		}
		for _, num := range departed {
			index.words.Remove(num)
		}
		index.unsaved += len(departed)
	}
	err := rows.Changed(shelf, index.head.Change, func(doc search.Doc) {
		index.words.Put(doc)
		index.unsaved++
	})
	if err != nil {
		return err
	}
	index.head = head
	if empty && c.config.Shared {
		// A server holds many indexes, and has no snapshots to load them packed from.
		index.words.Pack()
	}
	if index.unsaved >= SnapshotEvery {
		c.config.SnapshotDue()
	}
	return nil
}
