package notebook

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// supportTurns is how many of the user's latest turns may support an agent's write.
const supportTurns = 30

// supportingTurn returns the id of the user's latest turn that says what content says.
func supportingTurn(tx *gate.Tx, content string) (id string, supported bool, err error) {
	if !tx.Caller().Witnessed || !tx.Caller().Writer.IsModel() {
		return "", false, nil
	}
	turns, err := tx.UserTurns(supportTurns)
	for _, turn := range turns {
		if statement.Supports(turn.Content, content) {
			return turn.ID, true, nil
		}
	}
	return "", false, err
}

// needsSupport reports whether a write is a model's, and makes or replaces a protected note.
func needsSupport(tx *gate.Tx, note, repeat *memory.Memory, c Change) bool {
	if !tx.Caller().Writer.IsModel() {
		return false
	}
	if slices.ContainsFunc(c.Replaces, memory.Protected) {
		return true
	}
	if repeat != nil && repeat.Status == memory.StatusActive {
		return note.Pinned && !repeat.Pinned || note.Level.Standing() && !repeat.Level.Standing()
	}
	return memory.Protected(note) || repeat != nil && memory.Protected(repeat)
}

// hold keeps an unsupported write as an ordinary note of the project, with what it asked for.
func hold(tx *gate.Tx, note *memory.Memory, asked Change, d *Draft) (Remembered, error) {
	note.Review = &memory.Review{Held: true, Global: note.Scope == memory.Global, Pinned: note.Pinned}
	if note.Level.Standing() {
		note.Review.Level, note.Level = note.Level, memory.LevelFact
	}
	// Without its key it cannot stand in for the protected note, nor be mistaken for it later.
	note.Pinned, note.Key, note.Review.Supersedes = false, "", memory.IDs(asked.Replaces)
	if note.Scope == memory.Global && tx.Caller().Account != "" {
		return holdPrivately(tx, note, d)
	}
	var err error
	if note.Scope, err = tx.OwnScope(); err != nil {
		return Remembered{}, err
	}
	repeat, err := repeated(tx, note)
	if err != nil {
		return Remembered{}, err
	}
	if repeat != nil && memory.Protected(repeat) && repeat.Status != memory.StatusActive {
		repeat = nil
	}
	return confirmOrAdd(tx, note, repeat, Change{}, d)
}

// guardRetirement is asked before a note is trashed or made stale. An agent may do that to a
// protected note, since it can be undone, but it is listed for review.
func guardRetirement(tx *gate.Tx, m *memory.Memory) error {
	switch {
	case !tx.Caller().Writer.IsModel():
	case m.Pinned && tx.Caller().Writer != memory.WriterAgent:
		return memory.Errorf(memory.Forbidden, "%s is pinned; only the user or their agent can change it", m.ID)
	case memory.Protected(m):
		m.Review = cmp.Or(m.Review, &memory.Review{})
	}
	return nil
}

// DecideRequest approves or rejects agents' writes that are listed for review.
type DecideRequest struct {
	IDs     []string `json:"ids"`
	Approve bool     `json:"approve"`
}

// Decide settles reviews. Approving gives a held note what its writer asked for. Rejecting undoes
// the write: a note that the agent retired comes back, and any other goes to the trash, with
// what it replaced reinstated.
func (room *Room) Decide(ctx context.Context, caller gate.Caller, req DecideRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequirePerson("approve or reject a write"); err != nil {
			return recall.Entries{}, err
		}
		return changeEach(tx, req.IDs, func(m *memory.Memory) (bool, error) {
			review := m.Review
			if review == nil {
				return false, memory.Errorf(memory.Invalid, "%s awaits no review; `bowhead review` lists those that do", m.ID)
			}
			m.Review = nil
			if req.Approve {
				return true, approve(tx, m, review)
			}
			return true, reject(tx, m, review)
		})
	})
}

func approve(tx *gate.Tx, m *memory.Memory, review *memory.Review) error {
	if heldPrivately(m.Scope, review) && m.Status == memory.StatusArchived {
		m.Status, m.UsedAt = memory.StatusActive, tx.Now()
	}
	if review.Global {
		if err := move(tx, m, memory.Global); err != nil {
			return err
		}
	}
	m.Level, m.Pinned = cmp.Or(review.Level, m.Level), m.Pinned || review.Pinned
	asked, err := tx.GetAll(review.Supersedes...)
	if err != nil {
		return err
	}
	for _, id := range review.Supersedes {
		if old := asked[id]; old != nil && !memory.Retired(old.Status) && !memory.Retired(m.Status) && old.Scope == m.Scope && old.ID != m.ID {
			inherit(m, old, review.Level != "")
			if err := Supersede(tx, old, m); err != nil {
				return err
			}
		}
	}
	return tx.Save(store.ActionReview, m)
}

func reject(tx *gate.Tx, m *memory.Memory, review *memory.Review) error {
	if m.Status == memory.StatusSuperseded || review.Held && m.Status == memory.StatusTrashed {
		return tx.Save(store.ActionReview, m)
	}
	if m.Status != memory.StatusActive && !review.Held {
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
	return Trash(tx, m)
}
