package notebook

import (
	"context"
	"maps"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// keptDecisions is how many of a person's latest decisions can be undone.
const keptDecisions = 20

// A decision is how the notes that it changed stood before it, by id.
type decision struct {
	At     time.Time           `json:"at"`
	Before map[string]standing `json:"before"`
}

// standing is all that a decision can change of a note. It holds no text, so an erase need not look here.
type standing struct {
	Scope        memory.Scope   `json:"scope"`
	Level        memory.Level   `json:"level"`
	Status       memory.Status  `json:"status"`
	Pinned       bool           `json:"pinned,omitempty"`
	Adopted      bool           `json:"adopted,omitempty"`
	Importance   int            `json:"importance,omitempty"`
	Review       *memory.Review `json:"review,omitempty"`
	Verdict      memory.Verdict `json:"verdict,omitempty"`
	Cause        memory.Cause   `json:"cause,omitempty"`
	Conflicts    []string       `json:"conflicts,omitempty"`
	Close        []string       `json:"close,omitempty"`
	Decided      []string       `json:"decided,omitempty"`
	SupersededBy string         `json:"superseded_by,omitempty"`
	SupersededAt time.Time      `json:"superseded_at,omitzero"`
	TrashedFrom  memory.Status  `json:"trashed_from,omitempty"`
	TrashedAt    time.Time      `json:"trashed_at,omitzero"`
	StatedAt     time.Time      `json:"stated_at"`
	UsedAt       time.Time      `json:"used_at"`
	// A note that had none of these can have inherited them from one that it replaced.
	Keyed    bool `json:"keyed,omitempty"`
	Tagged   bool `json:"tagged,omitempty"`
	Labelled bool `json:"labelled,omitempty"`
}

func standingOf(m *memory.Memory) standing {
	return standing{
		m.Scope, m.Level, m.Status, m.Pinned, m.Adopted, m.Importance, m.Review, m.Verdict, m.Cause, m.Conflicts, m.Close, m.Decided,
		m.SupersededBy, m.SupersededAt, m.TrashedFrom, m.TrashedAt, m.StatedAt, m.UsedAt, m.Key != "", len(m.Tags) > 0, len(m.Labels) > 0,
	}
}

func (s standing) putBack(tx *gate.Tx, m *memory.Memory) error {
	moved := m.Scope != s.Scope
	m.Scope, m.Level, m.Status, m.Pinned, m.Importance = s.Scope, s.Level, s.Status, s.Pinned, s.Importance
	m.Review, m.Verdict, m.Cause, m.Conflicts, m.Close, m.Decided = s.Review, s.Verdict, s.Cause, s.Conflicts, s.Close, s.Decided
	m.SupersededBy, m.SupersededAt, m.TrashedFrom, m.TrashedAt = s.SupersededBy, s.SupersededAt, s.TrashedFrom, s.TrashedAt
	m.StatedAt, m.UsedAt, m.Adopted = s.StatedAt, s.UsedAt, s.Adopted
	if !s.Keyed {
		m.Key = ""
	}
	if !s.Tagged {
		m.Tags = nil
	}
	if !s.Labelled {
		m.Labels = nil
	}
	if moved {
		recall.Recite(tx, m)
	}
	return tx.Save(store.ActionUndo, m)
}

func decisionsOf(tx *gate.Tx) string { return "decisions " + tx.Caller().Account }

// undoable returns decide, which then also notes how to take back what it changes.
func undoable(decide func(*gate.Tx) (recall.Entries, error)) func(*gate.Tx) (recall.Entries, error) {
	return func(tx *gate.Tx) (recall.Entries, error) {
		made := decision{At: tx.Now(), Before: map[string]standing{}}
		result, err := decide(tx.Watching(func(stored *memory.Memory) {
			if _, seen := made.Before[stored.ID]; !seen {
				made.Before[stored.ID] = standingOf(stored)
			}
		}))
		if err != nil {
			return result, err
		}
		var decisions []decision
		if err := tx.State(decisionsOf(tx), &decisions); err != nil {
			return result, err
		}
		return result, tx.SetState(decisionsOf(tx), slices.Insert(decisions[:min(len(decisions), keptDecisions-1)], 0, made))
	}
}

// UndoDecision takes back the caller's latest Decide or Settle that changed a note, and returns the notes
// that it puts back. It fails with memory.Changed if one of them has changed since.
func (room *Room) UndoDecision(ctx context.Context, caller gate.Caller, req gate.IDRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequirePerson("undo a decision"); err != nil {
			return recall.Entries{}, err
		}
		note, err := tx.GetNote(req.ID)
		if err != nil {
			return recall.Entries{}, err
		}
		var decisions []decision
		if err := tx.State(decisionsOf(tx), &decisions); err != nil {
			return recall.Entries{}, err
		}
		i := slices.IndexFunc(decisions, func(d decision) bool { return d.Before[note.ID].Status != "" })
		if i < 0 {
			return recall.Entries{}, memory.Errorf(memory.NotFound, "none of your last %d decisions changed %s; edit or restore it instead", keptDecisions, note.ID)
		}
		made := decisions[i]
		ids := slices.Sorted(maps.Keys(made.Before))
		if err := tx.RequireUnchanged(ids, gate.Unchanged{IfUpdatedAt: made.At}); err != nil {
			return recall.Entries{}, err
		}
		if err := tx.SetState(decisionsOf(tx), slices.Delete(decisions, i, i+1)); err != nil {
			return recall.Entries{}, err
		}
		return changeEach(tx, ids, func(m *memory.Memory) (bool, error) { return true, made.Before[m.ID].putBack(tx, m) })
	})
}
