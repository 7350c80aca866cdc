package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/search"
)

const (
	// usedAbove is the share of the best score from which a recalled note counts as used.
	// The tail of a result list is there by chance, and should go on fading.
	usedAbove = 0.5
	// recordedQuery bounds the query that a recall record keeps.
	recordedQuery = 2 << 10
)

// RecallRequest is a search. Only Query is needed.
type RecallRequest struct {
	Query string `json:"query"`
	// Limit defaults to the recallLimit setting.
	Limit int `json:"limit,omitempty"`
	// Capped holds Limit to that setting too.
	Capped bool `json:"capped,omitempty"`
	// AsOf answers with what was known at that time.
	AsOf time.Time `json:"as_of,omitzero"`
	// Peek leaves freshness and the recall records alone.
	Peek bool `json:"peek,omitempty"`

	// Levels defaults to all, turns included.
	Levels []memory.Level `json:"levels,omitempty"`
	// Statuses defaults to active and stale.
	Statuses []memory.Status `json:"statuses,omitempty"`
	// FinishedTodos adds stale notes whose subcategory is todo.
	FinishedTodos bool `json:"finished_todos,omitempty"`
	// Labels keeps notes that have one of them, or no label at all.
	Labels []string `json:"labels,omitempty"`
	Tag    string   `json:"tag,omitempty"`
	// Days keeps memories created in so many past days.
	Days        int  `json:"days,omitempty"`
	GlobalOnly  bool `json:"global_only,omitempty"`
	AllProjects bool `json:"all_projects,omitempty"`
}

// match is a memory that a search found.
type match struct {
	*memory.Memory
	score memory.Score
	// replaces is the superseded version that matched in its place.
	replaces string
}

// Recall searches the caller's project and the global scope, best first. It makes the notes that it finds fresh.
func (e *Engine) Recall(ctx context.Context, caller Caller, req RecallRequest) (Entries, error) {
	return read(ctx, e, caller, func(g *gate) (Entries, error) {
		if !req.AllProjects {
			if err := g.requireOn(); err != nil {
				return Entries{}, err
			}
		}
		if err := g.checkRecall(&req); err != nil {
			return Entries{}, err
		}
		matches, err := g.find(req, nil)
		if err != nil {
			return Entries{}, err
		}
		result, err := g.scoredEntries(matches)
		if err == nil && !req.Peek {
			g.recordRecall(req.Query, matches)
		}
		return result, err
	})
}

func (g *gate) checkRecall(req *RecallRequest) (err error) {
	if err := checkSize("the query", req.Query, memory.MaxQuery); err != nil {
		return err
	}
	if req.Query = g.redact(strings.TrimSpace(req.Query), nil); req.Query == "" {
		return memory.Errorf(memory.Invalid, "the query is empty; give some words or a question")
	}
	if req.Limit = cmp.Or(req.Limit, g.settings.RecallLimit); req.Limit < 1 || req.Limit > memory.MaxResults {
		return memory.Errorf(memory.Invalid, "the limit is %d; give 1 to %d", req.Limit, memory.MaxResults)
	}
	if req.Capped {
		req.Limit = min(req.Limit, g.settings.RecallLimit)
	}
	req.Levels, req.Statuses, err = parseKinds(req.Levels, req.Statuses)
	return err
}

func parseKinds(levels []memory.Level, statuses []memory.Status) ([]memory.Level, []memory.Status, error) {
	levels, errLevels := parseAll(levels, memory.ParseLevel)
	statuses, errStatuses := parseAll(statuses, memory.ParseStatus)
	return levels, statuses, cmp.Or(errLevels, errStatuses)
}

func parseAll[T ~string](names []T, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, name := range names {
		value, err := parse(string(name))
		if err != nil {
			return nil, err
		}
		values = union(values, []T{value})
	}
	return values, nil
}

func (g *gate) recordRecall(query string, matches []match) {
	r := g.newRecord(memory.RecordRecall, query)
	var used []string
	for _, m := range matches {
		r.Shown, r.Hits = append(r.Shown, m.ID), append(r.Hits, memory.RecordedHit{ID: m.ID, Score: m.score})
		if !m.IsTurn() && m.score.Total >= usedAbove*matches[0].score.Total {
			used = append(used, m.ID)
		}
	}
	g.record(r, used)
}

func (g *gate) newRecord(kind memory.RecordKind, query string) memory.Record {
	return memory.Record{
		ID: memory.NewID(g.now), Kind: kind, At: g.now, Author: g.caller.Account, Session: g.caller.Session,
		Scope: g.project.ID, Query: cut(query, recordedQuery), Shown: []string{}, Hits: []memory.RecordedHit{},
	}
}

func (g *gate) scoredEntries(matches []match) (Entries, error) {
	entries := make([]Entry, len(matches))
	for i, m := range matches {
		var err error
		if entries[i], err = g.entry(m.Memory); err != nil {
			return Entries{}, err
		}
		entries[i].Score, entries[i].Replaces = &m.score, m.replaces
	}
	return Entries{Entries: entries, Count: len(entries)}, nil
}

// find runs a checked request. keep, unless nil, narrows it further.
func (g *gate) find(req RecallRequest, keep func(search.Meta) bool) ([]match, error) {
	scopes, err := g.searchScopes(req)
	if err != nil {
		return nil, err
	}
	if len(req.Statuses) == 0 {
		req.Statuses = []memory.Status{memory.StatusActive, memory.StatusStale}
	}
	shelves := g.shelves(scopes, len(req.Levels) == 0 || slices.Contains(req.Levels, memory.LevelTurn))
	meaning := g.queryEmbedding(req.Query)
	query := search.Query{Text: req.Query, Vector: meaning.vector, Model: meaning.model, Keep: func(m search.Meta) bool {
		return (len(req.Levels) == 0 || slices.Contains(req.Levels, m.Level)) &&
			(m.Status == memory.StatusSuperseded || m.Status == memory.StatusStale && req.FinishedTodos || slices.Contains(req.Statuses, m.Status)) &&
			(req.AsOf.IsZero() || !m.StatedAt.After(req.AsOf)) && (keep == nil || keep(m))
	}}
	// Hits fall away as versions collapse and filters apply, so ask again for more until there are enough.
	r := resolver{g: g, req: req, scopes: scopes, seen: map[int64]bool{}, tried: map[int64]bool{}}
	for query.Limit = req.Limit; ; query.Limit *= 8 {
		hits, err := g.search(shelves, query)
		if err != nil {
			return nil, err
		}
		exhausted := len(hits) < query.Limit
		hits = slices.DeleteFunc(hits, func(hit search.Hit) bool { return r.tried[hit.Num] })
		for batch := range slices.Chunk(hits, max(req.Limit, 10)) {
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

func (g *gate) searchScopes(req RecallRequest) ([]memory.Scope, error) {
	if req.GlobalOnly {
		return []memory.Scope{memory.Global}, nil
	}
	if !req.AllProjects {
		return g.scopes(), nil
	}
	filter, err := g.reach()
	if err != nil {
		return nil, err
	}
	counts, err := g.tx.Counts(filter)
	var scopes []memory.Scope
	for _, count := range counts {
		scopes = union(scopes, []memory.Scope{count.Scope})
	}
	return scopes, err
}
