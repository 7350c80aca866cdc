package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"bowhead/internal/gate"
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
	// Ratings are the caller's, by the ids of the record and then of the memory.
	Ratings map[string]map[string]memory.Worth `json:"ratings"`
	// Switches are those of the session that was asked for, oldest first.
	Switches []memory.Switch `json:"switches,omitempty"`
}

// Records returns what the caller's models were shown, and why.
func (room *Room) Records(ctx context.Context, caller gate.Caller, req RecordsRequest) (Records, error) {
	if err := room.gate.Flush(ctx); err != nil {
		return Records{}, err
	}
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Records, error) {
		result := Records{Memories: map[string]Entry{}, Ratings: map[string]map[string]memory.Worth{}}
		limit := min(cmp.Or(req.Limit, 20), memory.MaxResults)
		if err := tx.RequirePerson("read recall records"); err != nil {
			return result, err
		}
		_, err := ListFilter(tx, ListRequest{Session: req.Session, Limit: limit, Offset: req.Offset})
		if err != nil {
			return result, err
		}
		filter := store.RecordFilter{Author: tx.Caller().Account, Session: req.Session, Limit: limit, Offset: req.Offset}
		if req.Session == "" && !req.AllProjects {
			filter.Scopes = []memory.Scope{tx.Project().ID}
		}
		result.Records, err = tx.Records(filter)
		if err != nil {
			return result, err
		}
		var ids []string
		for _, record := range result.Records {
			for _, hit := range record.Hits {
				ids = append(ids, hit.ID)
			}
		}
		found, err := tx.GetAll(ids...)
		if err != nil {
			return result, err
		}
		ratings, err := tx.Ratings(tx.Caller().Account, slices.Collect(maps.Keys(found))...)
		if err != nil {
			return result, err
		}
		result.Switches, err = tx.Switches(tx.Caller().Account, req.Session)
		if err != nil {
			return result, err
		}
		for _, rating := range ratings {
			if result.Ratings[rating.Record] == nil {
				result.Ratings[rating.Record] = map[string]memory.Worth{}
			}
			result.Ratings[rating.Record][rating.Memory] = rating.Value
		}
		for id, m := range found {
			result.Memories[id], err = EntryOf(tx, m)
			if err != nil {
				break
			}
		}
		return result, err
	})
}
