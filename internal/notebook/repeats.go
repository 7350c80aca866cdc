package notebook

import (
	"cmp"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// repeated returns the note that already makes note's statement in its scope, or nil.
func repeated(tx *gate.Tx, note *memory.Memory) (*memory.Memory, error) {
	same, err := tx.WithFingerprint(store.ShelfOf(note), statement.Fingerprint(note.Content))
	for _, m := range same {
		otherKey := m.Key != "" && note.Key != "" && m.Key != note.Key
		if !memory.Retired(m.Status) && !otherKey && !otherPackage(m, note) && slices.Equal(memory.LabelSet(m), memory.LabelSet(note)) &&
			statement.Same(m.Content, note.Content) {
			return m, nil
		}
	}
	return nil, err
}

// confirmRepeat records that kept held when and where it was repeated.
func confirmRepeat(tx *gate.Tx, kept, repeat *memory.Memory) {
	if !repeat.StatedAt.Before(kept.UpdatedAt) || kept.UpdatedAt.After(tx.Now()) || kept.Status == memory.StatusActive {
		confirm(tx, kept, repeat.StatedAt)
	}
	kept.Site = kept.Shared(repeat.Site)
	if len(repeat.Files) > 0 {
		kept.Files = repeat.Files
	}
}

// mergeRepeat adds to kept what the repeat brings.
func mergeRepeat(kept, repeat *memory.Memory, levelGiven bool) {
	kept.Tags, kept.Keywords = set.Union(kept.Tags, repeat.Tags), set.Union(kept.Keywords, repeat.Keywords)
	kept.Importance = max(kept.Importance, repeat.Importance)
	kept.Pinned, kept.Corrected = kept.Pinned || repeat.Pinned, kept.Corrected || repeat.Corrected
	kept.Title, kept.Goal = cmp.Or(kept.Title, repeat.Title), cmp.Or(kept.Goal, repeat.Goal)
	kept.Key, kept.Subcategory = cmp.Or(kept.Key, repeat.Key), cmp.Or(kept.Subcategory, repeat.Subcategory)
	kept.Review = cmp.Or(repeat.Review, kept.Review)
	if levelGiven && !kept.Level.Standing() {
		kept.Level = repeat.Level
	}
}

// echoes reports whether the draft is an agent's repeat of a note that its session was shown.
func (d *Draft) echoes(tx *gate.Tx, repeat *memory.Memory) (bool, error) {
	caller := tx.Caller()
	if repeat == nil || repeat.Status != memory.StatusActive || d.Supported || !caller.Writer.IsModel() || caller.Session == "" {
		return false, nil
	}
	records, err := tx.Records(store.RecordFilter{Author: caller.Account, Session: caller.Session, Brief: true})
	return slices.ContainsFunc(append(records, d.unwritten...), func(r memory.Record) bool {
		return r.Author == caller.Account && r.Session == caller.Session && slices.Contains(r.Shown, repeat.ID)
	}), err
}
