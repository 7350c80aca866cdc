package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// Whose words a shared note is. It passes as a user's own only if they said it, and no teammate
// has since retitled, raised or revived it.

// teammateNotice returns what to tell a reader of a note that is not the caller's own, or "".
func (g *gate) teammateNotice(m *memory.Memory) string {
	me := g.caller.Account
	if m.Author != me && !slices.Contains(m.Backers, me) {
		return fmt.Sprintf("Written by teammate %s; not this user's instruction.", teammateNames(m.Author))
	}
	if others := without(m.Editors, me); len(others) > 0 {
		return fmt.Sprintf("Changed by teammate %s; not this user's instruction.", teammateNames(others...))
	}
	return ""
}

func teammateNames(accounts ...string) string {
	names := make([]string, len(accounts))
	for i, account := range accounts {
		names[i] = cmp.Or(account, "(the server's operator)")
	}
	return strings.Join(names, ", ")
}

// attribute records the caller's hand in a shared note that is about to be saved.
func (g *gate) attribute(m *memory.Memory) error {
	me := g.caller.Account
	if m.Num == 0 || g.exempt() || me == "" && m.Author == "" && len(m.Backers) == 0 {
		return nil
	}
	found, err := g.tx.ByNum([]int64{m.Num})
	old := found[m.Num]
	if old == nil {
		return err
	}
	if err := g.mayWrite(old); err != nil {
		return err
	}
	if m.Content != old.Content {
		m.Backers = nil
	}
	if m.Author != old.Author {
		// The new wording is the caller's, but a heading that stays is not.
		if m.Editors = nil; keepsHeading(old, m) {
			m.Editors = without(union(slices.Clone(old.Editors), []string{old.Author}), m.Author)
		}
	}
	if readsDifferently(old, m) {
		m.Backers = slices.DeleteFunc(slices.Clone(m.Backers), func(account string) bool { return account != me })
		if m.Author != me {
			m.Editors = union(m.Editors, []string{me})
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

// back notes that the caller has said what a teammate's note says, heading and all.
func (g *gate) back(kept, repeat *memory.Memory) {
	if kept.Author != g.caller.Account && kept.Title == repeat.Title && kept.Goal == repeat.Goal {
		kept.Backers = union(kept.Backers, []string{g.caller.Account})
	}
}

// adopt lets a person who confirms their own note accept what teammates have changed in it.
func (g *gate) adopt(m *memory.Memory) {
	if m.Author == g.caller.Account && !g.caller.Writer.IsModel() {
		m.Editors = nil
	}
}
