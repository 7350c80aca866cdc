package memory

import (
	"cmp"
	"slices"

	"bowhead/internal/set"
)

// Recognition is what the store knows of a place.
type Recognition struct {
	// Project is the place's project with the marks that it should now have. It has no ID if it is new.
	Project Project
	// MarksChanged is true if those are not the marks that are stored.
	MarksChanged bool
	// Earlier are projects that this place had before it gained a stronger mark, one that was already known.
	Earlier []Project
}

// Recognise matches a place's marks, strongest first, against the known projects.
func Recognise(place Place, known []Project) Recognition {
	var r Recognition
	for _, mark := range place.Marks {
		i := slices.IndexFunc(known, func(p Project) bool { return slices.Contains(p.Marks, mark) })
		if i < 0 || known[i].ID == r.Project.ID {
			continue
		}
		owner := known[i]
		outgrown := strongestKind(owner.Marks) == mark.Kind()
		switch {
		case r.Project.ID != "":
			if outgrown {
				r.Earlier = append(r.Earlier, owner)
			}
		case outgrown || mark == place.Marks[0]:
			r.Project = owner
		case mark.Kind() == MarkRepository && len(ofKind(owner.Marks, MarkRepository)) == 1:
			// The only clone has a new remote: the project moved, and the old remote is free again.
			r.Project, r.MarksChanged = owner, true
			r.Project.Marks = slices.DeleteFunc(slices.Clone(owner.Marks), isKind(MarkRemote))
		}
	}
	if len(place.Marks) == 0 {
		return r
	}
	marks := slices.Clone(r.Project.Marks)
	for _, mark := range place.Marks {
		// A repository does not keep its folder's mark, or the next one in that folder would inherit its memories.
		if mark.Kind() == MarkFolder && mark != place.Marks[0] {
			marks = set.Without(marks, mark)
		} else {
			marks = set.Union(marks, []Mark{mark})
		}
	}
	r.MarksChanged = r.MarksChanged || !slices.Equal(marks, r.Project.Marks)
	r.Project.Marks, r.Project.Name = marks, cmp.Or(r.Project.Name, place.Name)
	return r
}

func isKind(kind MarkKind) func(Mark) bool {
	return func(m Mark) bool { return m.Kind() == kind }
}

func ofKind(marks []Mark, kind MarkKind) []Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return m.Kind() != kind })
}

func strongestKind(marks []Mark) MarkKind {
	strongest := MarkFolder
	for _, mark := range marks {
		strongest = min(strongest, mark.Kind())
	}
	return strongest
}
