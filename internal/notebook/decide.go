package notebook

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// DecideRequest approves or rejects changes that are listed for review.
type DecideRequest struct {
	IDs     []string `json:"ids"`
	Approve bool     `json:"approve"`
	gate.Unchanged
}

// Decide settles reviews. Approving gives a held note what its writer asked for, and links the notes
// that it contradicts. Rejecting undoes the change: a note that a model retired comes back, and any
// other goes to the trash, with what it replaced reinstated.
func (room *Room) Decide(ctx context.Context, caller gate.Caller, req DecideRequest) (recall.Entries, error) {
	rivals, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (map[string][]string, error) {
		if err := tx.RequirePerson("approve or reject a write"); err != nil || !req.Approve || len(req.IDs) > memory.MaxBulk {
			return nil, err
		}
		return rivalsOfHeld(tx, req.IDs)
	})
	if err != nil {
		return recall.Entries{}, err
	}
	return gate.Write(ctx, room.gate, caller, undoable(func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequireUnchanged(req.IDs, req.Unchanged); err != nil {
			return recall.Entries{}, err
		}
		return changeEach(tx, req.IDs, func(m *memory.Memory) (bool, error) {
			review := m.Review
			m.Review = nil
			switch {
			case review == nil && m.Level.Standing() && m.Status == memory.StatusActive && !episode.IsTrunk(m.Branch) && !m.Adopted:
				// Whether its branch is abandoned shows only from inside the project, and the person may not be there.
				if req.Approve {
					m.Adopted = true
					return true, tx.Save(store.ActionReview, m)
				}
				return true, reject(tx, m, &memory.Review{})
			case review == nil:
				return false, memory.Errorf(memory.Invalid, "%s awaits no review; `bowhead review` lists those that do", m.ID)
			case req.Approve:
				return true, approve(tx, m, review, rivals[m.ID])
			}
			return true, reject(tx, m, review)
		})
	}))
}

// rivalsOfHeld returns, by id, the notes that are most like each held one.
func rivalsOfHeld(tx *gate.Tx, ids []string) (map[string][]string, error) {
	rivals := map[string][]string{}
	for _, id := range ids {
		m, err := tx.Get(id)
		if err != nil {
			return nil, err
		}
		if m.Review == nil || !m.Review.Held {
			continue
		}
		matches, err := recall.SimilarNotes(tx, set.Union([]memory.Scope{memory.Global}, []memory.Scope{m.Scope}), m, meaning.Embedding{}, recall.SimilarCandidates)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			rivals[m.ID] = append(rivals[m.ID], match.ID)
		}
	}
	return rivals, nil
}

func approve(tx *gate.Tx, m *memory.Memory, review *memory.Review, rivals []string) error {
	if (review.Offered || heldPrivately(m.Scope, review)) && m.Status == memory.StatusArchived {
		m.Status, m.UsedAt = memory.StatusActive, tx.Now()
	}
	if review.Global {
		if err := move(tx, m, memory.Global); err != nil {
			return err
		}
	}
	m.Level, m.Pinned = cmp.Or(review.Level, m.Level), m.Pinned || review.Pinned
	found, err := tx.GetAll(slices.Concat(review.Supersedes, rivals)...)
	if err != nil {
		return err
	}
	for _, id := range review.Supersedes {
		if old := found[id]; old != nil && !memory.Retired(old.Status) && !memory.Retired(m.Status) && old.Scope == m.Scope && old.ID != m.ID {
			inherit(tx, m, old, review.Level != "")
			if err := Supersede(tx, old, m); err != nil {
				return err
			}
		}
	}
	var change Change
	for _, id := range rivals {
		if other := found[id]; other != nil && m.Status == memory.StatusActive && len(change.conflicts) < maxConflicts && contradicts(m, other) {
			change.conflicts = append(change.conflicts, other)
		}
	}
	// No comparison is asked for, since the person is there to decide.
	if err := change.linkConflicts(tx, m); err != nil {
		return err
	}
	return tx.Save(store.ActionReview, m)
}

func contradicts(m, other *memory.Memory) bool {
	if other.Status != memory.StatusActive || !SameSubject(m, other) || slices.Contains(m.Decided, other.ID) {
		return false
	}
	return statement.Relate(other.Content, m.Content) >= statement.Conflicts ||
		m.Level.Standing() && other.Level.Standing() && statement.Contradicts(other.Content, m.Content)
}

func reject(tx *gate.Tx, m *memory.Memory, review *memory.Review) error {
	switch {
	case review.Replaced && m.Status == memory.StatusSuperseded:
		return reinstateBeside(tx, m)
	case m.Status == memory.StatusSuperseded || review.Held && m.Status == memory.StatusTrashed:
		return tx.Save(store.ActionReview, m)
	case m.Status != memory.StatusActive && !review.Held:
		m.Status, m.Verdict, m.TrashedFrom, m.TrashedAt = memory.StatusActive, "", "", time.Time{}
		return tx.Save(store.ActionRestore, m)
	}
	replaced, err := recall.Predecessors(tx, m)
	if err != nil {
		return err
	}
	for _, old := range replaced {
		if old.Status == memory.StatusSuperseded {
			if err := reinstate(tx, old); err != nil {
				return err
			}
		}
	}
	m.Cause = memory.CauseRejected
	return Trash(tx, m)
}

// SettleRequest decides a possible conflict between two notes.
type SettleRequest struct {
	Keep  string `json:"keep"`
	Other string `json:"other"`
	// Both says that the two do not contradict each other. Otherwise Keep supersedes Other.
	Both bool `json:"both,omitempty"`
	gate.Unchanged
}

// Settle ends a possible conflict, and returns the two notes.
func (room *Room) Settle(ctx context.Context, caller gate.Caller, req SettleRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, undoable(func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequirePerson("settle a conflict this way"); err != nil {
			return recall.Entries{}, err
		}
		if err := tx.RequireUnchanged([]string{req.Keep, req.Other}, req.Unchanged); err != nil {
			return recall.Entries{}, err
		}
		keep, err := tx.GetNote(req.Keep)
		if err != nil {
			return recall.Entries{}, err
		}
		other, err := tx.GetNote(req.Other)
		if err != nil {
			return recall.Entries{}, err
		}
		if keep.ID == other.ID || keep.Scope != other.Scope || memory.Retired(keep.Status) || memory.Retired(other.Status) {
			return recall.Entries{}, memory.Errorf(memory.Invalid, "name two different current notes of one scope; `bowhead review` lists the open conflicts")
		}
		if req.Both {
			keep.Conflicts, other.Conflicts = set.Without(keep.Conflicts, other.ID), set.Without(other.Conflicts, keep.ID)
			keep.Close, other.Close = set.Without(keep.Close, other.ID), set.Without(other.Close, keep.ID)
			keep.Decided, other.Decided = set.Union(keep.Decided, []string{other.ID}), set.Union(other.Decided, []string{keep.ID})
			err = tx.Save(store.ActionLink, other)
		} else {
			// Its date stays, so that an undo finds the two in their old order.
			keep.Status, keep.Verdict, keep.UsedAt, other.Cause = memory.StatusActive, memory.VerdictConfirmed, tx.Now(), memory.CauseSettled
			err = Supersede(tx, other, keep)
		}
		if err != nil {
			return recall.Entries{}, err
		}
		if err := tx.Save(store.ActionLink, keep); err != nil {
			return recall.Entries{}, err
		}
		return recall.EntriesOf(tx, []*memory.Memory{keep, other})
	}))
}
