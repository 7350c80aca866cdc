package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// IDRequest names one memory by its id, or the start of it.
type IDRequest struct {
	ID string `json:"id"`
}

// History returns every version of a note's fact, oldest first.
func (e *Engine) History(ctx context.Context, caller Caller, req IDRequest) (Entries, error) {
	return read(ctx, e, caller, func(g *gate) (Entries, error) {
		m, err := g.get(req.ID)
		if err = cmp.Or(g.requireAgentOn(), err); err != nil {
			return Entries{}, err
		}
		versions, err := g.versions(m)
		if err != nil {
			return Entries{}, err
		}
		return g.entries(versions)
	})
}

// versions returns m itself and every other version of its fact, oldest first.
func (g *gate) versions(m *memory.Memory) ([]*memory.Memory, error) {
	current, err := g.current(m, time.Time{})
	if err != nil {
		return nil, err
	}
	versions, err := g.ancestry(cmp.Or(current, m))
	for i, version := range versions {
		if version.ID == m.ID {
			versions[i] = m
		}
	}
	return versions, err
}

// ancestry returns all that m replaced, directly or not, oldest first, and then m.
func (g *gate) ancestry(m *memory.Memory) ([]*memory.Memory, error) {
	all := []*memory.Memory{m}
	// An imported file can hold a loop.
	seen := map[string]bool{m.ID: true}
	for i := 0; i < len(all); i++ {
		earlier, err := g.predecessors(all[i])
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

// predecessors returns the notes that m directly superseded. An imported note can name any id as
// its successor, so only those on m's own shelf count.
func (g *gate) predecessors(m *memory.Memory) ([]*memory.Memory, error) {
	earlier, err := g.tx.Predecessors(m.ID)
	return slices.DeleteFunc(earlier, func(version *memory.Memory) bool { return store.ShelfOf(version) != store.ShelfOf(m) }), err
}

// current follows m's successors to the version that held at a time, or holds now if that is zero.
// It returns nil if the trail ends at a note that is gone.
func (g *gate) current(m *memory.Memory, asOf time.Time) (*memory.Memory, error) {
	seen := map[string]bool{}
	for m != nil && m.SupersededBy != "" && (asOf.IsZero() || !m.SupersededAt.After(asOf)) {
		if seen[m.ID] {
			return nil, nil
		}
		seen[m.ID] = true
		found, err := g.getAll(m.SupersededBy)
		if err != nil {
			return nil, err
		}
		m = found[m.SupersededBy]
	}
	return m, nil
}

// Reinstate undoes wrong supersessions: each note is active again, beside the one that replaced it.
func (e *Engine) Reinstate(ctx context.Context, caller Caller, req IDsRequest) (Entries, error) {
	return write(ctx, e, caller, func(g *gate) (Entries, error) {
		if err := g.requirePerson("reinstate a note"); err != nil {
			return Entries{}, err
		}
		return g.changeEach(req.IDs, func(m *memory.Memory) (bool, error) {
			if m.Status != memory.StatusSuperseded {
				return false, memory.Errorf(memory.Invalid, "%s is %s, not superseded; `bowhead history` shows its versions", m.ID, m.Status)
			}
			return true, g.reinstate(m)
		})
	})
}

func (g *gate) reinstate(m *memory.Memory) error {
	m.Status, m.SupersededBy, m.SupersededAt, m.UsedAt = memory.StatusActive, "", time.Time{}, g.now
	return g.save(store.ActionRestore, m, nil)
}

// SettleRequest decides a possible conflict between two notes.
type SettleRequest struct {
	Keep  string `json:"keep"`
	Other string `json:"other"`
	// Both says that the two do not contradict each other. Otherwise Keep supersedes Other.
	Both bool `json:"both,omitempty"`
}

// Settle ends a possible conflict, and returns the two notes.
func (e *Engine) Settle(ctx context.Context, caller Caller, req SettleRequest) (Entries, error) {
	return write(ctx, e, caller, func(g *gate) (Entries, error) {
		keep, errKeep := g.getNote(req.Keep)
		other, errOther := g.getNote(req.Other)
		if err := cmp.Or(g.requirePerson("settle a conflict this way"), errKeep, errOther); err != nil {
			return Entries{}, err
		}
		if keep.ID == other.ID || keep.Scope != other.Scope || retired(keep.Status) || retired(other.Status) {
			return Entries{}, memory.Errorf(memory.Invalid, "name two different current notes of one scope; `bowhead review` lists the open conflicts")
		}
		var err error
		if req.Both {
			keep.Conflicts, other.Conflicts = without(keep.Conflicts, other.ID), without(other.Conflicts, keep.ID)
			err = g.save(store.ActionLink, other, nil)
		} else {
			confirm(keep, g.now)
			err = g.supersede(other, keep)
		}
		if err != nil {
			return Entries{}, err
		}
		if err := g.save(store.ActionLink, keep, nil); err != nil {
			return Entries{}, err
		}
		return g.entries([]*memory.Memory{keep, other})
	})
}
