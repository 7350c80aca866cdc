package team

import (
	"context"
	"slices"
	"strings"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
)

// ProjectSummary is a project with what it holds.
type ProjectSummary struct {
	memory.Project
	// Notes counts the active ones.
	Notes int `json:"notes"`
	Turns int `json:"turns"`
	// Current marks the caller's project.
	Current bool `json:"current"`
	// Role is the caller's, on a team server.
	Role memory.Role `json:"role,omitempty"`
}

// Projects lists projects.
type Projects struct {
	Projects []ProjectSummary `json:"projects"`
}

// Projects lists the caller's projects by name.
func (room *Room) Projects(ctx context.Context, caller gate.Caller, _ gate.None) (Projects, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Projects, error) {
		result := Projects{Projects: []ProjectSummary{}}
		if err := tx.RequirePerson("list projects"); err != nil {
			return result, err
		}
		filter, err := tx.Reach()
		if err != nil {
			return result, err
		}
		filter.Statuses = []memory.Status{memory.StatusActive}
		counts, err := tx.Counts(filter)
		if err != nil {
			return result, err
		}
		notes, turns := map[memory.Scope]int{}, map[memory.Scope]int{}
		for _, count := range counts {
			if count.Level == memory.LevelTurn {
				turns[count.Scope] += count.Total
			} else {
				notes[count.Scope] += count.Total
			}
		}
		projects, err := tx.Projects(tx.Caller().Account)
		for _, p := range projects {
			result.Projects = append(result.Projects, ProjectSummary{p, notes[p.ID], turns[p.ID], p.ID == tx.Project().ID, tx.Role(p.ID)})
		}
		return result, err
	})
}

// RenameRequest gives a project another name.
type RenameRequest struct {
	Project string `json:"project"`
	Name    string `json:"name"`
}

// RenameProject changes what a project is called. How it is recognised stays the same.
func (room *Room) RenameProject(ctx context.Context, caller gate.Caller, req RenameRequest) (memory.Project, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (memory.Project, error) {
		if err := tx.RequirePerson("rename a project"); err != nil {
			return memory.Project{}, err
		}
		p, err := tx.NamedProject(req.Project)
		if err != nil {
			return p, err
		}
		if err := memory.CheckID("the new name", req.Name); err != nil {
			return p, err
		}
		if err := tx.RequireRole(p.ID, memory.RoleAdmin, "rename it"); err != nil {
			return p, err
		}
		p.Name = tx.Redact(strings.TrimSpace(req.Name))
		if p.Name == "" || memory.NamesGlobal(p.Name) {
			return p, memory.Errorf(memory.Invalid, "a project cannot be called %q; choose another name", p.Name)
		}
		return p, tx.SaveProject(p)
	})
}

// MergeRequest makes two projects one.
type MergeRequest struct {
	From string `json:"from"`
	Into string `json:"into"`
}

// MergeProjects moves all that From holds to Into, which is then recognised in From's folders too.
func (room *Room) MergeProjects(ctx context.Context, caller gate.Caller, req MergeRequest) (notebook.Moved, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (notebook.Moved, error) {
		if err := tx.RequirePerson("merge projects"); err != nil {
			return notebook.Moved{}, err
		}
		from, err := tx.NamedProject(req.From)
		if err != nil {
			return notebook.Moved{}, err
		}
		into, err := tx.NamedProject(req.Into)
		if err != nil {
			return notebook.Moved{}, err
		}
		if from.ID == into.ID {
			return notebook.Moved{}, memory.Errorf(memory.Invalid, "those are one project already; name two different ones")
		}
		if err := mayMerge(tx, from, into); err != nil {
			return notebook.Moved{}, err
		}
		if err := tx.BackUpFirst(backup.Bulk); err != nil {
			return notebook.Moved{}, err
		}
		// The members' turns move too, unread.
		moved, err := tx.Unchecked().Merge(from.ID, into.ID)
		return notebook.Moved{Moved: moved}, err
	})
}

// mayMerge refuses a merge that would take notes away from someone who can read them.
func mayMerge(tx *gate.Tx, from, into memory.Project) error {
	if err := tx.RequireRole(from.ID, memory.RoleAdmin, "merge it into another"); err != nil {
		return err
	}
	if err := tx.RequireRole(into.ID, memory.RoleWriter, "add to it"); err != nil {
		return err
	}
	leaving, err := tx.Members(from.ID)
	if err != nil {
		return err
	}
	staying, err := tx.Members(into.ID)
	if err != nil {
		return err
	}
	for _, member := range leaving {
		if !slices.ContainsFunc(staying, func(m memory.Member) bool { return m.Account == member.Account }) {
			return memory.Errorf(memory.Invalid, "%s is a member of %s but not of %s; add them there, or remove them, first", member.Account, from.Name, into.Name)
		}
	}
	return nil
}
