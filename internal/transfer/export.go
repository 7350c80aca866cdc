package transfer

import (
	"context"
	"slices"

	"bowhead/internal/capture"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// ExportPage is how many memories one page of an export holds.
const ExportPage = 250

// ExportRequest asks for one page. With no field set it is the first page of all that the caller may read.
type ExportRequest struct {
	// Here narrows the export to the caller's project.
	Here     bool            `json:"here,omitempty"`
	Levels   []memory.Level  `json:"levels,omitempty"`
	Statuses []memory.Status `json:"statuses,omitempty"`
	// After is the Next of the page before.
	After int64 `json:"after,omitempty"`
}

// Exported is a page of memories, in the order in which they were stored.
type Exported struct {
	Memories []memory.Portable `json:"memories"`
	// Next is 0 on the last page.
	Next int64 `json:"next,omitempty"`
}

// Export returns memories as Import takes them: notes and turns, in every status and version.
func (room *Room) Export(ctx context.Context, caller gate.Caller, req ExportRequest) (Exported, error) {
	if err := room.gate.Flush(ctx); err != nil {
		return Exported{}, err
	}
	if req.After == 0 {
		// A store that takes no writes must still export.
		_ = capture.New(room.gate).FoldSpool(ctx)
	}
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Exported, error) {
		page := Exported{Memories: []memory.Portable{}}
		filter, err := exportFilter(tx, req)
		if err != nil {
			return page, err
		}
		memories, err := tx.List(filter)
		if err != nil {
			return page, err
		}
		projects, err := projectsOf(tx, memories)
		if err != nil {
			return page, err
		}
		for _, m := range memories {
			unsign(tx, m)
			page.Memories = append(page.Memories, memory.Portable{Memory: *m, Project: projects[m.Scope]})
		}
		if len(memories) == ExportPage {
			page.Next = memories[ExportPage-1].Num
		}
		return page, nil
	})
}

// EachExported walks an export page by page. page is Export, in this process or on a server.
func EachExported(req ExportRequest, page func(ExportRequest) (Exported, error), visit func(memory.Portable) error) error {
	for {
		got, err := page(req)
		if err != nil {
			return err
		}
		for _, p := range got.Memories {
			if err := visit(p); err != nil {
				return err
			}
		}
		req.After = got.Next
		if got.Next == 0 {
			return nil
		}
	}
}

func exportFilter(tx *gate.Tx, req ExportRequest) (filter store.Filter, err error) {
	if err := tx.RequirePerson("export memories"); err != nil {
		return filter, err
	}
	if filter, err = tx.Reach(); err != nil {
		return filter, err
	}
	if req.Here {
		filter.Scopes = []memory.Scope{tx.Project().ID}
		if memory.NamesGlobal(tx.Caller().Project) {
			filter.Scopes[0] = memory.Global
		}
	}
	filter.Levels, filter.Statuses, err = recall.ParseKinds(req.Levels, req.Statuses)
	filter.Order, filter.AfterNum, filter.Limit = store.AsStored, req.After, ExportPage
	return filter, err
}

// projectsOf returns the projects that memories are in, by scope.
func projectsOf(tx *gate.Tx, memories []*memory.Memory) (map[memory.Scope]*memory.Project, error) {
	projects := map[memory.Scope]*memory.Project{}
	scopes := []memory.Scope{memory.Global}
	for _, m := range memories {
		if !slices.Contains(scopes, m.Scope) {
			// An account keeps its turns in a project that it has left, and may know no more than the id.
			scopes, projects[m.Scope] = append(scopes, m.Scope), &memory.Project{ID: m.Scope, Marks: []memory.Mark{}}
		}
	}
	known, err := tx.Projects(tx.Caller().Account, scopes...)
	for _, p := range known {
		projects[p.ID] = &p
	}
	return projects, err
}

// unsign writes the caller's own account as a local store would, so that its notes are still its own after an import.
func unsign(tx *gate.Tx, m *memory.Memory) {
	if m.Author == tx.Caller().Account {
		m.Author = ""
	}
	for _, accounts := range [][]string{m.Editors, m.Backers} {
		if i := slices.Index(accounts, tx.Caller().Account); i >= 0 {
			accounts[i] = ""
		}
	}
}
