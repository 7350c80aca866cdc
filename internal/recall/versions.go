package recall

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// History returns every version of a note's fact, oldest first.
func (room *Room) History(ctx context.Context, caller gate.Caller, req gate.IDRequest) (Entries, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Entries, error) {
		m, err := tx.Get(req.ID)
		if err = cmp.Or(tx.RequireAgentOn(), err); err != nil {
			return Entries{}, err
		}
		versions, err := VersionsOf(tx, m)
		if err != nil {
			return Entries{}, err
		}
		return EntriesOf(tx, versions)
	})
}

// VersionsOf returns m itself and every other version of its fact, oldest first.
func VersionsOf(tx *gate.Tx, m *memory.Memory) ([]*memory.Memory, error) {
	current, err := CurrentVersion(tx, m, time.Time{})
	if err != nil {
		return nil, err
	}
	versions, err := Ancestry(tx, cmp.Or(current, m))
	for i, version := range versions {
		if version.ID == m.ID {
			versions[i] = m
		}
	}
	return versions, err
}

// Ancestry returns all that m replaced, directly or not, oldest first, and then m.
func Ancestry(tx *gate.Tx, m *memory.Memory) ([]*memory.Memory, error) {
	all := []*memory.Memory{m}
	// An imported file can hold a loop.
	seen := map[string]bool{m.ID: true}
	for i := 0; i < len(all); i++ {
		earlier, err := Predecessors(tx, all[i])
		if err != nil {
			return nil, err
		}
		for _, version := range slices.Backward(earlier) {
			if !seen[version.ID] {
				seen[version.ID], all = true, append(all, version)
			}
		}
	}
	slices.Reverse(all)
	slices.SortStableFunc(all[:len(all)-1], func(a, b *memory.Memory) int { return a.StatedAt.Compare(b.StatedAt) })
	return all, nil
}

// Predecessors returns the notes that m directly superseded. An imported note can name any id as
// its successor, so only those on m's own shelf count.
func Predecessors(tx *gate.Tx, m *memory.Memory) ([]*memory.Memory, error) {
	earlier, err := tx.Predecessors(m.ID)
	return slices.DeleteFunc(earlier, func(version *memory.Memory) bool { return store.ShelfOf(version) != store.ShelfOf(m) }), err
}

// CurrentVersion follows m's successors to the version that held at a time, or holds now if that is zero.
// It returns nil if the trail ends at a note that is gone.
func CurrentVersion(tx *gate.Tx, m *memory.Memory, asOf time.Time) (*memory.Memory, error) {
	seen := map[string]bool{}
	for m != nil && m.SupersededBy != "" && (asOf.IsZero() || !m.SupersededAt.After(asOf)) {
		if seen[m.ID] {
			return nil, nil
		}
		seen[m.ID] = true
		found, err := tx.GetAll(m.SupersededBy)
		if err != nil {
			return nil, err
		}
		m = found[m.SupersededBy]
	}
	return m, nil
}
