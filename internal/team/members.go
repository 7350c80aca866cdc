package team

import (
	"context"
	"slices"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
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
func (room *Room) Members(ctx context.Context, caller gate.Caller, req MembersRequest) (Members, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (result Members, err error) {
		if err := tx.RequirePerson("list members"); err != nil {
			return result, err
		}
		result.Project, err = chosenProject(tx, req.Project)
		if err == nil {
			result.Members, err = tx.Members(result.Project.ID)
		}
		return result, err
	})
}

func chosenProject(tx *gate.Tx, name string) (memory.Project, error) {
	if name != "" {
		return tx.NamedProject(name)
	}
	if tx.Project().ID == "" {
		return tx.Project(), memory.Errorf(memory.NotFound, "this folder is in no known project; name one from `bowhead project list` with --project")
	}
	return tx.Project(), nil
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
func (room *Room) SetMember(ctx context.Context, caller gate.Caller, req SetMemberRequest) (Members, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Members, err error) {
		if err := tx.RequirePerson("change members"); err != nil {
			return result, err
		}
		var role memory.Role
		if req.Role != "" {
			if role, err = memory.ParseRole(req.Role); err == nil && req.Project == "" {
				_, err = tx.OwnScope()
			}
		}
		if err != nil {
			return result, err
		}
		result.Project, err = chosenProject(tx, req.Project)
		if err != nil {
			return result, err
		}
		project := result.Project.ID
		// The role comes first, so that a stranger does not learn which users exist.
		if leaving := role == "" && strings.EqualFold(strings.TrimSpace(req.Account), tx.Caller().Account); !leaving {
			if err := tx.RequireRole(project, memory.RoleAdmin, "change its members"); err != nil {
				return result, err
			}
		}
		account, err := accountNamed(tx, req.Account)
		if err != nil {
			return result, err
		}
		before, err := tx.Members(project)
		if err != nil {
			return result, err
		}
		if role == "" && !slices.ContainsFunc(before, func(m memory.Member) bool { return m.Account == account.Name }) {
			return result, memory.Errorf(memory.NotFound, "%s is not a member; see `bowhead member list`", account.Name)
		}
		if err := tx.SetMember(project, memory.Member{Account: account.Name, Role: role}); err != nil {
			return result, err
		}
		isAdmin := func(m memory.Member) bool { return m.Role == memory.RoleAdmin }
		result.Members, err = tx.Members(project)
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
func (room *Room) Join(ctx context.Context, caller gate.Caller, req MembersRequest) (Joined, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Joined, err error) {
		if err := tx.RequirePerson("join a project"); err != nil {
			return result, err
		}
		if len(tx.Caller().Place.Marks) == 0 || tx.Caller().Project != "" {
			return result, memory.Errorf(memory.Invalid, "run this in the project's folder, without --project")
		}
		p, err := projectToJoin(tx, req.Project)
		if err != nil {
			return result, err
		}
		if tx.Project().ID != "" && tx.Project().ID != p.ID {
			result.Earlier = new(tx.Project())
		}
		p.Marks = set.Union(p.Marks, memory.Recognise(tx.Caller().Place, nil).Project.Marks)
		result.Project, result.Role = p, tx.Role(p.ID)
		return result, tx.SaveProject(p)
	})
}

func projectToJoin(tx *gate.Tx, name string) (memory.Project, error) {
	if name != "" {
		return tx.NamedProject(name)
	}
	offers, err := OffersFor(tx)
	switch {
	case err != nil:
		return memory.Project{}, err
	case len(offers) == 1:
		return offers[0], nil
	case len(offers) > 1:
		return memory.Project{}, memory.Errorf(memory.Ambiguous, "both %s (%s) and %s (%s) fit this folder; name one",
			offers[0].Name, offers[0].ID, offers[1].Name, offers[1].ID)
	case tx.Project().ID != "":
		if members, err := tx.Members(tx.Project().ID); len(members) > 1 || err != nil {
			return tx.Project(), err
		}
	}
	return memory.Project{}, memory.Errorf(memory.NotFound,
		"no project that is shared with you fits this folder; name one from `bowhead project list`, or ask its admin to run `bowhead member add`")
}

// OffersFor returns the projects that the caller is a member of and that teammates know by its place, but it has not joined.
func OffersFor(tx *gate.Tx) ([]memory.Project, error) {
	marks := tx.Caller().Place.Marks
	// A path says nothing about another person's machine.
	if tx.Caller().Account == "" || len(marks) == 0 || marks[0].Kind() > memory.MarkRemote {
		return nil, nil
	}
	shared, err := tx.SharedWith(tx.Caller().Account, marks[0])
	return slices.DeleteFunc(shared, func(p memory.Project) bool { return p.ID == tx.Project().ID }), err
}
