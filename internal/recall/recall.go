package recall

import (
	"cmp"
	"context"
	"strings"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
)

const (
	// usedAbove is the share of the best score from which a recalled note counts as used.
	// The tail of a result list is there by chance, and should go on fading.
	usedAbove = 0.5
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

// Recall searches the caller's project and the global scope, best first. It makes the notes that it finds fresh.
func (room *Room) Recall(ctx context.Context, caller gate.Caller, req RecallRequest) (Entries, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Entries, error) {
		if !req.AllProjects {
			if err := tx.RequireOn(); err != nil {
				return Entries{}, err
			}
		}
		if err := checkRecall(tx, &req); err != nil {
			return Entries{}, err
		}
		matches, err := NewSearcher(tx).Search(req, nil)
		if err != nil {
			return Entries{}, err
		}
		result, err := ScoredEntries(tx, matches)
		if err == nil && !req.Peek {
			recordRecall(tx, req.Query, matches)
		}
		return result, err
	})
}

func checkRecall(tx *gate.Tx, req *RecallRequest) (err error) {
	if err := memory.CheckSize("the query", req.Query, memory.MaxQuery); err != nil {
		return err
	}
	req.Query = tx.Redact(strings.TrimSpace(req.Query))
	if req.Query == "" {
		return memory.Errorf(memory.Invalid, "the query is empty; give some words or a question")
	}
	req.Limit = cmp.Or(req.Limit, tx.Settings().RecallLimit)
	if req.Limit < 1 || req.Limit > memory.MaxResults {
		return memory.Errorf(memory.Invalid, "the limit is %d; give 1 to %d", req.Limit, memory.MaxResults)
	}
	if req.Capped {
		req.Limit = min(req.Limit, tx.Settings().RecallLimit)
	}
	req.Levels, req.Statuses, err = ParseKinds(req.Levels, req.Statuses)
	return err
}

// ParseKinds spells levels and statuses as the store does, and refuses unknown ones.
func ParseKinds(levels []memory.Level, statuses []memory.Status) ([]memory.Level, []memory.Status, error) {
	levels, err := parseAll(levels, memory.ParseLevel)
	if err != nil {
		return nil, nil, err
	}
	statuses, err = parseAll(statuses, memory.ParseStatus)
	return levels, statuses, err
}

func parseAll[T ~string](names []T, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, name := range names {
		value, err := parse(string(name))
		if err != nil {
			return nil, err
		}
		values = set.Union(values, []T{value})
	}
	return values, nil
}

func recordRecall(tx *gate.Tx, query string, matches []gate.Match) {
	r := tx.NewRecord(memory.RecordRecall, query)
	var used []string
	for _, m := range matches {
		r.Shown, r.Hits = append(r.Shown, m.ID), append(r.Hits, memory.RecordedHit{ID: m.ID, Score: m.Score})
		if !m.IsTurn() && m.Score.Total >= usedAbove*matches[0].Score.Total {
			used = append(used, m.ID)
		}
	}
	tx.QueueRecord(r, used)
}

// ScoredEntries is EntriesOf for the matches of a search.
func ScoredEntries(tx *gate.Tx, matches []gate.Match) (Entries, error) {
	entries := make([]Entry, len(matches))
	for i, m := range matches {
		var err error
		entries[i], err = EntryOf(tx, m.Memory)
		if err != nil {
			return Entries{}, err
		}
		entries[i].Score, entries[i].Replaces = &m.Score, m.Replaces
	}
	return Entries{Entries: entries, Count: len(entries)}, nil
}

// Prepare loads the indexes of the caller's project, so that its next search is quick.
func (room *Room) Prepare(ctx context.Context, caller gate.Caller, _ gate.None) (gate.None, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (gate.None, error) {
		return gate.None{}, tx.LoadIndexes()
	})
}
