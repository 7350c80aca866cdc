package engine

import (
	"cmp"
	"context"
	"math"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// maxAncestors bounds how many forks back a conversation is followed.
const maxAncestors = 16

// loadSession returns the caller's session, which may not be stored yet, or nil if it has none.
func (g *gate) loadSession() (*memory.Session, error) {
	if g.session != nil || g.caller.Session == "" {
		return g.session, nil
	}
	session, err := g.tx.Session(g.caller.Account, g.caller.Session)
	if err != nil {
		return nil, err
	}
	if session == nil {
		session = &memory.Session{
			ID: g.caller.Session, Author: g.caller.Account, Scope: g.project.ID, CreatedAt: g.now,
			Parent: g.caller.Parent, SeedLength: g.caller.SeedLength,
		}
		if g.caller.Subagent {
			// All that the user has said to the parent, and will say, stands behind its task.
			session.SeedLength = math.MaxInt64
		}
	}
	g.session = session
	return session, nil
}

// span is the part of one session that belongs to the caller's conversation.
type span struct {
	*memory.Session
	// below is the position at which the conversation left the session.
	below int64
}

// lineage returns the caller's session and then those that it was forked from.
func (g *gate) lineage() ([]span, error) {
	session, err := g.loadSession()
	var spans []span
	for below := int64(math.MaxInt64); session != nil && err == nil && len(spans) < maxAncestors; {
		spans = append(spans, span{session, below})
		if below = min(below, session.SeedLength); session.Parent == "" || below == 0 {
			break
		}
		session, err = g.tx.Session(g.caller.Account, session.Parent)
	}
	return spans, err
}

// userTurns returns the latest things that the user said in the caller's conversation, latest first.
func (g *gate) userTurns(limit int) ([]*memory.Memory, error) {
	spans, err := g.lineage()
	if err != nil {
		return nil, err
	}
	var turns []*memory.Memory
	for _, s := range spans {
		filter := g.here()
		filter.Levels, filter.Statuses = []memory.Level{memory.LevelTurn}, []memory.Status{memory.StatusActive}
		filter.Session, filter.BelowPosition, filter.Speaker = s.ID, s.below, memory.SpeakerUser
		filter.Order, filter.Limit = store.LatestTurnFirst, limit-len(turns)
		found, err := g.tx.List(filter)
		if turns = append(turns, found...); err != nil || len(turns) == limit {
			return turns, err
		}
	}
	return turns, nil
}

// whyOff returns why memory is off for the caller, or "" if it is on.
func (g *gate) whyOff() (string, error) {
	if why := g.caller.WhyOff(g.settings.Preferences); why != "" || !g.caller.Writer.IsModel() && g.caller.Session == "" {
		return why, nil
	}
	spans, err := g.lineage()
	on := !g.settings.StartOff || g.caller.Session == ""
	// A fork and a subagent follow their parent until they are switched themselves.
	for _, s := range spans {
		if s.On != nil {
			on = *s.On
			break
		}
	}
	if !on {
		return SessionOff, err
	}
	return "", err
}

func (g *gate) requireOn() error {
	why, err := g.whyOff()
	if why != "" {
		return memory.Errorf(memory.Off, "%s", why)
	}
	return err
}

// requireAgentOn is requireOn for what a person may still do where memory is off, such as looking and forgetting.
func (g *gate) requireAgentOn() error {
	if g.caller.Writer.IsModel() {
		return g.requireOn()
	}
	return nil
}

// SwitchRequest switches memory on or off in the caller's session.
type SwitchRequest struct {
	On bool `json:"on"`
}

// Switched says whether memory is on now. Settings can keep it off.
type Switched struct {
	On     bool   `json:"on"`
	WhyOff string `json:"why_off,omitempty"`
}

// Switch is a person's choice for one session. Off means no injection, no capture and no tool access.
func (e *Engine) Switch(ctx context.Context, caller Caller, req SwitchRequest) (Switched, error) {
	return write(ctx, e, caller, func(g *gate) (Switched, error) {
		session, err := g.requireSession()
		if err = cmp.Or(g.requirePerson("switch memory on or off"), err); err != nil {
			return Switched{}, err
		}
		session.On = &req.On
		if err := g.tx.SaveSession(session); err != nil {
			return Switched{}, err
		}
		why, err := g.whyOff()
		return Switched{On: why == "", WhyOff: why}, err
	})
}

func (g *gate) requireSession() (*memory.Session, error) {
	if g.caller.Session == "" {
		return nil, memory.Errorf(memory.Invalid, "no session was named; give a session id")
	}
	return g.loadSession()
}

// SessionsRequest pages through sessions.
type SessionsRequest struct {
	AllProjects bool `json:"all_projects,omitempty"`
	// Limit defaults to 50.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// Sessions lists sessions.
type Sessions struct {
	Sessions []SessionSummary `json:"sessions"`
}

// Sessions lists the caller's own sessions, the last active first.
func (e *Engine) Sessions(ctx context.Context, caller Caller, req SessionsRequest) (Sessions, error) {
	return read(ctx, e, caller, func(g *gate) (Sessions, error) {
		filter, err := g.listFilter(ListRequest{AllProjects: req.AllProjects, Limit: req.Limit, Offset: req.Offset})
		if err = cmp.Or(g.requirePerson("list sessions"), err); err != nil {
			return Sessions{}, err
		}
		sessions, err := g.tx.Sessions(g.caller.Account, filter.Scopes, cmp.Or(req.Limit, 50), req.Offset)
		if err != nil {
			return Sessions{}, err
		}
		return g.summariseSessions(sessions)
	})
}
