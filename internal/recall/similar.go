package recall

import (
	"cmp"
	"context"

	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/set"
)

// SimilarRequest asks for the notes that are most like one memory.
type SimilarRequest struct {
	ID string `json:"id"`
	// Limit defaults to 5.
	Limit int `json:"limit,omitempty"`
}

// Similar returns the active notes that are most like a memory. Each score's total is a similarity from 0 to 1.
func (room *Room) Similar(ctx context.Context, caller gate.Caller, req SimilarRequest) (Entries, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Entries, error) {
		if err := tx.RequireAgentOn(); err != nil {
			return Entries{}, err
		}
		m, err := tx.Get(req.ID)
		if err != nil {
			return Entries{}, err
		}
		limit := min(max(cmp.Or(req.Limit, 5), 1), memory.MaxResults)
		matches, err := SimilarNotes(tx, set.Union(tx.Scopes(), []memory.Scope{m.Scope}), m, tx.EmbedMemory(m), limit)
		if err != nil {
			return Entries{}, err
		}
		return ScoredEntries(tx, matches)
	})
}

// SimilarNotes loads the active notes of some scopes that are most like m, by e too unless that is empty.
func SimilarNotes(tx *gate.Tx, scopes []memory.Scope, m *memory.Memory, e meaning.Embedding, limit int) ([]gate.Match, error) {
	return tx.Similar(tx.Shelves(scopes, false), m, e, limit, func(other search.Meta) bool {
		return other.Status == memory.StatusActive
	})
}
