package capture

import (
	"context"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Coverage is the stretch of a session that the store has heard, whether it kept that, has since
// erased it, or had memory off. All but Off is zero for a session that it has not heard of.
type Coverage struct {
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// Position is the last one seen.
	Position int64 `json:"position,omitempty"`
	// Open is true if the assistant was not heard to hand back after the last turn.
	Open bool `json:"open,omitempty"`
	// Off is true if Capture would keep nothing more of the session.
	Off bool `json:"off,omitempty"`
}

// Coverage tells an import which of a transcript's turns would be new to the caller's session.
func (room *Room) Coverage(ctx context.Context, caller gate.Caller, _ gate.None) (Coverage, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Coverage, error) {
		session, err := tx.RequireSession()
		if err != nil {
			return Coverage{}, err
		}
		why, err := tx.WhyOff()
		if err != nil {
			return Coverage{}, err
		}
		if session.Captured == 0 {
			exported, err := storedStretch(tx, session.ID)
			exported.Off = why != ""
			return exported, err
		}
		return Coverage{
			// A position is a count or a time in milliseconds, and a count reads as 1970.
			From: session.CreatedAt, To: memory.Latest(memory.Latest(session.CreatedAt, session.LastTurnAt), time.UnixMilli(session.Captured).UTC()),
			Position: session.Captured, Open: session.Ended < session.Captured, Off: why != "",
		}, nil
	})
}

// storedStretch goes by the turns alone, which is all that an export from another machine brings of a session.
func storedStretch(tx *gate.Tx, session string) (Coverage, error) {
	filter := store.Filter{Account: tx.Caller().Account, Session: session, Levels: []memory.Level{memory.LevelTurn}, Order: store.InConversation, Limit: 1}
	first, err := tx.List(filter)
	if len(first) == 0 {
		return Coverage{}, err
	}
	filter.Order = store.LatestTurnFirst
	last, err := tx.List(filter)
	if len(last) == 0 {
		return Coverage{}, err
	}
	return Coverage{From: first[0].CreatedAt, To: last[0].CreatedAt, Position: last[0].Position, Open: last[0].Speaker == memory.SpeakerUser}, err
}
