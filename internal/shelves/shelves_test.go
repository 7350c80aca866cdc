package shelves

import (
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/store"
)

// view is a transaction that sees some notes on every shelf.
type view struct {
	Rows
	head  store.Head
	notes int64
	// reading runs when a shelf is read.
	reading func(store.Shelf)
}

func (v view) Head() store.Head { return v.head }

func (v view) Changed(shelf store.Shelf, _ int64, put func(search.Doc)) error {
	v.reading(shelf)
	for num := range v.notes {
		put(search.Doc{Num: num + 1, Level: memory.LevelFact, Status: memory.StatusActive, Terms: search.Analyse(&memory.Memory{Content: "heron"})})
	}
	return nil
}

func TestASearchFromBeforeAnEraseHidesNothingFromALaterOne(t *testing.T) {
	cache := New(Config{Home: t.TempDir()}, nil)
	first, second := store.Shelf{Scope: "a"}, store.Shelf{Scope: "b"}
	held := func(rows Rows, shelves ...store.Shelf) (notes int) {
		_, err := cache.Search(rows, shelves, "", func(sources []search.Source) []search.Hit {
			notes = sources[0].Index.Len()
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return notes
	}
	earlier := view{head: store.Head{Epoch: "before", Change: 1}, notes: 1, reading: func(store.Shelf) {}}
	later := view{head: store.Head{Epoch: "after", Change: 3}, notes: 2, reading: func(shelf store.Shelf) {
		if shelf == second {
			held(earlier, first)
		}
	}}
	if got := held(later, first, second); got != 2 {
		t.Errorf("the later search saw %d notes, want 2", got)
	}
}
