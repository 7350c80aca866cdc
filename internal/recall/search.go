package recall

import (
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/set"
)

const (
	// fewestHits are weighed together, whatever the limit, so that a note from home can come first.
	fewestHits = 10
	// mostOldVersions is how many hits on superseded notes are followed before a search asks for no more.
	mostOldVersions = 50
)

// Searcher runs searches in one read transaction. It embeds a query once, however often it is asked in a row.
type Searcher struct {
	tx        *gate.Tx
	query     string
	embedding meaning.Embedding
}

// NewSearcher returns a searcher of what tx may read.
func NewSearcher(tx *gate.Tx) *Searcher { return &Searcher{tx: tx} }

// Search runs a checked request. keep, unless nil, narrows it further.
func (s *Searcher) Search(req RecallRequest, keep func(search.Meta) bool) ([]gate.Match, error) {
	tx := s.tx
	scopes, err := searchScopes(tx, req)
	if err != nil {
		return nil, err
	}
	if len(req.Statuses) == 0 {
		req.Statuses = []memory.Status{memory.StatusActive, memory.StatusStale}
	}
	shelves := tx.Shelves(scopes, len(req.Levels) == 0 || slices.Contains(req.Levels, memory.LevelTurn))
	if s.query != req.Query {
		s.query, s.embedding = req.Query, tx.EmbedQuery(req.Query)
	}
	r := resolver{tx: tx, req: req, scopes: scopes, seen: map[int64]bool{}, tried: map[int64]bool{}, said: map[string]bool{}, trails: trails{}}
	query := search.Query{Text: req.Query, Vector: s.embedding.Vector, Model: s.embedding.Model, Keep: func(m search.Meta) bool {
		if m.Status == memory.StatusSuperseded && r.oldVersions > mostOldVersions+req.Limit && (req.AsOf.IsZero() || !m.SupersededAt.After(req.AsOf)) {
			return false
		}
		return (len(req.Levels) == 0 || slices.Contains(req.Levels, m.Level)) &&
			(m.Status == memory.StatusSuperseded || m.Status == memory.StatusStale && req.FinishedTodos || slices.Contains(req.Statuses, m.Status)) &&
			(req.AsOf.IsZero() || !m.StatedAt.After(req.AsOf)) && (keep == nil || keep(m))
	}}
	// Hits fall away as versions collapse and filters apply, so ask again for more until there are enough.
	for query.Limit = max(req.Limit, fewestHits); ; query.Limit *= 8 {
		hits, err := tx.Rank(shelves, query)
		if err != nil {
			return nil, err
		}
		exhausted := len(hits) < query.Limit
		hits = slices.DeleteFunc(hits, func(hit search.Hit) bool { return r.tried[hit.Num] })
		for batch := range slices.Chunk(hits, max(req.Limit, fewestHits)) {
			if err := r.add(batch); err != nil {
				return nil, err
			}
			if len(r.matches) >= req.Limit {
				return r.matches[:req.Limit], nil
			}
		}
		if exhausted {
			return r.matches, nil
		}
	}
}

func searchScopes(tx *gate.Tx, req RecallRequest) ([]memory.Scope, error) {
	if req.GlobalOnly {
		return []memory.Scope{memory.Global}, nil
	}
	if !req.AllProjects {
		return tx.Scopes(), nil
	}
	filter, err := tx.Reach()
	if err != nil {
		return nil, err
	}
	counts, err := tx.Counts(filter)
	var scopes []memory.Scope
	for _, count := range counts {
		scopes = set.Union(scopes, []memory.Scope{count.Scope})
	}
	return scopes, err
}
