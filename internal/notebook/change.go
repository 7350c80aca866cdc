package notebook

import (
	"cmp"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// These bound the notes that one write links, the most similar first, and the close notes that one note keeps.
const (
	maxConflicts = 4
	maxClose     = 2
)

// Change is what a new note does to the notes that are there.
type Change struct {
	Replaces  []*memory.Memory
	conflicts []*memory.Memory
	// close are the notes that it may or may not change, which only a reader of language can tell.
	close []*memory.Memory
	// OutdatedBy is a later version of the same fact. Only a backdated note has one.
	OutdatedBy *memory.Memory
}

// ChangeBy works out what note replaces and what it may contradict. Nothing is replaced on a
// guess: only by id, by a shared key, or by an explicit change about the same subject.
func ChangeBy(tx *gate.Tx, note, repeat *memory.Memory, d *Draft) (Change, error) {
	var c Change
	named, err := tx.GetAll(slices.Concat(d.supersedes, d.Rivals)...)
	if err != nil {
		return c, err
	}
	var keyed []*memory.Memory
	if note.Key != "" {
		if keyed, err = tx.WithKey(store.ShelfOf(note), note.Key); err != nil {
			return c, err
		}
	}
	seen := map[string]bool{}
	if repeat != nil {
		seen[repeat.ID] = true
	}
	consider := func(other *memory.Memory, relation func(older, newer string) statement.Relation) {
		if other == nil || seen[other.ID] || memory.Retired(other.Status) {
			return
		}
		seen[other.ID] = true
		older, newer := other, note
		if !d.SaidAt.IsZero() && other.SaidBy(tx.Now()).After(d.SaidAt) {
			older, newer = note, other
		}
		switch related := relation(older.Content, newer.Content); {
		case related == statement.Replaces && older == note:
			c.OutdatedBy = other
		case related == statement.Replaces:
			c.Replaces = append(c.Replaces, other)
		case related == statement.Conflicts && len(c.conflicts) < maxConflicts:
			c.conflicts = append(c.conflicts, other)
		case related == statement.Close && len(c.close) < maxClose:
			c.close = append(c.close, other)
		}
	}
	always := func(string, string) statement.Relation { return statement.Replaces }

	for _, id := range d.supersedes {
		// Whoever names an old version means the fact, so the current version is replaced.
		current, err := recall.CurrentVersion(tx, named[id], time.Time{})
		if err != nil {
			return c, err
		}
		if current != nil && current.Scope != note.Scope {
			return c, memory.Errorf(memory.Invalid, "%s is in another scope than the new note; write the new note there, or forget the old one", id)
		}
		consider(current, always)
	}
	for _, other := range keyed {
		if SameSubject(note, other) {
			consider(other, always)
		}
	}
	for _, id := range d.Rivals {
		if other := named[id]; other != nil && SameSubject(note, other) && (repeat == nil || !slices.Contains(repeat.Decided, id)) {
			consider(other, func(older, newer string) statement.Relation {
				related := d.comparer.Relate(older, newer)
				if related == statement.Unrelated && slices.Contains(d.closeInMeaning, id) && !statement.Siblings(older, newer) {
					return statement.Close
				}
				return related
			})
		}
	}
	if repeat != nil {
		// Its conflicts were found when it was first said, and a person may have settled them since.
		c.conflicts, c.close, c.OutdatedBy = nil, nil, nil
	}
	return c, nil
}

func (c *Change) sparePinned() {
	c.Replaces = slices.DeleteFunc(c.Replaces, func(m *memory.Memory) bool {
		if m.Pinned {
			c.conflicts = append(c.conflicts, m)
		}
		return m.Pinned
	})
}

// SameSubject reports whether two notes can be about one thing: other scopes, packages, labels or keys say that they are not.
func SameSubject(a, b *memory.Memory) bool {
	if a.Scope != b.Scope || a.Key != "" && b.Key != "" && a.Key != b.Key || otherPackage(a, b) {
		return false
	}
	return len(a.Labels) == 0 || slices.ContainsFunc(a.Labels, b.FitsLabel)
}

func otherPackage(a, b *memory.Memory) bool {
	return a.Package != "" && b.Package != "" && a.Package != b.Package
}

// Apply saves the notes that note changes. The caller saves note itself.
func Apply(tx *gate.Tx, note *memory.Memory, c Change) error {
	if c.OutdatedBy != nil {
		note.Status, note.SupersededBy, note.SupersededAt = memory.StatusSuperseded, c.OutdatedBy.ID, c.OutdatedBy.StatedAt
		c.conflicts, c.close = nil, nil
	}
	var pairs [][2]string
	for _, other := range slices.Concat(c.conflicts, c.close) {
		older, newer := other, note
		if other.SaidBy(tx.Now()).After(note.StatedAt) {
			older, newer = note, other
		}
		pairs = append(pairs, [2]string{older.ID, newer.ID})
		if slices.Contains(c.conflicts, other) {
			continue
		}
		addClose(older, newer)
		if older == other {
			if err := tx.Save(store.ActionLink, other); err != nil {
				return err
			}
		}
	}
	if err := queueComparison(tx, note.Scope, pairs); err != nil {
		return err
	}
	if err := c.linkConflicts(tx, note); err != nil {
		return err
	}
	for _, old := range c.Replaces {
		if err := Supersede(tx, old, note); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) linkConflicts(tx *gate.Tx, note *memory.Memory) error {
	for _, other := range c.conflicts {
		note.Conflicts, other.Conflicts = set.Union(note.Conflicts, []string{other.ID}), set.Union(other.Conflicts, []string{note.ID})
		if err := tx.Save(store.ActionLink, other); err != nil {
			return err
		}
	}
	return nil
}

// addClose keeps the latest close notes. One that tells of a change gives way only to another that does.
func addClose(older, newer *memory.Memory) {
	if statement.TellsOfChange(newer.Content) {
		older.Close = slices.Insert(older.Close, 0, newer.ID)
	} else {
		older.Close = slices.Insert(older.Close, min(len(older.Close), 1), newer.ID)
	}
	older.Close = older.Close[:min(len(older.Close), maxClose)]
}

// Supersede retires old in favour of successor, which the caller saves.
func Supersede(tx *gate.Tx, old, successor *memory.Memory) error {
	// The links may have changed since old was read, as when two notes in conflict are both replaced.
	stored, err := tx.GetAll(old.ID)
	if err != nil {
		return err
	}
	old.Conflicts, successor.Conflicts = cmp.Or(stored[old.ID], old).Conflicts, set.Without(successor.Conflicts, old.ID)
	if err := tx.Unlink(old); err != nil {
		return err
	}
	old.Status, old.SupersededBy, old.Close = memory.StatusSuperseded, successor.ID, nil
	old.SupersededAt = memory.Earliest(memory.Latest(successor.LastSaid(), old.StatedAt), tx.Now())
	if old.Cause != "" && old.Cause != memory.CauseMerged {
		// The old note counts as having held until the two were compared.
		old.SupersededAt = tx.Now()
	}
	return tx.Save(store.ActionSupersede, old)
}
