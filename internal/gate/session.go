package gate

import (
	"math"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// OwnSession returns the caller's session, which may not be stored yet, or nil if it has none.
func (tx *Tx) OwnSession() (*memory.Session, error) {
	if tx.session != nil || tx.caller.Session == "" {
		return tx.session, nil
	}
	session, err := tx.store.Session(tx.caller.Account, tx.caller.Session)
	if err != nil {
		return nil, err
	}
	if session == nil {
		session = &memory.Session{
			ID: tx.caller.Session, Author: tx.caller.Account, Scope: tx.project.ID, CreatedAt: tx.now,
			Parent: tx.caller.Parent, SeedLength: tx.caller.SeedLength,
		}
		if tx.caller.Subagent {
			// A subagent's writes may rest on anything that the user says to the parent, even later.
			session.SeedLength = math.MaxInt64
		}
	}
	tx.session = session
	return session, nil
}

// Span is the part of one session that belongs to the caller's conversation.
type Span struct {
	*memory.Session
	// Below is the position at which the conversation left the session.
	Below int64
}

// Lineage returns the caller's session and then those that it was forked from.
func (tx *Tx) Lineage() ([]Span, error) {
	session, err := tx.OwnSession()
	var spans []Span
	// A host could name a session as its own ancestor.
	seen := map[string]bool{}
	for below := int64(math.MaxInt64); session != nil && err == nil && !seen[session.ID]; {
		seen[session.ID] = true
		spans = append(spans, Span{session, below})
		if below = min(below, session.SeedLength); session.Parent == "" || below == 0 {
			break
		}
		session, err = tx.store.Session(tx.caller.Account, session.Parent)
	}
	return spans, err
}

// UserTurns returns the latest things that the user said in the caller's conversation, latest first.
func (tx *Tx) UserTurns(limit int) ([]*memory.Memory, error) {
	spans, err := tx.Lineage()
	if err != nil {
		return nil, err
	}
	var turns []*memory.Memory
	for _, s := range spans {
		filter := tx.Here()
		filter.Levels, filter.Statuses = []memory.Level{memory.LevelTurn}, []memory.Status{memory.StatusActive}
		filter.Session, filter.BelowPosition, filter.Speaker = s.ID, s.Below, memory.SpeakerUser
		filter.Order, filter.Limit = store.LatestTurnFirst, limit-len(turns)
		found, err := tx.store.List(filter)
		if turns = append(turns, found...); err != nil || len(turns) == limit {
			return turns, err
		}
	}
	return turns, nil
}

// WhyOff returns why memory is off for the caller, or "" if it is on.
func (tx *Tx) WhyOff() (string, error) {
	if why := tx.caller.WhyOff(tx.settings.Preferences); why != "" || !tx.caller.Writer.IsModel() && tx.caller.Session == "" {
		return why, nil
	}
	off, err := tx.SwitchedOff()
	if off {
		return SessionOff, err
	}
	return "", err
}

// SwitchedOff reports whether the caller's session is off by its own switch, an ancestor's, or startOff.
func (tx *Tx) SwitchedOff() (bool, error) {
	spans, err := tx.Lineage()
	on := !tx.settings.StartOff || tx.caller.Session == ""
	// A fork and a subagent follow their parent until they are switched themselves.
	for _, s := range spans {
		if s.On != nil {
			on = *s.On
			break
		}
	}
	return !on, err
}

// OffRecord reports whether the caller is at work on a prompt that was said while memory was off.
func (tx *Tx) OffRecord() (bool, error) {
	spans, err := tx.Lineage()
	for _, s := range spans {
		// A subagent works on its parent's prompt.
		if s.SeedLength != math.MaxInt64 {
			return s.OffRecord, err
		}
	}
	return false, err
}

// RequireOn fails with memory.Off where memory is off for the caller.
func (tx *Tx) RequireOn() error {
	why, err := tx.WhyOff()
	if why != "" {
		return memory.Errorf(memory.Off, "%s", why)
	}
	return err
}

// RequireAgentOn is RequireOn for what a person may still do where memory is off, such as looking and forgetting.
func (tx *Tx) RequireAgentOn() error {
	if tx.caller.Writer.IsModel() {
		return tx.RequireOn()
	}
	return nil
}

// RequireSession is OwnSession, and fails if the caller names none.
func (tx *Tx) RequireSession() (*memory.Session, error) {
	if tx.caller.Session == "" {
		return nil, memory.Errorf(memory.Invalid, "no session was named; give a session id")
	}
	return tx.OwnSession()
}
