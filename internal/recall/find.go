package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
	"bowhead/internal/store"
)

// MaxFindWords bounds the passes over each memory's text.
const MaxFindWords = 16

// findChunk is how many proposed notes the store is asked about at once.
const findChunk = 200

// FindRequest narrows a listing to the memories that hold some text. Its Limit defaults to 50.
type FindRequest struct {
	// Text is words that must all occur, whole or as a part of longer ones. A to Z match in either case.
	Text string `json:"text"`
	ListRequest
}

// Find returns the memories that hold some text, newest first. Unlike Recall it finds a word that
// is only half typed.
func (room *Room) Find(ctx context.Context, caller gate.Caller, req FindRequest) (Entries, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Entries, error) {
		filter, err := ListFilter(tx, req.ListRequest)
		if err != nil {
			return Entries{}, err
		}
		if err := memory.CheckSize("the text", req.Text, memory.MaxField); err != nil {
			return Entries{}, err
		}
		filter.Containing = strings.Fields(tx.Redact(req.Text))
		if n := len(filter.Containing); n == 0 || n > MaxFindWords {
			return Entries{}, memory.Errorf(memory.Invalid, "the text has %d words; give 1 to %d", n, MaxFindWords)
		}
		filter.Limit = cmp.Or(filter.Limit, 50)
		found, err := room.find(tx, filter)
		if err != nil {
			return Entries{}, err
		}
		return EntriesOf(tx, found)
	})
}

// find asks the store only about the notes that the kept texts propose. Turns are too many to keep.
func (room *Room) find(tx *gate.Tx, filter store.Filter) ([]*memory.Memory, error) {
	if slices.Contains(filter.Levels, memory.LevelTurn) || filter.Offset > 0 {
		return tx.List(filter)
	}
	counts, err := tx.Counts(filter)
	if err != nil {
		return nil, err
	}
	var shelves []store.Shelf
	for _, count := range counts {
		shelves = set.Union(shelves, []store.Shelf{count.Shelf()})
	}
	nums, err := room.texts.holding(tx, shelves, filter.Containing)
	if err != nil {
		return nil, err
	}
	var found []*memory.Memory
	for chunk := range slices.Chunk(nums, findChunk) {
		filter.Nums = chunk
		more, err := tx.List(filter)
		if err != nil {
			return nil, err
		}
		if found = append(found, more...); len(found) >= filter.Limit {
			return found[:filter.Limit], nil
		}
	}
	return found, nil
}
