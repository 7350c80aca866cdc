package gate

import (
	"slices"

	"bowhead/internal/memory"
	"bowhead/internal/set"
)

// attribute records, before a shared note is saved, whether the caller changed how it reads.
func (tx *Tx) attribute(m *memory.Memory) error {
	me := tx.caller.Account
	if m.Num == 0 || tx.exempt() || me == "" && m.Author == "" && len(m.Backers) == 0 {
		return nil
	}
	found, err := tx.store.ByNum([]int64{m.Num})
	old := found[m.Num]
	if old == nil {
		return err
	}
	if err := tx.MayWrite(old); err != nil {
		return err
	}
	if m.Content != old.Content {
		m.Backers = nil
	}
	if m.Author != old.Author {
		// The caller wrote the new content. Whoever wrote a title or goal that stays remains an editor.
		m.Editors = nil
		if keepsHeading(old, m) {
			m.Editors = set.Without(set.Union(slices.Clone(old.Editors), []string{old.Author}), m.Author)
		}
	}
	if readsDifferently(old, m) {
		m.Backers = slices.DeleteFunc(slices.Clone(m.Backers), func(account string) bool { return account != me })
		if m.Author != me {
			m.Editors = set.Union(m.Editors, []string{me})
		}
	}
	return nil
}

func keepsHeading(old, m *memory.Memory) bool {
	return m.Title != "" && m.Title == old.Title || m.Goal != "" && m.Goal == old.Goal
}

// readsDifferently reports whether a change adds words to what a model is shown of a note, or gives it more force.
func readsDifferently(old, m *memory.Memory) bool {
	return m.Title != old.Title || m.Goal != old.Goal || !slices.Equal(m.Labels, old.Labels) ||
		m.Subcategory != old.Subcategory || m.Level != old.Level || m.Pinned && !old.Pinned ||
		m.Status == memory.StatusActive && old.Status != memory.StatusActive && old.Status != memory.StatusArchived
}
