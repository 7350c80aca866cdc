package engine

import (
	"cmp"
	"context"

	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// SimilarRequest asks for the notes that are most like one memory.
type SimilarRequest struct {
	ID string `json:"id"`
	// Limit defaults to 5.
	Limit int `json:"limit,omitempty"`
}

// Similar returns the active notes that are most like a memory. Each score's total is a similarity from 0 to 1.
func (e *Engine) Similar(ctx context.Context, caller Caller, req SimilarRequest) (Entries, error) {
	return read(ctx, e, caller, func(g *gate) (Entries, error) {
		m, err := g.get(req.ID)
		if err = cmp.Or(g.requireAgentOn(), err); err != nil {
			return Entries{}, err
		}
		limit := min(max(cmp.Or(req.Limit, 5), 1), memory.MaxResults)
		matches, err := g.activeAlike(union(g.scopes(), []memory.Scope{m.Scope}), m, g.embeddingOf(m), limit)
		if err != nil {
			return Entries{}, err
		}
		return g.scoredEntries(matches)
	})
}

// activeAlike loads the active notes of some scopes that are most like m, by e too unless that is empty.
func (g *gate) activeAlike(scopes []memory.Scope, m *memory.Memory, e embedding, limit int) ([]match, error) {
	hits, err := g.alike(g.shelves(scopes, false), m, e, limit, func(other search.Meta) bool {
		return other.Status == memory.StatusActive
	})
	if err != nil {
		return nil, err
	}
	return g.load(hits)
}
