package notebook

import (
	"cmp"
	"context"
	"strings"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// Patch is a change to a note. A nil or empty field stays as it is.
type Patch struct {
	// Content keeps the note's id; the old wording becomes an earlier version.
	Content *string      `json:"content,omitempty"`
	Level   memory.Level `json:"level,omitempty"`
	// Status is active, stale or archived.
	Status memory.Status `json:"status,omitempty"`
	// Verdict confirms the note, trashes it as wrong, or makes it stale as outdated.
	Verdict memory.Verdict `json:"verdict,omitempty"`
	// Global moves the note to the global scope, or from there to the caller's project.
	Global      *bool     `json:"global,omitempty"`
	Title       *string   `json:"title,omitempty"`
	Tags        *[]string `json:"tags,omitempty"`
	Keywords    *[]string `json:"keywords,omitempty"`
	Labels      *[]string `json:"labels,omitempty"`
	Importance  *int      `json:"importance,omitempty"`
	Subcategory *string   `json:"subcategory,omitempty"`
	Goal        *string   `json:"goal,omitempty"`
	Pinned      *bool     `json:"pinned,omitempty"`
	Key         *string   `json:"key,omitempty"`
}

// UpdateRequest applies one patch to some notes.
type UpdateRequest struct {
	IDs []string `json:"ids"`
	// Quotes are the user's words that an agent's change to a protected note rests on.
	Quotes []string `json:"quotes,omitempty"`
	Patch
	gate.Unchanged
}

// Updated holds the notes as they now are.
type Updated struct {
	recall.Entries
	Redacted gate.Redacted `json:"redacted,omitempty"`
	// Held is true if an agent's change awaits approval.
	Held bool `json:"held,omitempty"`
}

// Update changes notes: all of them or, on an error, none.
func (room *Room) Update(ctx context.Context, caller gate.Caller, req UpdateRequest) (Updated, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Updated, err error) {
		if err := tx.RequireAgentOn(); err != nil {
			return result, err
		}
		if err := req.Check(); err != nil {
			return result, err
		}
		if err := tx.RequireUnchanged(req.IDs, req.Unchanged); err != nil {
			return result, err
		}
		result.Entries, err = changeEach(tx, req.IDs, func(m *memory.Memory) (bool, error) {
			err := update(tx, m, req, &result.Redacted)
			result.Held = result.Held || err == nil && m.Review != nil && m.Review.Held
			return true, err
		})
		return result, err
	})
}

// update applies a patch and leaves the outcome in m, which is a new note if the change was held.
func update(tx *gate.Tx, m *memory.Memory, req UpdateRequest, redacted *gate.Redacted) error {
	patch := req.Patch
	if m.IsTurn() {
		return memory.Errorf(memory.Invalid, "%s is a turn, which stays word for word; remember a note instead", m.ID)
	}
	if memory.Retired(m.Status) {
		return memory.Errorf(memory.Invalid, "%s is %s; change its current version, or bring it back first", m.ID, m.Status)
	}
	old := *m
	if err := patch.applyTo(m); err != nil {
		return err
	}
	tx.RedactMemory(m, redacted)
	// Confirming makes a note active again. That is set here so that guardUpdate sees it.
	if verdict, _ := memory.ParseVerdict(string(patch.Verdict)); verdict == memory.VerdictConfirmed {
		m.Status = memory.StatusActive
	}
	scope, err := patchedScope(tx, m, patch)
	if err != nil {
		return err
	}
	if proceed, err := guardUpdate(tx, &old, m, &scope, req.Quotes); !proceed || err != nil {
		return err
	}
	if m.Content != old.Content {
		if err := keepVersion(tx, old, m); err != nil {
			return err
		}
	}
	if scope != m.Scope {
		if err := move(tx, m, scope); err != nil {
			return err
		}
	}
	return saveWithVerdict(tx, &old, m, patch.Verdict)
}

func (p Patch) applyTo(m *memory.Memory) (err error) {
	assign(&m.Content, p.Content)
	assign(&m.Title, p.Title)
	assign(&m.Tags, p.Tags)
	assign(&m.Keywords, p.Keywords)
	assign(&m.Labels, p.Labels)
	assign(&m.Importance, p.Importance)
	assign(&m.Subcategory, p.Subcategory)
	assign(&m.Goal, p.Goal)
	assign(&m.Pinned, p.Pinned)
	assign(&m.Key, p.Key)
	m.Key = memory.NormalKey(m.Key)
	if p.Content != nil {
		m.Content = strings.TrimSpace(m.Content)
	}
	m.Level, err = noteLevel(cmp.Or(p.Level, m.Level))
	if err != nil {
		return err
	}
	m.Status, err = memory.ParseStatus(string(cmp.Or(p.Status, m.Status)))
	if err != nil {
		return err
	}
	if memory.Retired(m.Status) {
		return memory.Errorf(memory.Invalid, "a note cannot be set to %s; use active, stale or archived, or forget it", m.Status)
	}
	return memory.Check(m)
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func patchedScope(tx *gate.Tx, m *memory.Memory, patch Patch) (memory.Scope, error) {
	switch {
	case patch.Global == nil || *patch.Global == (m.Scope == memory.Global):
		return m.Scope, nil
	case *patch.Global:
		return memory.Global, nil
	}
	return tx.OwnScope()
}

// guardUpdate applies the rule for a model's writes to protected notes. It may take back a part
// of the change, or hold the whole of it as a new note, in which case the update is done.
func guardUpdate(tx *gate.Tx, old, m *memory.Memory, scope *memory.Scope, quotes []string) (proceed bool, err error) {
	if !tx.Caller().Writer.IsModel() {
		return true, nil
	}
	if old.Pinned && tx.Caller().Writer != memory.WriterAgent {
		return false, guardRetirement(tx, old)
	}
	wanted := *m
	wanted.Scope = *scope
	rewrites := memory.Protected(old) && m.Content != old.Content
	raises := wanted.Scope == memory.Global && old.Scope != memory.Global || m.Pinned && !old.Pinned ||
		m.Level.Standing() && !old.Level.Standing() || memory.Protected(old) && m.Status == memory.StatusActive && old.Status != m.Status
	lowers := memory.Protected(old) && (wanted.Scope != old.Scope || m.Level != old.Level || m.Pinned != old.Pinned)
	if !rewrites && !raises && !lowers {
		return true, nil
	}
	if !tx.Caller().Witnessed {
		m.Review = &memory.Review{}
		return true, nil
	}
	s, err := supportFor(tx, m.Content, quotes)
	switch {
	case err != nil:
		return false, err
	case s.wording == m.Content:
	case s.wording != "" && (rewrites || raises) && statement.Overlap(s.wording, m.Content) > 0:
		m.Content = s.wording
	default:
		s.wording = ""
	}
	if s.wording != "" {
		if rewrites && statement.Overlap(old.Content, m.Content) == 0 {
			m.Review = &memory.Review{}
		}
		return true, nil
	}
	if !memory.Protected(old) {
		m.Review = &memory.Review{Held: true, Global: wanted.Scope == memory.Global, Pinned: m.Pinned}
		if m.Level.Standing() {
			m.Review.Level, m.Level = m.Level, old.Level
		}
		m.Pinned, *scope = false, old.Scope
		return true, nil
	}
	if !rewrites {
		return false, memory.Errorf(memory.Forbidden, "the user has not asked for this change to %s; they can make it with `bowhead edit`", m.ID)
	}
	wanted.Num, wanted.ID, wanted.Conflicts, wanted.Close, wanted.Decided, wanted.Scope = 0, memory.NewID(tx.Now()), nil, nil, nil, old.Scope
	wanted.CreatedAt, wanted.StatedAt, wanted.UsedAt = tx.Now(), tx.Now(), tx.Now()
	wanted.Source = memory.Source{Writer: tx.Caller().Writer, Author: tx.Caller().Account, Session: tx.Caller().Session}
	held, err := hold(tx, &wanted, Change{Replaces: []*memory.Memory{old}}, &Draft{})
	*m = held.Entry.Memory
	return false, err
}

func saveWithVerdict(tx *gate.Tx, old, m *memory.Memory, verdict memory.Verdict) (err error) {
	if verdict != "" {
		if verdict, err = memory.ParseVerdict(string(verdict)); err != nil {
			return err
		}
		m.Verdict = verdict
	}
	switch verdict {
	case memory.VerdictConfirmed:
		confirm(tx, m, tx.Now())
		recall.Recite(tx, m)
		adopt(tx, m)
		return tx.Save(store.ActionConfirm, m)
	case memory.VerdictWrong:
		return Trash(tx, m)
	case memory.VerdictOutdated:
		m.Status = memory.StatusStale
	}
	switch m.Status {
	case old.Status:
	case memory.StatusActive:
		m.Verdict, m.UsedAt = "", tx.Now()
	default:
		if err := guardRetirement(tx, m); err != nil {
			return err
		}
		if err := tx.Unlink(m); err != nil {
			return err
		}
	}
	return tx.Save(store.ActionUpdate, m)
}

// confirm records that m held at a time, and revives it.
func confirm(tx *gate.Tx, m *memory.Memory, at time.Time) {
	if m.LastSaid().After(tx.Now()) {
		// A wrong clock dated it.
		m.StatedAt, m.ConfirmedAt, m.UsedAt = memory.Earliest(m.StatedAt, at), at, at
	}
	m.Status, m.Verdict = memory.StatusActive, memory.VerdictConfirmed
	m.ConfirmedAt, m.UsedAt = memory.Latest(m.ConfirmedAt, at), memory.Latest(m.UsedAt, at)
	m.Uses++
}

// Check refuses a change that no note would take.
func (r UpdateRequest) Check() error {
	if r.Patch == (Patch{}) {
		return memory.Errorf(memory.Invalid, "no change was given; name a field to change")
	}
	if err := r.applyTo(&memory.Memory{Content: "any", Level: memory.LevelFact, Status: memory.StatusActive}); err != nil {
		return err
	}
	if r.Verdict != "" {
		if _, err := memory.ParseVerdict(string(r.Verdict)); err != nil {
			return err
		}
	}
	return checkQuotes(r.Quotes)
}
