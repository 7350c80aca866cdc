package sessions

import (
	"cmp"
	"context"

	"bowhead/internal/capture"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
)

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
func (room *Room) Switch(ctx context.Context, caller gate.Caller, req SwitchRequest) (Switched, error) {
	// What hooks have heard so far was said before the switch.
	if err := capture.New(room.gate).FoldSpool(ctx); err != nil {
		return Switched{}, err
	}
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (Switched, error) {
		if err := tx.RequirePerson("switch memory on or off"); err != nil {
			return Switched{}, err
		}
		session, err := tx.RequireSession()
		if err != nil {
			return Switched{}, err
		}
		if err := noteSwitch(tx, req.On); err != nil {
			return Switched{}, err
		}
		session.On = &req.On
		if err := tx.SaveSession(session); err != nil {
			return Switched{}, err
		}
		why, err := tx.WhyOff()
		return Switched{On: why == "", WhyOff: why}, err
	})
}

// noteSwitch keeps the time of a switch that changes something, so that the gap can be shown.
func noteSwitch(tx *gate.Tx, on bool) error {
	wasOff, err := tx.SwitchedOff()
	if err != nil || on != wasOff {
		return err
	}
	caller := tx.Caller()
	// A fork in which memory is off must not start storing because of a switch made elsewhere.
	if on {
		if err := tx.KeepForksOff(caller.Account, caller.Session); err != nil {
			return err
		}
	}
	return tx.SaveSwitch(caller.Account, caller.Session, memory.Switch{At: cmp.Or(caller.QueuedAt, tx.Now()), On: on})
}

// SessionsRequest pages through sessions.
type SessionsRequest struct {
	AllProjects bool `json:"all_projects,omitempty"`
	// Limit defaults to 50.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
	// With a filter, only the sessions that have such an episode are listed.
	EpisodeFilter
	// Cards is how many of each session's episodes to give.
	Cards int `json:"cards,omitempty"`
}

// Sessions lists sessions.
type Sessions struct {
	Sessions []SessionSummary `json:"sessions"`
}

// Sessions lists the caller's own sessions, the last active first.
func (room *Room) Sessions(ctx context.Context, caller gate.Caller, req SessionsRequest) (Sessions, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Sessions, error) {
		if err := tx.RequireAgentOn(); err != nil {
			return Sessions{}, err
		}
		filter, err := recall.ListFilter(tx, recall.ListRequest{AllProjects: req.AllProjects, Limit: req.Limit, Offset: req.Offset})
		if err != nil {
			return Sessions{}, err
		}
		return listSessions(tx, filter.Scopes, req)
	})
}
