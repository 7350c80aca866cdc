package engine

import (
	"cmp"
	"context"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// RecordsRequest pages through recall records.
type RecordsRequest struct {
	// Session narrows them to one session, in whichever project.
	Session     string `json:"session,omitempty"`
	AllProjects bool   `json:"all_projects,omitempty"`
	// Limit defaults to 20.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// Records are recall records, newest first.
type Records struct {
	Records []memory.Record `json:"records"`
	// Memories are, by id, the records' hits as they are now.
	Memories map[string]Entry `json:"memories"`
}

// Records returns what the caller's models were shown, and why.
func (e *Engine) Records(ctx context.Context, caller Caller, req RecordsRequest) (Records, error) {
	if err := e.flush(ctx); err != nil {
		return Records{}, err
	}
	return read(ctx, e, caller, func(g *gate) (Records, error) {
		result := Records{Memories: map[string]Entry{}}
		limit := min(cmp.Or(req.Limit, 20), memory.MaxResults)
		_, err := g.listFilter(ListRequest{Session: req.Session, Limit: limit, Offset: req.Offset})
		if err = cmp.Or(g.requirePerson("read recall records"), err); err != nil {
			return result, err
		}
		filter := store.RecordFilter{Author: g.caller.Account, Session: req.Session, Limit: limit, Offset: req.Offset}
		if req.Session == "" && !req.AllProjects {
			filter.Scopes = []memory.Scope{g.project.ID}
		}
		if result.Records, err = g.tx.Records(filter); err != nil {
			return result, err
		}
		var ids []string
		for _, record := range result.Records {
			for _, hit := range record.Hits {
				ids = append(ids, hit.ID)
			}
		}
		found, err := g.getAll(ids...)
		if err != nil {
			return result, err
		}
		for id, m := range found {
			if result.Memories[id], err = g.entry(m); err != nil {
				break
			}
		}
		return result, err
	})
}
