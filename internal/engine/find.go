package engine

import (
	"cmp"
	"context"
	"strings"

	"bowhead/internal/memory"
)

// maxFindWords bounds the passes over each memory's text.
const maxFindWords = 16

// FindRequest narrows a listing to the memories that hold some text. Its Limit defaults to 50.
type FindRequest struct {
	// Text is words that must all occur, whole or as a part of longer ones. A to Z match in either case.
	Text string `json:"text"`
	ListRequest
}

// Find returns the memories that hold some text, newest first. Unlike Recall it finds a word that
// is only half typed, and it reads every memory that the listing selects to do so.
func (e *Engine) Find(ctx context.Context, caller Caller, req FindRequest) (Entries, error) {
	return read(ctx, e, caller, func(g *gate) (Entries, error) {
		filter, err := g.listFilter(req.ListRequest)
		if err = cmp.Or(err, checkSize("the text", req.Text, memory.MaxField)); err != nil {
			return Entries{}, err
		}
		filter.Containing = strings.Fields(g.redact(req.Text, nil))
		if n := len(filter.Containing); n == 0 || n > maxFindWords {
			return Entries{}, memory.Errorf(memory.Invalid, "the text has %d words; give 1 to %d", n, maxFindWords)
		}
		filter.Limit = cmp.Or(filter.Limit, 50)
		found, err := g.tx.List(filter)
		if err != nil {
			return Entries{}, err
		}
		return g.entries(found)
	})
}
