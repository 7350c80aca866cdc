package engine

import (
	"cmp"
	"slices"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// maxConflicts bounds the possible conflicts that one write links, the most similar first.
const maxConflicts = 4

// change is what a new note does to the notes that are there.
type change struct {
	replaces  []*memory.Memory
	conflicts []*memory.Memory
	// outdatedBy is a later version of the same fact. Only a backdated note has one.
	outdatedBy *memory.Memory
}

// changeBy works out what note replaces and what it may contradict. Nothing is replaced on a
// guess: only by id, by a shared key, or by an explicit change about the same subject.
func (g *gate) changeBy(note, repeat *memory.Memory, d *draft) (change, error) {
	var c change
	named, err := g.getAll(slices.Concat(d.supersedes, d.rivals, d.reworded)...)
	if err != nil {
		return c, err
	}
	var keyed []*memory.Memory
	if note.Key != "" {
		if keyed, err = g.tx.WithKey(store.ShelfOf(note), note.Key); err != nil {
			return c, err
		}
	}
	seen := map[string]bool{}
	if repeat != nil {
		seen[repeat.ID] = true
	}
	consider := func(other *memory.Memory, relation func(older, newer string) statement.Relation) {
		if other == nil || seen[other.ID] || retired(other.Status) {
			return
		}
		seen[other.ID] = true
		older, newer := other, note
		if !d.saidAt.IsZero() && other.LastSaid().After(d.saidAt) {
			older, newer = note, other
		}
		switch related := relation(older.Content, newer.Content); {
		case related == statement.Replaces && older == note:
			c.outdatedBy = other
		case related == statement.Replaces:
			c.replaces = append(c.replaces, other)
		case related == statement.Conflicts && len(c.conflicts) < maxConflicts:
			c.conflicts = append(c.conflicts, other)
		}
	}
	always := func(string, string) statement.Relation { return statement.Replaces }

	for _, id := range d.supersedes {
		// Whoever names an old version means the fact, so the current version is replaced.
		current, err := g.current(named[id], time.Time{})
		if err != nil {
			return c, err
		}
		if current != nil && current.Scope != note.Scope {
			return c, memory.Errorf(memory.Invalid, "%s is in another scope than the new note; write the new note there, or forget the old one", id)
		}
		consider(current, always)
	}
	for _, other := range keyed {
		if sameSubject(note, other) {
			consider(other, always)
		}
	}
	for _, id := range union(d.rivals, d.reworded) {
		least := statement.Unrelated
		if slices.Contains(d.reworded, id) {
			least = statement.Conflicts
		}
		if other := named[id]; other != nil && sameSubject(note, other) {
			consider(other, func(older, newer string) statement.Relation { return max(least, statement.Relate(older, newer)) })
		}
	}
	if repeat != nil {
		// Its conflicts were found when it was first said, and a person may have settled them since.
		c.conflicts, c.outdatedBy = nil, nil
	}
	return c, nil
}

func (c *change) sparePinned() {
	c.replaces = slices.DeleteFunc(c.replaces, func(m *memory.Memory) bool {
		if m.Pinned {
			c.conflicts = append(c.conflicts, m)
		}
		return m.Pinned
	})
}

// sameSubject reports whether two notes can be about one thing: other scopes, labels or keys say that they are not.
func sameSubject(a, b *memory.Memory) bool {
	if a.Scope != b.Scope || a.Key != "" && b.Key != "" && a.Key != b.Key {
		return false
	}
	return len(a.Labels) == 0 || slices.ContainsFunc(a.Labels, b.FitsLabel)
}

// apply saves the notes that note changes. The caller saves note itself.
func (g *gate) apply(note *memory.Memory, c change) error {
	if c.outdatedBy != nil {
		note.Status, note.SupersededBy, note.SupersededAt = memory.StatusSuperseded, c.outdatedBy.ID, c.outdatedBy.StatedAt
		c.conflicts = nil
	}
	for _, other := range c.conflicts {
		note.Conflicts, other.Conflicts = union(note.Conflicts, []string{other.ID}), union(other.Conflicts, []string{note.ID})
		if err := g.save(store.ActionLink, other, nil); err != nil {
			return err
		}
	}
	for _, old := range c.replaces {
		if err := g.supersede(old, note); err != nil {
			return err
		}
	}
	return nil
}

// supersede retires old in favour of successor, which the caller saves.
func (g *gate) supersede(old, successor *memory.Memory) error {
	// The links may have changed since old was read, as when two notes in conflict are both replaced.
	stored, err := g.getAll(old.ID)
	if err != nil {
		return err
	}
	old.Conflicts, successor.Conflicts = cmp.Or(stored[old.ID], old).Conflicts, without(successor.Conflicts, old.ID)
	if err := g.unlink(old); err != nil {
		return err
	}
	old.Status, old.SupersededBy = memory.StatusSuperseded, successor.ID
	old.SupersededAt = latest(successor.LastSaid(), old.StatedAt)
	return g.save(store.ActionSupersede, old, nil)
}

// unlink ends m's possible conflicts on the other side, and on m, which the caller saves or removes.
func (g *gate) unlink(m *memory.Memory) error {
	others, err := g.getAll(m.Conflicts...)
	if err != nil {
		return err
	}
	for _, id := range m.Conflicts {
		if other := others[id]; other != nil && slices.Contains(other.Conflicts, m.ID) {
			other.Conflicts = without(other.Conflicts, m.ID)
			if err := g.save(store.ActionLink, other, nil); err != nil {
				return err
			}
		}
	}
	m.Conflicts = nil
	return nil
}
