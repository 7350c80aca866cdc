package gate

import (
	"slices"

	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/store"
)

// Shelves returns the caller's shelves of notes in these scopes, and those of turns too if asked.
func (tx *Tx) Shelves(scopes []memory.Scope, turns bool) []store.Shelf {
	var shelves []store.Shelf
	// Always in one order, so that two searches cannot deadlock on the indexes' locks.
	for _, scope := range slices.Sorted(slices.Values(scopes)) {
		// Someone who has left a project keeps their turns there, and nothing else.
		if scope == memory.Global || tx.HasRole(scope, memory.RoleReader) {
			shelves = append(shelves, store.NewShelf(scope, tx.caller.Account, false))
		}
		if turns {
			shelves = append(shelves, store.NewShelf(scope, tx.caller.Account, true))
		}
	}
	return shelves
}

// Load returns the memories of some hits, in order, without any that the caller may not read.
// The index can be a moment ahead of the transaction, so one may be missing.
func (tx *Tx) Load(hits []search.Hit) ([]Match, error) {
	nums := make([]int64, len(hits))
	for i, hit := range hits {
		nums[i] = hit.Num
	}
	found, err := tx.store.ByNum(nums)
	matches := make([]Match, 0, len(hits))
	for _, hit := range hits {
		if m := found[hit.Num]; m != nil && tx.MayRead(m) {
			matches = append(matches, Match{Memory: m, Score: hit.Score})
		}
	}
	return matches, err
}

// Match is a memory that a search found.
type Match struct {
	*memory.Memory
	Score memory.Score
	// Replaces is the superseded version that matched in its place.
	Replaces string
}

// Rank returns the best hits for a query on some shelves. Like Similar it needs a read transaction.
func (tx *Tx) Rank(shelves []store.Shelf, q search.Query) ([]search.Hit, error) {
	q.Now, q.HalfLife = tx.now.In(tx.Zone()), tx.settings.HalfLife()
	return tx.gate.indexes.Search(tx.store, shelves, q.Model, func(sources []search.Source) []search.Hit { return search.Search(sources, q) })
}

// Similar returns the memories on some shelves that are most like m, which need not be stored.
// It goes by words, and by m's embedding too unless that is empty.
func (tx *Tx) Similar(shelves []store.Shelf, m *memory.Memory, e meaning.Embedding, limit int, keep func(search.Meta) bool) ([]Match, error) {
	terms := search.Analyse(m)
	hits, err := tx.gate.indexes.Search(tx.store, shelves, e.Model, func(sources []search.Source) []search.Hit {
		return search.Similar(sources, terms, e.Vector, limit, func(meta search.Meta) bool { return meta.Num != m.Num && keep(meta) })
	})
	if err != nil {
		return nil, err
	}
	return tx.Load(hits)
}

// Spread says how many of the caller's sessions hold each of some words, those named by own apart.
func (tx *Tx) Spread(words []search.Word, own []search.SessionKey) (spread search.Spread, err error) {
	_, err = tx.gate.indexes.Search(tx.store, tx.Shelves(tx.Scopes(), true), "", func(sources []search.Source) []search.Hit {
		spread = search.SpreadOf(sources, words, own)
		return nil
	})
	return spread, err
}

// LoadIndexes brings the indexes of the caller's scopes into memory.
func (tx *Tx) LoadIndexes() error {
	_, err := tx.gate.indexes.Search(tx.store, tx.Shelves(tx.Scopes(), true), tx.ModelID(), func([]search.Source) []search.Hit { return nil })
	return err
}

// ModelID names the embedding model, and is empty if there is none to use now.
func (tx *Tx) ModelID() string { return tx.gate.models.ReadyID(tx.ctx, tx.settings) }

// ModelStatus reports on the embedding model, as it bears on the caller's scopes.
func (tx *Tx) ModelStatus() (meaning.ModelStatus, error) {
	return tx.gate.models.Status(tx.ctx, tx.settings, tx.store, tx.Shelves(tx.Scopes(), true))
}

// EmbedQuery embeds a redacted query. The embedding is empty if there is no model to use now.
func (tx *Tx) EmbedQuery(query string) meaning.Embedding {
	return tx.gate.models.EmbedQuery(tx.ctx, tx.settings, query)
}

// EmbedMemory is EmbedQuery for a redacted memory, which need not be stored.
func (tx *Tx) EmbedMemory(m *memory.Memory) meaning.Embedding {
	return tx.gate.models.EmbedMemory(tx.ctx, tx.settings, m)
}
