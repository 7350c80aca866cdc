package engine

import (
	"cmp"
	"context"
	"strings"
	"time"

	"bowhead/internal/memory"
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
	Patch
}

// Updated holds the notes as they now are.
type Updated struct {
	Entries
	Redacted Redacted `json:"redacted,omitempty"`
	// Held is true if an agent's change awaits approval.
	Held bool `json:"held,omitempty"`
}

// Update changes notes: all of them or, on an error, none.
func (e *Engine) Update(ctx context.Context, caller Caller, req UpdateRequest) (Updated, error) {
	return write(ctx, e, caller, func(g *gate) (result Updated, err error) {
		if err := g.requireAgentOn(); err != nil {
			return result, err
		}
		if err := req.Check(); err != nil {
			return result, err
		}
		result.Entries, err = g.changeEach(req.IDs, func(m *memory.Memory) (bool, error) {
			err := g.update(m, req.Patch, &result.Redacted)
			result.Held = result.Held || err == nil && m.Review != nil && m.Review.Held
			return true, err
		})
		return result, err
	})
}

// update applies a patch and leaves the outcome in m, which is a new note if the change was held.
func (g *gate) update(m *memory.Memory, patch Patch, redacted *Redacted) error {
	if m.IsTurn() {
		return memory.Errorf(memory.Invalid, "%s is a turn, which stays word for word; remember a note instead", m.ID)
	}
	if retired(m.Status) {
		return memory.Errorf(memory.Invalid, "%s is %s; change its current version, or bring it back first", m.ID, m.Status)
	}
	old := *m
	if err := patch.applyTo(m); err != nil {
		return err
	}
	g.redactMemory(m, redacted)
	// Confirming revives, which the guard has to see.
	if verdict, _ := memory.ParseVerdict(string(patch.Verdict)); verdict == memory.VerdictConfirmed {
		m.Status = memory.StatusActive
	}
	scope, err := g.patchedScope(m, patch)
	if err != nil {
		return err
	}
	if proceed, err := g.guardUpdate(&old, m, &scope); !proceed || err != nil {
		return err
	}
	if m.Content != old.Content {
		if err := g.keepVersion(old, m); err != nil {
			return err
		}
	}
	if scope != m.Scope {
		if err := g.move(m, scope); err != nil {
			return err
		}
	}
	return g.saveWithVerdict(&old, m, patch.Verdict)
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
	m.Key = normalKey(m.Key)
	if p.Content != nil {
		m.Content = strings.TrimSpace(m.Content)
	}
	if m.Level, err = noteLevel(cmp.Or(p.Level, m.Level)); err != nil {
		return err
	}
	if m.Status, err = memory.ParseStatus(string(cmp.Or(p.Status, m.Status))); err != nil {
		return err
	}
	if retired(m.Status) {
		return memory.Errorf(memory.Invalid, "a note cannot be set to %s; use active, stale or archived, or forget it", m.Status)
	}
	return checkMemory(m)
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (g *gate) patchedScope(m *memory.Memory, patch Patch) (memory.Scope, error) {
	switch {
	case patch.Global == nil || *patch.Global == (m.Scope == memory.Global):
		return m.Scope, nil
	case *patch.Global:
		return memory.Global, nil
	}
	return g.ownScope()
}

// guardUpdate applies the rule for a model's writes to protected notes. It may take back a part
// of the change, or hold the whole of it as a new note, in which case the update is done.
func (g *gate) guardUpdate(old, m *memory.Memory, scope *memory.Scope) (proceed bool, err error) {
	if !g.caller.Writer.IsModel() {
		return true, nil
	}
	if old.Pinned && g.caller.Writer != memory.WriterAgent {
		return false, g.guardRetirement(old)
	}
	wanted := *m
	wanted.Scope = *scope
	rewrites := protected(old) && m.Content != old.Content
	raises := wanted.Scope == memory.Global && old.Scope != memory.Global || m.Pinned && !old.Pinned ||
		m.Level.Standing() && !old.Level.Standing() || protected(old) && m.Status == memory.StatusActive && old.Status != m.Status
	lowers := protected(old) && (wanted.Scope != old.Scope || m.Level != old.Level || m.Pinned != old.Pinned)
	if !rewrites && !raises && !lowers {
		return true, nil
	}
	if !g.caller.Witnessed {
		m.Review = &memory.Review{}
		return true, nil
	}
	if _, supported, err := g.supportingTurn(m.Content); supported || err != nil {
		return true, err
	}
	if !protected(old) {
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
	wanted.Num, wanted.ID, wanted.Conflicts, wanted.Scope = 0, memory.NewID(g.now), nil, old.Scope
	wanted.CreatedAt, wanted.StatedAt, wanted.UsedAt = g.now, g.now, g.now
	wanted.Source = memory.Source{Writer: g.caller.Writer, Author: g.caller.Account, Session: g.caller.Session}
	held, err := g.hold(&wanted, change{replaces: []*memory.Memory{old}}, &draft{})
	*m = held.Entry.Memory
	return false, err
}

// keepVersion stores a note's old wording as the version that its new wording supersedes.
func (g *gate) keepVersion(old memory.Memory, m *memory.Memory) error {
	m.StatedAt, m.UsedAt, m.Verdict = latest(g.now, old.StatedAt), g.now, ""
	m.Source = memory.Source{Writer: g.caller.Writer, Author: g.caller.Account, Session: g.caller.Session, Origin: old.Origin}
	g.recite(m)
	earlier, err := g.predecessors(m)
	if err != nil {
		return err
	}
	old.Num, old.ID, old.Conflicts, old.Review = 0, memory.NewID(old.StatedAt), nil, nil
	old.Status, old.SupersededBy, old.SupersededAt = memory.StatusSuperseded, m.ID, m.StatedAt
	for _, version := range earlier {
		version.SupersededBy = old.ID
		if err := g.save(store.ActionSupersede, version, nil); err != nil {
			return err
		}
	}
	return g.save(store.ActionSupersede, &old, nil)
}

func (g *gate) saveWithVerdict(old, m *memory.Memory, verdict memory.Verdict) (err error) {
	if verdict != "" {
		if verdict, err = memory.ParseVerdict(string(verdict)); err != nil {
			return err
		}
		m.Verdict = verdict
	}
	switch verdict {
	case memory.VerdictConfirmed:
		confirm(m, g.now)
		g.recite(m)
		g.adopt(m)
		return g.save(store.ActionConfirm, m, nil)
	case memory.VerdictWrong:
		return g.trash(m)
	case memory.VerdictOutdated:
		m.Status = memory.StatusStale
	}
	switch m.Status {
	case old.Status:
	case memory.StatusActive:
		m.Verdict, m.UsedAt = "", g.now
	default:
		if err := cmp.Or(g.guardRetirement(m), g.unlink(m)); err != nil {
			return err
		}
	}
	return g.save(store.ActionUpdate, m, nil)
}

// confirm records that m held at a time, and revives it.
func confirm(m *memory.Memory, at time.Time) {
	m.Status, m.Verdict = memory.StatusActive, memory.VerdictConfirmed
	m.ConfirmedAt, m.UsedAt = latest(m.ConfirmedAt, at), latest(m.UsedAt, at)
	m.Uses++
}
