package gate

import (
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Recognise returns what the store knows of a place, and changes nothing.
func (tx *Tx) Recognise(place memory.Place) (memory.Recognition, error) {
	known, err := tx.store.ProjectsMarked(tx.caller.Account, place.Marks)
	if err != nil {
		return memory.Recognition{}, err
	}
	r := memory.Recognise(place, known)
	if len(r.Earlier) == 0 {
		return r, nil
	}
	// A merge must not change who can read a note, so a shared project takes no part in it.
	for _, p := range append([]memory.Project{r.Project}, r.Earlier...) {
		members, err := tx.store.Members(p.ID)
		if err != nil {
			return r, err
		}
		if slices.ContainsFunc(members, func(m memory.Member) bool { return m.Account != tx.caller.Account }) {
			r.Earlier = nil
		}
	}
	return r, nil
}

// findProject sets the caller's project, and reports whether the store is up to date about its marks.
func (tx *Tx) findProject() (settled bool, err error) {
	if tx.caller.Project != "" {
		if !memory.NamesGlobal(tx.caller.Project) {
			tx.project, err = tx.NamedProject(tx.caller.Project)
		}
		return true, err
	}
	r, err := tx.Recognise(tx.caller.Place)
	tx.project = r.Project
	return r.Project.ID == "" || !r.MarksChanged && len(r.Earlier) == 0, err
}

// settleProject is findProject in a write, which brings the store up to date.
func (tx *Tx) settleProject() error {
	settled, err := tx.findProject()
	if err != nil || settled {
		return err
	}
	tx.project, err = tx.ProjectAt(tx.caller.Place)
	return err
}

// ProjectAt returns the project of a place, creating it or updating its marks.
func (tx *Tx) ProjectAt(place memory.Place) (memory.Project, error) {
	if len(place.Marks) == 0 {
		return memory.Project{}, memory.Errorf(memory.Invalid, "no project is selected; name one, or make the note global")
	}
	r, err := tx.Recognise(place)
	if err != nil {
		return r.Project, err
	}
	if r.Project.ID == "" {
		r.Project.ID, r.Project.CreatedAt = memory.Scope(memory.NewID(tx.now)), tx.now
		return r.Project, tx.CreateProject(r.Project)
	}
	for _, earlier := range r.Earlier {
		// The log names upkeep, since the caller only happened to come first.
		if _, err := tx.as(memory.WriterUpkeep).Unchecked().Merge(earlier.ID, r.Project.ID); err != nil {
			return r.Project, err
		}
	}
	if r.MarksChanged || len(r.Earlier) > 0 {
		err = tx.store.SaveProject(r.Project, tx.act(store.ActionUpdateProject))
	}
	return r.Project, err
}

// CreateProject redacts and stores a new project, with the caller's account as its admin and only member.
func (tx *Tx) CreateProject(p memory.Project) error {
	if err := tx.store.SaveProject(tx.RedactProject(p), tx.act(store.ActionCreateProject)); err != nil || tx.caller.Account == "" {
		return err
	}
	tx.roles[p.ID] = memory.RoleAdmin
	return tx.store.SetMember(p.ID, memory.Member{Account: tx.caller.Account, Role: memory.RoleAdmin}, tx.act(store.ActionSetMember))
}

// OwnScope returns the caller's project, creating it for its first memory.
func (tx *Tx) OwnScope() (scope memory.Scope, err error) {
	if memory.NamesGlobal(tx.caller.Project) {
		return memory.Global, nil
	}
	if tx.project.ID == "" {
		tx.project, err = tx.ProjectAt(tx.caller.Place)
	}
	return tx.project.ID, err
}

// NamedProject finds a project by its id, its name, or the start of its id.
func (tx *Tx) NamedProject(name string) (memory.Project, error) {
	all, err := tx.store.Projects(tx.caller.Account)
	if err != nil {
		return memory.Project{}, err
	}
	return projectCalled(name, all)
}

func projectCalled(name string, all []memory.Project) (memory.Project, error) {
	if err := memory.CheckID("the project's name", name); err != nil {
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

// ProjectName returns what a scope is called.
func (tx *Tx) ProjectName(scope memory.Scope) (string, error) {
	if scope == memory.Global {
		return string(memory.Global), nil
	}
	if scope == tx.project.ID {
		return tx.project.Name, nil
	}
	if tx.names == nil {
		all, err := tx.store.Projects(tx.caller.Account)
		if err != nil {
			return "", err
		}
		tx.names = map[memory.Scope]string{}
		for _, p := range all {
			tx.names[p.ID] = p.Name
		}
	}
	return tx.names[scope], nil
}

// Standpoint returns the place where the caller stands in its project. It is empty if the project was only named.
func (tx *Tx) Standpoint() memory.Place {
	if tx.caller.Project != "" && !tx.job {
		return memory.Place{}
	}
	return tx.caller.Place
}
