package engine

import (
	"cmp"
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// recognition is what the store knows of a place.
type recognition struct {
	// project is the place's project with the marks that it should now have. It has no ID if it is new.
	project memory.Project
	// marksChanged is true if those are not the marks that are stored.
	marksChanged bool
	// earlier are projects that this place had before it gained a stronger mark, one that was already known.
	earlier []memory.Project
}

// recognise matches a place's marks, strongest first, against the known projects.
func recognise(place memory.Place, known []memory.Project) recognition {
	var r recognition
	for _, mark := range place.Marks {
		i := slices.IndexFunc(known, func(p memory.Project) bool { return slices.Contains(p.Marks, mark) })
		if i < 0 || known[i].ID == r.project.ID {
			continue
		}
		owner := known[i]
		outgrown := strongestKind(owner.Marks) == mark.Kind()
		switch {
		case r.project.ID != "":
			if outgrown {
				r.earlier = append(r.earlier, owner)
			}
		case outgrown || mark == place.Marks[0]:
			r.project = owner
		case mark.Kind() == memory.MarkRepository && len(ofKind(owner.Marks, memory.MarkRepository)) == 1:
			// The only clone has a new remote: the project moved, and the old remote is free again.
			r.project, r.marksChanged = owner, true
			r.project.Marks = slices.DeleteFunc(slices.Clone(owner.Marks), isKind(memory.MarkRemote))
		}
	}
	if len(place.Marks) == 0 {
		return r
	}
	marks := slices.Clone(r.project.Marks)
	for _, mark := range place.Marks {
		// A repository does not keep its folder's mark, or the next one in that folder would inherit its memories.
		if mark.Kind() == memory.MarkFolder && mark != place.Marks[0] {
			marks = without(marks, mark)
		} else {
			marks = union(marks, []memory.Mark{mark})
		}
	}
	r.marksChanged = r.marksChanged || !slices.Equal(marks, r.project.Marks)
	r.project.Marks, r.project.Name = marks, cmp.Or(r.project.Name, place.Name)
	return r
}

func isKind(kind memory.MarkKind) func(memory.Mark) bool {
	return func(m memory.Mark) bool { return m.Kind() == kind }
}

func ofKind(marks []memory.Mark, kind memory.MarkKind) []memory.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m memory.Mark) bool { return m.Kind() != kind })
}

func strongestKind(marks []memory.Mark) memory.MarkKind {
	strongest := memory.MarkFolder
	for _, mark := range marks {
		strongest = min(strongest, mark.Kind())
	}
	return strongest
}

func (g *gate) recognise(place memory.Place) (recognition, error) {
	known, err := g.tx.ProjectsMarked(g.caller.Account, place.Marks)
	if err != nil {
		return recognition{}, err
	}
	r := recognise(place, known)
	if len(r.earlier) == 0 {
		return r, nil
	}
	// Folding must not change who can read a note, so a shared project takes no part in it.
	for _, p := range append([]memory.Project{r.project}, r.earlier...) {
		members, err := g.tx.Members(p.ID)
		if err != nil {
			return r, err
		}
		if slices.ContainsFunc(members, func(m memory.Member) bool { return m.Account != g.caller.Account }) {
			r.earlier = nil
		}
	}
	return r, nil
}

// findProject sets the caller's project, and reports whether the store is up to date about its marks.
func (g *gate) findProject() (settled bool, err error) {
	if g.caller.Project != "" {
		if !memory.NamesGlobal(g.caller.Project) {
			g.project, err = g.namedProject(g.caller.Project)
		}
		return true, err
	}
	r, err := g.recognise(g.caller.Place)
	g.project = r.project
	return r.project.ID == "" || !r.marksChanged && len(r.earlier) == 0, err
}

// settleProject is findProject in a write, which brings the store up to date.
func (g *gate) settleProject() error {
	settled, err := g.findProject()
	if err != nil || settled {
		return err
	}
	g.project, err = g.projectAt(g.caller.Place)
	return err
}

// projectAt returns the project of a place, creating it or updating its marks.
func (g *gate) projectAt(place memory.Place) (memory.Project, error) {
	if len(place.Marks) == 0 {
		return memory.Project{}, memory.Errorf(memory.Invalid, "no project is selected; name one, or make the note global")
	}
	r, err := g.recognise(place)
	if err != nil {
		return r.project, err
	}
	if r.project.ID == "" {
		r.project.ID, r.project.CreatedAt = memory.Scope(memory.NewID(g.now)), g.now
		return r.project, g.createProject(r.project)
	}
	for _, earlier := range r.earlier {
		// The store's own doing, whoever happened to call first.
		if _, err := g.asUpkeep().fold(earlier.ID, r.project.ID); err != nil {
			return r.project, err
		}
	}
	if r.marksChanged || len(r.earlier) > 0 {
		err = g.tx.SaveProject(r.project, g.act(store.ActionUpdateProject))
	}
	return r.project, err
}

// createProject stores a new project, with the caller's account as its admin and only member.
func (g *gate) createProject(p memory.Project) error {
	if err := g.tx.SaveProject(p, g.act(store.ActionCreateProject)); err != nil || g.caller.Account == "" {
		return err
	}
	g.roles[p.ID] = memory.RoleAdmin
	return g.tx.SetMember(p.ID, memory.Member{Account: g.caller.Account, Role: memory.RoleAdmin}, g.act(store.ActionSetMember))
}

// ownScope returns the caller's project, creating it for its first memory.
func (g *gate) ownScope() (scope memory.Scope, err error) {
	if memory.NamesGlobal(g.caller.Project) {
		return memory.Global, nil
	}
	if g.project.ID == "" {
		g.project, err = g.projectAt(g.caller.Place)
	}
	return g.project.ID, err
}

// namedProject finds a project by its id, its name, or the start of its id.
func (g *gate) namedProject(name string) (memory.Project, error) {
	all, err := g.tx.Projects(g.caller.Account)
	if err != nil {
		return memory.Project{}, err
	}
	return projectCalled(name, all)
}

func projectCalled(name string, all []memory.Project) (memory.Project, error) {
	if err := checkID("the project's name", name); err != nil {
		return memory.Project{}, err
	}
	for _, matches := range []func(memory.Project) bool{
		func(p memory.Project) bool { return string(p.ID) == name },
		func(p memory.Project) bool { return strings.EqualFold(p.Name, name) },
		func(p memory.Project) bool { return name != "" && strings.HasPrefix(string(p.ID), name) },
	} {
		found := slices.DeleteFunc(slices.Clone(all), func(p memory.Project) bool { return !matches(p) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return memory.Project{}, memory.Errorf(memory.Ambiguous,
				"%q fits several projects, such as %s and %s; use an id from `bowhead project list`", name, found[0].ID, found[1].ID)
		}
	}
	return memory.Project{}, memory.Errorf(memory.NotFound, "no project is called %q; see `bowhead project list`", name)
}

// projectName returns what a scope is called.
func (g *gate) projectName(scope memory.Scope) (string, error) {
	if scope == memory.Global {
		return string(memory.Global), nil
	}
	if scope == g.project.ID {
		return g.project.Name, nil
	}
	if g.names == nil {
		all, err := g.tx.Projects(g.caller.Account)
		if err != nil {
			return "", err
		}
		g.names = map[memory.Scope]string{}
		for _, p := range all {
			g.names[p.ID] = p.Name
		}
	}
	return g.names[scope], nil
}
