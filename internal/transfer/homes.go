package transfer

import (
	"cmp"
	"fmt"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
)

// homes finds the projects that a batch's memories belong in.
type homes struct {
	tx *gate.Tx
	// creating is false where a new project is only named, and has no ID.
	creating bool
	found    map[string]memory.Project
}

// of returns p's project, or that it is excluded from memory.
func (h *homes) of(p *memory.Portable, level memory.Level) (home memory.Project, excluded bool, err error) {
	global := memory.Project{ID: memory.Global}
	switch {
	case p.Scope == memory.Global, p.Scope == "" && p.Project == nil && level.GlobalByDefault():
		return global, false, nil
	case p.Project != nil:
		home, err = h.once(p.Project.Name, p.Project.ID, p.Project.Marks, h.exported(*p.Project))
	case p.Place != nil:
		if !p.Place.Excluded {
			home, err = h.once(p.Place.Name, "", p.Place.Marks, h.workspace)
		}
		return home, p.Place.Excluded, err
	case memory.NamesGlobal(h.tx.Caller().Project):
		return global, false, nil
	case h.tx.Caller().Project == "" && h.tx.Caller().Place.Excluded:
		return home, true, nil
	case h.tx.Project().ID != "":
		return h.tx.Project(), false, nil
	default:
		home, err = h.once(h.tx.Caller().Place.Name, "", h.tx.Caller().Place.Marks, h.workspace)
	}
	return home, false, err
}

// once calls find for the first memory of a batch that names a project in this way.
func (h *homes) once(name string, id memory.Scope, marks []memory.Mark, find func(memory.Place) (memory.Project, error)) (memory.Project, error) {
	key := fmt.Sprintf("%q %q %q", id, name, marks)
	if home, ok := h.found[key]; ok {
		return home, nil
	}
	home, err := find(h.tx.RedactPlace(memory.Place{Name: name, Marks: marks}))
	h.found[key] = home
	return home, err
}

func (h *homes) workspace(place memory.Place) (memory.Project, error) {
	if err := memory.CheckPlace(place); err != nil {
		return memory.Project{}, err
	}
	if !h.creating && len(place.Marks) > 0 {
		r, err := h.tx.Recognise(place)
		return r.Project, err
	}
	return h.tx.ProjectAt(place)
}

// exported finds the project of an export by its id or its marks, or else creates it as it was.
func (h *homes) exported(was memory.Project) func(memory.Place) (memory.Project, error) {
	return func(place memory.Place) (memory.Project, error) {
		spare := memory.Scope(memory.DerivedID(was.CreatedAt, "import", h.tx.Caller().Account, string(was.ID), place.Name))
		known, err := h.tx.Projects(h.tx.Caller().Account, was.ID, spare)
		if len(known) > 0 || err != nil {
			return append(known, memory.Project{})[0], err
		}
		slices.SortStableFunc(place.Marks, func(a, b memory.Mark) int { return cmp.Compare(a.Kind(), b.Kind()) })
		owners, err := h.tx.ProjectsMarked(h.tx.Caller().Account, place.Marks)
		if r := memory.Recognise(place, owners); r.Project.ID != "" || err != nil {
			return r.Project, err
		}
		home := memory.Project{Name: cmp.Or(place.Name, string(was.ID), "imported"), CreatedAt: cmp.Or(was.CreatedAt, h.tx.Now())}
		if !h.creating {
			return home, nil
		}
		for _, mark := range place.Marks {
			if !slices.ContainsFunc(owners, func(p memory.Project) bool { return slices.Contains(p.Marks, mark) }) {
				home.Marks = set.Union(home.Marks, []memory.Mark{mark})
			}
		}
		taken, err := h.tx.Projects("", was.ID)
		if err != nil {
			return home, err
		}
		home.ID = was.ID
		if len(taken) > 0 || was.ID == "" || memory.NamesGlobal(string(was.ID)) {
			home.ID = spare
		}
		return home, h.tx.CreateProject(home)
	}
}
