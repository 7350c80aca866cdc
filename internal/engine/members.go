package engine

import (
	"cmp"
	"context"
	"slices"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// A project is shared by an admin's offer and the other user's Join. Without the second step, anyone
// could claim a Git remote, add a colleague, and so collect that colleague's notes and steer their agent.

// MembersRequest names a project.
type MembersRequest struct {
	// Project is an id or a name. Empty is the caller's project.
	Project string `json:"project,omitempty"`
}

// Members is a project with the users who share it.
type Members struct {
	Project memory.Project  `json:"project"`
	Members []memory.Member `json:"members"`
}

// Members lists a project's members by name.
func (e *Engine) Members(ctx context.Context, caller Caller, req MembersRequest) (Members, error) {
	return read(ctx, e, caller, func(g *gate) (result Members, err error) {
		result.Project, err = g.chosenProject(req.Project)
		if err = cmp.Or(g.requirePerson("list members"), err); err == nil {
			result.Members, err = g.tx.Members(result.Project.ID)
		}
		return result, err
	})
}

func (g *gate) chosenProject(name string) (memory.Project, error) {
	if name != "" {
		return g.namedProject(name)
	}
	if g.project.ID == "" {
		return g.project, memory.Errorf(memory.NotFound, "this folder is in no known project; name one from `bowhead project list` with --project")
	}
	return g.project, nil
}

// SetMemberRequest gives a user a role in a project.
type SetMemberRequest struct {
	// Project is an id or a name. Empty is the caller's project, which is created if it is new.
	Project string `json:"project,omitempty"`
	Account string `json:"user"`
	// Role is reader, writer or admin. With none, the user leaves the project.
	Role string `json:"role,omitempty"`
}

// SetMember adds, changes or removes a member. It takes an admin, except that anyone may leave.
func (e *Engine) SetMember(ctx context.Context, caller Caller, req SetMemberRequest) (Members, error) {
	return write(ctx, e, caller, func(g *gate) (result Members, err error) {
		var role memory.Role
		if req.Role != "" {
			if role, err = memory.ParseRole(req.Role); err == nil && req.Project == "" {
				_, err = g.ownScope()
			}
		}
		if err = cmp.Or(g.requirePerson("change members"), err); err != nil {
			return result, err
		}
		if result.Project, err = g.chosenProject(req.Project); err != nil {
			return result, err
		}
		project := result.Project.ID
		account, err := g.account(req.Account)
		if leaving := role == "" && account.Name == g.caller.Account; !leaving {
			err = cmp.Or(g.requireRole(project, memory.RoleAdmin, "change its members"), err)
		}
		before, errBefore := g.tx.Members(project)
		if err = cmp.Or(err, errBefore); err != nil {
			return result, err
		}
		if role == "" && !slices.ContainsFunc(before, func(m memory.Member) bool { return m.Account == account.Name }) {
			return result, memory.Errorf(memory.NotFound, "%s is not a member; see `bowhead member list`", account.Name)
		}
		if err := g.tx.SetMember(project, memory.Member{Account: account.Name, Role: role}, g.act(store.ActionSetMember)); err != nil {
			return result, err
		}
		isAdmin := func(m memory.Member) bool { return m.Role == memory.RoleAdmin }
		result.Members, err = g.tx.Members(project)
		if err == nil && slices.ContainsFunc(before, isAdmin) && !slices.ContainsFunc(result.Members, isAdmin) {
			err = memory.Errorf(memory.Invalid, "%s is the project's only admin; make another member admin first", account.Name)
		}
		return result, err
	})
}

// Joined is the project that a folder now belongs to.
type Joined struct {
	Project memory.Project `json:"project"`
	Role    memory.Role    `json:"role,omitempty"`
	// Earlier is the folder's project until now, if it had one. Its notes stay there.
	Earlier *memory.Project `json:"earlier,omitempty"`
}

// Join makes the caller's folder part of a project of which it is a member.
// With no name, that is the one which teammates know by the same Git remote or project name.
func (e *Engine) Join(ctx context.Context, caller Caller, req MembersRequest) (Joined, error) {
	return write(ctx, e, caller, func(g *gate) (result Joined, err error) {
		if err := g.requirePerson("join a project"); err != nil {
			return result, err
		}
		if len(g.caller.Place.Marks) == 0 || g.caller.Project != "" {
			return result, memory.Errorf(memory.Invalid, "run this in the project's folder, without --project")
		}
		p, err := g.projectToJoin(req.Project)
		if err != nil {
			return result, err
		}
		if g.project.ID != "" && g.project.ID != p.ID {
			result.Earlier = &g.project
		}
		p.Marks = union(p.Marks, recognise(g.caller.Place, nil).project.Marks)
		result.Project, result.Role = p, g.roles[p.ID]
		return result, g.tx.SaveProject(p, g.act(store.ActionUpdateProject))
	})
}

func (g *gate) projectToJoin(name string) (memory.Project, error) {
	if name != "" {
		return g.namedProject(name)
	}
	offers, err := g.offers()
	switch {
	case err != nil:
		return memory.Project{}, err
	case len(offers) == 1:
		return offers[0], nil
	case len(offers) > 1:
		return memory.Project{}, memory.Errorf(memory.Ambiguous, "both %s and %s fit this folder; name one", offers[0].ID, offers[1].ID)
	case g.project.ID != "":
		if members, err := g.tx.Members(g.project.ID); len(members) > 1 || err != nil {
			return g.project, err
		}
	}
	return memory.Project{}, memory.Errorf(memory.NotFound,
		"no project that is shared with you fits this folder; name one from `bowhead project list`, or ask its admin to run `bowhead member add`")
}

// offers returns the projects that the caller is a member of and that teammates know by its place, but it has not joined.
func (g *gate) offers() ([]memory.Project, error) {
	marks := g.caller.Place.Marks
	// A path says nothing about another person's machine.
	if g.caller.Account == "" || len(marks) == 0 || marks[0].Kind() > memory.MarkRemote {
		return nil, nil
	}
	shared, err := g.tx.SharedWith(g.caller.Account, marks[0])
	return slices.DeleteFunc(shared, func(p memory.Project) bool { return p.ID == g.project.ID }), err
}
