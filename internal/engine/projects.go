package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bowhead/internal/backup"
	"bowhead/internal/memory"
	"bowhead/internal/store"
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
func (e *Engine) Projects(ctx context.Context, caller Caller, _ None) (Projects, error) {
	return read(ctx, e, caller, func(g *gate) (Projects, error) {
		result := Projects{Projects: []ProjectSummary{}}
		if err := g.requirePerson("list projects"); err != nil {
			return result, err
		}
		filter, err := g.reach()
		if err != nil {
			return result, err
		}
		filter.Statuses = []memory.Status{memory.StatusActive}
		counts, err := g.tx.Counts(filter)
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
		projects, err := g.tx.Projects(g.caller.Account)
		for _, p := range projects {
			result.Projects = append(result.Projects, ProjectSummary{p, notes[p.ID], turns[p.ID], p.ID == g.project.ID, g.roles[p.ID]})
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
func (e *Engine) RenameProject(ctx context.Context, caller Caller, req RenameRequest) (memory.Project, error) {
	return write(ctx, e, caller, func(g *gate) (memory.Project, error) {
		p, err := g.namedProject(req.Project)
		if err = cmp.Or(g.requirePerson("rename a project"), err, checkID("the new name", req.Name)); err != nil {
			return p, err
		}
		if err := g.requireRole(p.ID, memory.RoleAdmin, "rename it"); err != nil {
			return p, err
		}
		if p.Name = g.redact(strings.TrimSpace(req.Name), nil); p.Name == "" || memory.NamesGlobal(p.Name) {
			return p, memory.Errorf(memory.Invalid, "a project cannot be called %q; choose another name", p.Name)
		}
		return p, g.tx.SaveProject(p, g.act(store.ActionUpdateProject))
	})
}

// MergeRequest makes two projects one.
type MergeRequest struct {
	From string `json:"from"`
	Into string `json:"into"`
}

// Moved says how many memories changed scope.
type Moved struct {
	Moved int `json:"moved"`
}

// MergeProjects moves all that From holds to Into, which is then recognised in From's folders too.
func (e *Engine) MergeProjects(ctx context.Context, caller Caller, req MergeRequest) (Moved, error) {
	return write(ctx, e, caller, func(g *gate) (Moved, error) {
		from, errFrom := g.namedProject(req.From)
		into, errInto := g.namedProject(req.Into)
		if err := cmp.Or(g.requirePerson("merge projects"), errFrom, errInto); err != nil {
			return Moved{}, err
		}
		if from.ID == into.ID {
			return Moved{}, memory.Errorf(memory.Invalid, "those are one project already; name two different ones")
		}
		if err := cmp.Or(g.mayMerge(from.ID, into.ID), g.backUpFirst(backup.Bulk)); err != nil {
			return Moved{}, err
		}
		// The members' turns move too, unread.
		mover := *g
		mover.unchecked = true
		moved, err := mover.fold(from.ID, into.ID)
		return Moved{moved}, err
	})
}

// mayMerge refuses a merge that would take notes away from someone who can read them.
func (g *gate) mayMerge(from, into memory.Scope) error {
	err := cmp.Or(g.requireRole(from, memory.RoleAdmin, "merge it into another"), g.requireRole(into, memory.RoleWriter, "add to it"))
	leaving, errFrom := g.tx.Members(from)
	staying, errInto := g.tx.Members(into)
	if err = cmp.Or(err, errFrom, errInto); err != nil {
		return err
	}
	for _, member := range leaving {
		if !slices.ContainsFunc(staying, func(m memory.Member) bool { return m.Account == member.Account }) {
			return memory.Errorf(memory.Invalid, "%s is a member of %s but not of %s; add them there, or remove them, first", member.Account, from, into)
		}
	}
	return nil
}

func (g *gate) fold(from, into memory.Scope) (int, error) {
	var moved int
	var last int64
	for {
		batch, err := g.tx.List(store.Filter{AllAccounts: true, Scopes: []memory.Scope{from}, AfterNum: last, Order: store.AsStored, Limit: batchSize})
		if err != nil {
			return moved, err
		}
		if len(batch) == 0 {
			return moved, g.tx.FoldProject(from, into, g.act(store.ActionMergeProject))
		}
		for _, m := range batch {
			m.Scope, last = into, m.Num
			if err := g.save(store.ActionMove, m, nil); err != nil {
				return moved, err
			}
		}
		moved += len(batch)
	}
}

// MoveRequest moves notes to another scope.
type MoveRequest struct {
	IDs []string `json:"ids"`
	// To is a project's id or name, or "global". Empty is the caller's project.
	To string `json:"to,omitempty"`
}

// Move moves notes, each with all of its versions.
func (e *Engine) Move(ctx context.Context, caller Caller, req MoveRequest) (Moved, error) {
	return write(ctx, e, caller, func(g *gate) (result Moved, err error) {
		if err := cmp.Or(g.requirePerson("move notes"), g.backUpIfBulk(len(req.IDs))); err != nil {
			return result, err
		}
		scope := memory.Global
		if req.To == "" {
			scope, err = g.ownScope()
		} else if !memory.NamesGlobal(req.To) {
			var p memory.Project
			p, err = g.namedProject(req.To)
			scope = p.ID
		}
		if err != nil {
			return result, err
		}
		for _, id := range req.IDs {
			m, err := g.getNote(id)
			if err != nil {
				return result, err
			}
			if m.Scope != scope {
				result.Moved++
				if err := g.move(m, scope); err != nil {
					return result, err
				}
			}
		}
		return result, nil
	})
}

// move stores m and its other versions in another scope.
func (g *gate) move(m *memory.Memory, scope memory.Scope) error {
	versions, err := g.versions(m)
	if err != nil {
		return err
	}
	for _, version := range versions {
		if err := cmp.Or(g.mayMove(version, scope), g.unlink(version)); err != nil {
			return err
		}
		// A cited path means nothing in another project.
		version.Scope, version.Files = scope, nil
		if err := g.save(store.ActionMove, version, nil); err != nil {
			return err
		}
	}
	return nil
}
