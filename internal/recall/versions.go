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
		if err := tx.RequireAgentOn(); err != nil {
			return Entries{}, err
		}
		m, err := tx.Get(req.ID)
		if err != nil {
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
	// No version is later than its successor, whatever its clock said. An imported file can hold a loop.
	stated := map[string]time.Time{m.ID: m.StatedAt}
	for i := 0; i < len(all); i++ {
		earlier, err := Predecessors(tx, all[i])
		if err != nil {
			return nil, err
		}
		for _, version := range slices.Backward(earlier) {
			if _, seen := stated[version.ID]; !seen {
				stated[version.ID], all = memory.Earliest(version.StatedAt, stated[all[i].ID]), append(all, version)
			}
		}
	}
	slices.Reverse(all)
	slices.SortStableFunc(all[:len(all)-1], func(a, b *memory.Memory) int { return stated[a.ID].Compare(stated[b.ID]) })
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
	return trails{}.follow(tx, m, asOf)
}

// trails holds, by id, where the successors of each version led as of one time.
type trails map[string]*memory.Memory

func (t trails) follow(tx *gate.Tx, m *memory.Memory, asOf time.Time) (*memory.Memory, error) {
	var passed []string
	for m != nil && m.SupersededBy != "" && (asOf.IsZero() || !m.SupersededAt.After(asOf)) {
		if end, known := t[m.ID]; known {
			m = end
			break
		}
		// Until its end is known a trail leads nowhere, which is right for an imported loop.
		t[m.ID], passed = nil, append(passed, m.ID)
		next := m.SupersededBy
		if asOf.IsZero() {
			latest, err := tx.LatestVersion(m.ID)
			if err != nil {
				return nil, err
			}
			if latest != "" && latest != m.ID {
				next = latest
			}
		}
		found, err := tx.GetAll(next)
		if err != nil {
			return nil, err
		}
		m = found[next]
	}
	for _, id := range passed {
		t[id] = m
	}
	return m, nil
}
