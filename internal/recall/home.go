package recall

import (
	"cmp"
	"slices"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

const shownSiteLength = 60

// Away reports whether a note of the caller's project was said in another package.
func Away(tx *gate.Tx, m *memory.Memory) bool {
	return m.Scope == tx.Project().ID && m.Package != "" && m.Package != tx.Standpoint().Package
}

// elsewhere says where a note is from, unless that is here.
func elsewhere(tx *gate.Tx, m *memory.Memory) (string, error) {
	var where string
	if Away(tx, m) {
		where = " in " + block.Shorten(m.Package, shownSiteLength) + "/"
	}
	if !episode.IsTrunk(m.Branch) && m.OffBranch(tx.Standpoint().Branch) {
		where += " on the branch " + block.Shorten(m.Branch, shownSiteLength)
	}
	abandoned, err := Abandoned(tx, m)
	switch {
	case where == "" || err != nil:
		return "", err
	case abandoned:
		return "Said" + where + ", which was abandoned; not a rule any more.", nil
	}
	return "Said" + where + ".", nil
}

// homeFirst puts the notes of the caller's package and branch ahead of those that match about as well.
func homeFirst(tx *gate.Tx, matches []gate.Match) {
	// A package outweighs the difference that a few words make, and a branch only breaks a near tie.
	const atHome, away, onBranch = 1.25, 0.8, 1.05
	here := tx.Standpoint()
	weight := func(m gate.Match) float64 {
		w := m.Score.Total
		switch {
		case m.Package == "" || here.Package == "":
		case Away(tx, m.Memory):
			w *= away
		default:
			w *= atHome
		}
		if m.Branch == here.Branch && !episode.IsTrunk(m.Branch) {
			w *= onBranch
		}
		return w
	}
	if slices.ContainsFunc(matches, func(m gate.Match) bool { return weight(m) != m.Score.Total }) {
		slices.SortStableFunc(matches, func(a, b gate.Match) int { return cmp.Compare(weight(b), weight(a)) })
	}
}
