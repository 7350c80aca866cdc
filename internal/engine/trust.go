package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// supportTurns is how many of the user's latest turns may support an agent's write.
const supportTurns = 30

// protected reports whether a note reaches every session or every project, which makes it
// worth planting for whoever controls something that an agent reads.
func protected(m *memory.Memory) bool {
	return m.Scope == memory.Global || m.Level.Standing() || m.Pinned
}

// supportingTurn returns the id of the user's latest turn that says what content says.
func (g *gate) supportingTurn(content string) (id string, supported bool, err error) {
	if !g.caller.Witnessed || !g.caller.Writer.IsModel() {
		return "", false, nil
	}
	turns, err := g.userTurns(supportTurns)
	for _, turn := range turns {
		if statement.Supports(turn.Content, content) {
			return turn.ID, true, nil
		}
	}
	return "", false, err
}

// needsSupport reports whether a write is a model's, and makes or replaces a protected note.
func (g *gate) needsSupport(note, repeat *memory.Memory, c change) bool {
	if !g.caller.Writer.IsModel() {
		return false
	}
	if slices.ContainsFunc(c.replaces, protected) {
		return true
	}
	if repeat != nil && repeat.Status == memory.StatusActive {
		return note.Pinned && !repeat.Pinned || note.Level.Standing() && !repeat.Level.Standing()
	}
	return protected(note) || repeat != nil && protected(repeat)
}

// hold keeps an unsupported write as an ordinary note of the project, with what it asked for.
func (g *gate) hold(note *memory.Memory, asked change, d *draft) (Remembered, error) {
	note.Review = &memory.Review{Held: true, Global: note.Scope == memory.Global, Pinned: note.Pinned}
	if note.Level.Standing() {
		note.Review.Level, note.Level = note.Level, memory.LevelFact
	}
	// Without its key it cannot stand in for the protected note, nor be mistaken for it later.
	note.Pinned, note.Key, note.Review.Supersedes = false, "", idsOf(asked.replaces)
	if note.Scope == memory.Global && g.caller.Account != "" {
		return g.holdPrivately(note, d)
	}
	var err error
	if note.Scope, err = g.ownScope(); err != nil {
		return Remembered{}, err
	}
	repeat, err := g.repeated(note)
	if err != nil {
		return Remembered{}, err
	}
	if repeat != nil && protected(repeat) && repeat.Status != memory.StatusActive {
		repeat = nil
	}
	return g.keep(note, repeat, change{}, d)
}

// guardRetirement is asked before a note is trashed or made stale. An agent may do that to a
// protected note, since it can be undone, but it is listed for review.
func (g *gate) guardRetirement(m *memory.Memory) error {
	switch {
	case !g.caller.Writer.IsModel():
	case m.Pinned && g.caller.Writer != memory.WriterAgent:
		return memory.Errorf(memory.Forbidden, "%s is pinned; only the user or their agent can change it", m.ID)
	case protected(m):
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
func (e *Engine) Decide(ctx context.Context, caller Caller, req DecideRequest) (Entries, error) {
	return write(ctx, e, caller, func(g *gate) (Entries, error) {
		if err := g.requirePerson("approve or reject a write"); err != nil {
			return Entries{}, err
		}
		return g.changeEach(req.IDs, func(m *memory.Memory) (bool, error) {
			review := m.Review
			if review == nil {
				return false, memory.Errorf(memory.Invalid, "%s awaits no review; `bowhead review` lists those that do", m.ID)
			}
			m.Review = nil
			if req.Approve {
				return true, g.approve(m, review)
			}
			return true, g.reject(m, review)
		})
	})
}

func (g *gate) approve(m *memory.Memory, review *memory.Review) error {
	if heldPrivately(m.Scope, review) && m.Status == memory.StatusArchived {
		m.Status, m.UsedAt = memory.StatusActive, g.now
	}
	if review.Global {
		if err := g.move(m, memory.Global); err != nil {
			return err
		}
	}
	m.Level, m.Pinned = cmp.Or(review.Level, m.Level), m.Pinned || review.Pinned
	asked, err := g.getAll(review.Supersedes...)
	if err != nil {
		return err
	}
	for _, id := range review.Supersedes {
		if old := asked[id]; old != nil && !retired(old.Status) && !retired(m.Status) && old.Scope == m.Scope && old.ID != m.ID {
			inherit(m, old, review.Level != "")
			if err := g.supersede(old, m); err != nil {
				return err
			}
		}
	}
	return g.save(store.ActionReview, m, nil)
}

func (g *gate) reject(m *memory.Memory, review *memory.Review) error {
	if m.Status == memory.StatusSuperseded || review.Held && m.Status == memory.StatusTrashed {
		return g.save(store.ActionReview, m, nil)
	}
	if m.Status != memory.StatusActive && !review.Held {
		m.Status, m.Verdict, m.TrashedFrom, m.TrashedAt = memory.StatusActive, "", "", time.Time{}
		return g.save(store.ActionRestore, m, nil)
	}
	replaced, err := g.predecessors(m)
	if err != nil {
		return err
	}
	for _, old := range replaced {
		if old.Status == memory.StatusSuperseded {
			if err := g.reinstate(old); err != nil {
				return err
			}
		}
	}
	return g.trash(m)
}
