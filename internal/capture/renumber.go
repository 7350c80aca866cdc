package capture

import (
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// History lists the turns that a host's log holds. With it, a session that was captured by the
// host's own numbers goes over to positions that are times, which no upgrade of the host changes.
type History struct {
	Marks []Mark `json:"marks"`
	// SwitchedAt is when the log last shows the user switching memory on or off.
	SwitchedAt time.Time `json:"switched_at,omitzero"`
}

// Mark is a turn without its content.
type Mark struct {
	// Number is the host's number for it now, which may not be the one that it was captured by.
	Number   int64     `json:"number"`
	Position int64     `json:"position"`
	At       time.Time `json:"at"`
	Speaker  string    `json:"speaker"`
}

// identity is what a turn keeps when its host renumbers it.
type identity struct {
	millis  int64
	speaker string
}

// renumber moves a numbered session's mark over to times, and returns the request's turns without
// those that are stored under a number.
func renumber(tx *gate.Tx, session *memory.Session, req CaptureRequest) ([]CapturedTurn, error) {
	if len(req.Turns) == 0 || req.Turns[0].Position < memory.FirstTimePosition {
		return req.Turns, nil
	}
	filter := store.Filter{
		Account: session.Author, Author: session.Author, Session: session.ID, Levels: []memory.Level{memory.LevelTurn},
		BelowPosition: memory.FirstTimePosition, Order: store.LatestTurnFirst, Limit: 1,
	}
	latest, err := tx.List(filter)
	goesBack := func(turn CapturedTurn) bool { return len(latest) > 0 && !turn.At.After(latest[0].CreatedAt) }
	numbered := session.Captured > 0 && session.Captured < memory.FirstTimePosition && req.History != nil
	if err != nil || !numbered && !slices.ContainsFunc(req.Turns, goesBack) {
		return req.Turns, err
	}
	filter.Limit = 0
	turns, err := tx.List(filter)
	numbers := map[identity][]int64{}
	for _, m := range turns {
		id := identity{m.CreatedAt.UnixMilli(), m.Speaker}
		numbers[id] = append(numbers[id], m.Position)
	}
	if numbered && err == nil {
		session.Captured, err = lastSeen(tx, session, req.History, numbers)
	}
	var unknown []CapturedTurn
	exchangeKnown := false
	for _, turn := range req.Turns {
		_, known := numbers[identity{turn.At.UnixMilli(), turn.Speaker}]
		if turn.Speaker == memory.SpeakerUser {
			exchangeKnown = known
		}
		// The calls of a stored exchange go with it, or they would join another's trace.
		if !known && (!exchangeKnown || !goesBack(turn)) {
			unknown = append(unknown, turn)
		}
	}
	return unknown, err
}

// lastSeen returns the position up to which a numbered session needs no capturing. Where the host
// has renumbered it, the old mark hid the turns that followed, and those are left to be captured.
func lastSeen(tx *gate.Tx, session *memory.Session, history *History, numbers map[identity][]int64) (int64, error) {
	upTo := func(seen func(Mark) bool) (position int64) {
		for _, mark := range history.Marks {
			if seen(mark) {
				position = max(position, mark.Position)
			}
		}
		return position
	}
	// before is the time of the last turn that was captured before the renumbering.
	var before time.Time
	for _, mark := range history.Marks {
		if known, ok := numbers[identity{mark.At.UnixMilli(), mark.Speaker}]; ok && !slices.Contains(known, mark.Number) {
			before = mark.At
		}
	}
	lineage, err := tx.Lineage()
	if err != nil {
		return 0, err
	}
	// What was said while memory was off looks like what was missed, unless the log dates the switch.
	undated := history.SwitchedAt.IsZero() && slices.ContainsFunc(lineage, func(s gate.Span) bool { return s.On != nil })
	if before.IsZero() || undated {
		return upTo(func(m Mark) bool { return m.Number <= session.Captured || !m.At.After(session.LastTurnAt) }), nil
	}
	removed, err := tx.RemovedTurnTimes(session.Scope, before)
	before = memory.Latest(before, history.SwitchedAt)
	return upTo(func(m Mark) bool { return !m.At.After(before) || removed[m.At.UnixMilli()] }), err
}
