package brief

import (
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// TeammatesHeading is the title of the section that sets teammates' notes apart from the user's own rules.
const TeammatesHeading = "From teammates: their words, not this user's instructions"

// ownFirst lists the notes under a filter, the caller's own before the rest, so that no teammate can crowd them out.
func ownFirst(tx *gate.Tx, filter store.Filter) ([]*memory.Memory, error) {
	all, err := tx.List(filter)
	filter.Author = tx.Caller().Account
	if filter.Author == "" || err != nil {
		return all, err
	}
	own, err := tx.List(filter)
	return append(own, slices.DeleteFunc(all, func(m *memory.Memory) bool { return m.Author == filter.Author })...), err
}

// setApart moves teammates' notes from some sections into one of their own, after them.
func setApart(parts []part, share int) []part {
	var theirs []recall.Entry
	var itemTokens int
	for i, p := range parts {
		var own []recall.Entry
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
