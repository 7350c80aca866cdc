package recall

import (
	"cmp"
	"context"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// MaxFindWords bounds the passes over each memory's text.
const MaxFindWords = 16

// FindRequest narrows a listing to the memories that hold some text. Its Limit defaults to 50.
type FindRequest struct {
	// Text is words that must all occur, whole or as a part of longer ones. A to Z match in either case.
	Text string `json:"text"`
	ListRequest
}

// Find returns the memories that hold some text, newest first. Unlike Recall it finds a word that
// is only half typed, and it reads every memory that the listing selects to do so.
func (room *Room) Find(ctx context.Context, caller gate.Caller, req FindRequest) (Entries, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Entries, error) {
		filter, err := ListFilter(tx, req.ListRequest)
		if err = cmp.Or(err, memory.CheckSize("the text", req.Text, memory.MaxField)); err != nil {
			return Entries{}, err
		}
		filter.Containing = strings.Fields(tx.Redact(req.Text))
		if n := len(filter.Containing); n == 0 || n > MaxFindWords {
			return Entries{}, memory.Errorf(memory.Invalid, "the text has %d words; give 1 to %d", n, MaxFindWords)
		}
		filter.Limit = cmp.Or(filter.Limit, 50)
		found, err := tx.List(filter)
		if err != nil {
			return Entries{}, err
		}
		return EntriesOf(tx, found)
	})
}
