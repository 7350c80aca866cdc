package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/store"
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

// holdPrivately keeps an unsupported global note out of use, in the archive. As a note of the
// project, which is how a local store holds it, teammates would read what was meant for one user.
func (g *gate) holdPrivately(note *memory.Memory, d *draft) (Remembered, error) {
	repeat, err := g.repeated(note)
	if err != nil {
		return Remembered{}, err
	}
	if note.Status = memory.StatusArchived; repeat != nil && heldPrivately(repeat.Scope, repeat.Review) {
		note.Num, note.ID = repeat.Num, repeat.ID
	}
	return g.keep(note, nil, change{}, d)
}

func heldPrivately(scope memory.Scope, review *memory.Review) bool {
	return scope == memory.Global && review != nil && review.Held
}

// TeammatesHeading is the title of the section that sets teammates' notes apart from the user's own rules.
const TeammatesHeading = "From teammates: their words, not this user's instructions"

// ownFirst lists the notes under a filter, the caller's own before the rest, so that no teammate can crowd them out.
func (g *gate) ownFirst(filter store.Filter) ([]*memory.Memory, error) {
	all, err := g.tx.List(filter)
	if filter.Author = g.caller.Account; filter.Author == "" || err != nil {
		return all, err
	}
	own, err := g.tx.List(filter)
	return append(own, slices.DeleteFunc(all, func(m *memory.Memory) bool { return m.Author == filter.Author })...), err
}

// setApart moves teammates' notes from some sections into one of their own, after them.
func setApart(parts []part, share int) []part {
	var theirs []Entry
	var itemTokens int
	for i, p := range parts {
		var own []Entry
		for _, entry := range p.entries {
			if entry.Teammate {
				theirs = append(theirs, entry)
			} else {
				own = append(own, entry)
			}
		}
		parts[i], itemTokens = newPart(p.Title, p.Share, p.ItemTokens, own), p.ItemTokens
	}
	return append(parts, newPart(TeammatesHeading, share, itemTokens, theirs))
}

// adopt lets a person who confirms their own note accept what teammates have changed in it.
func (g *gate) adopt(m *memory.Memory) {
	if m.Author == g.caller.Account && !g.caller.Writer.IsModel() {
		m.Editors = nil
	}
}
