package recall

import (
	"context"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// ListRequest selects memories. With no field set it selects the active notes of the caller's scopes.
type ListRequest struct {
	Levels      []memory.Level  `json:"levels,omitempty"`
	Statuses    []memory.Status `json:"statuses,omitempty"`
	Tag         string          `json:"tag,omitempty"`
	Label       string          `json:"label,omitempty"`
	Session     string          `json:"session,omitempty"`
	Pinned      bool            `json:"pinned,omitempty"`
	AllProjects bool            `json:"all_projects,omitempty"`
	// Limit is unbounded when 0.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// Page is a part of a listing.
type Page struct {
	Entries
	// Total counts the whole listing.
	Total int `json:"total"`
}

// List returns memories, newest first.
func (room *Room) List(ctx context.Context, caller gate.Caller, req ListRequest) (Page, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Page, error) {
		filter, err := ListFilter(tx, req)
		if err != nil {
			return Page{}, err
		}
		memories, err := tx.List(filter)
		if err != nil {
			return Page{}, err
		}
		entries, err := EntriesOf(tx, memories)
		if err != nil {
			return Page{}, err
		}
		count := tx.Count
		if req.Tag != "" || req.Label != "" || req.Session != "" || req.Pinned {
			count = tx.Total
		}
		total, err := count(filter)
		return Page{entries, total}, err
	})
}

// ListFilter checks a listing, and returns the filter that selects it for the caller.
func ListFilter(tx *gate.Tx, req ListRequest) (filter store.Filter, err error) {
	if err := tx.RequireAgentOn(); err != nil {
		return filter, err
	}
	if err := memory.CheckID("the session id", req.Session); err != nil {
		return filter, err
	}
	if req.Limit < 0 || req.Offset < 0 {
		return filter, memory.Errorf(memory.Invalid, "the limit or the offset is negative; give 0 or more")
	}
	filter = tx.Here()
	if req.AllProjects {
		if filter, err = tx.Reach(); err != nil {
			return filter, err
		}
	}
	filter.Levels, filter.Statuses, err = ParseKinds(req.Levels, req.Statuses)
	if err != nil {
		return filter, err
	}
	if len(filter.Levels) == 0 {
		filter.Levels = memory.NoteLevels()
	}
	if len(filter.Statuses) == 0 {
		filter.Statuses = []memory.Status{memory.StatusActive}
	}
	filter.Tag, filter.Label, filter.Session, filter.Pinned = tx.Redact(req.Tag), tx.Redact(req.Label), req.Session, req.Pinned
	filter.Limit, filter.Offset = req.Limit, req.Offset
	return filter, nil
}

// surroundingTurns is how many turns are shown on each side of one.
const surroundingTurns = 2

// Detail is a memory with where it came from.
type Detail struct {
	Entry
	// Surroundings are, in order, a turn with its neighbours, or those of the turn that a note came from.
	Surroundings []Entry `json:"surroundings,omitempty"`
}

// Show returns one memory in any status.
func (room *Room) Show(ctx context.Context, caller gate.Caller, req gate.IDRequest) (Detail, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (detail Detail, err error) {
		if err := tx.RequireAgentOn(); err != nil {
			return detail, err
		}
		m, err := tx.Get(req.ID)
		if err != nil {
			return detail, err
		}
		detail.Entry, err = EntryOf(tx, m)
		if err != nil {
			return detail, err
		}
		if !m.IsTurn() {
			cited, err := tx.GetAll(m.Turn)
			if m = cited[m.Turn]; m == nil || err != nil {
				return detail, err
			}
		}
		turns, err := surroundings(tx, m)
		if err != nil {
			return detail, err
		}
		entries, err := EntriesOf(tx, turns)
		detail.Surroundings = entries.Entries
		return detail, err
	})
}

func surroundings(tx *gate.Tx, turn *memory.Memory) ([]*memory.Memory, error) {
	if turn.Session == "" {
		return []*memory.Memory{turn}, nil
	}
	before := store.Filter{
		Account: tx.Caller().Account, Scopes: []memory.Scope{turn.Scope}, Session: turn.Session, Limit: surroundingTurns,
		Levels: []memory.Level{memory.LevelTurn}, Statuses: []memory.Status{memory.StatusActive},
	}
	after := before
	before.BelowPosition, before.Order = max(turn.Position, 1), store.LatestTurnFirst
	after.FromPosition, after.Order = turn.Position+1, store.InConversation
	earlier, err := tx.List(before)
	if err != nil {
		return nil, err
	}
	later, err := tx.List(after)
	if err != nil {
		return nil, err
	}
	earlier = slices.DeleteFunc(earlier, func(m *memory.Memory) bool { return m.ID == turn.ID })
	slices.Reverse(earlier)
	return slices.Concat(earlier, []*memory.Memory{turn}, later), nil
}
