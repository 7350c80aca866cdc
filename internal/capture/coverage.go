package capture

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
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
	// Kept are the turns that the store has, in order.
	Kept []KeptTurn `json:"kept,omitempty"`
}

// KeptTurn is enough of a stored turn to find it in a transcript.
type KeptTurn struct {
	At       time.Time `json:"at"`
	Position int64     `json:"position"`
	Likeness string    `json:"likeness"`
	// Follows is true if nothing at all was heard between the kept turn before it and this one.
	// What a transcript has there was missed, and was neither erased nor said while memory was off.
	Follows bool `json:"follows,omitempty"`
}

// Likeness is equal for the turns of one speaker that begin with the same redacted words.
func Likeness(speaker, text string) string {
	const compared = 200
	text = strings.Join(strings.Fields(text), "")
	sum := sha256.Sum256([]byte(speaker + " " + text[:min(len(text), compared)]))
	return hex.EncodeToString(sum[:8])
}

// Coverage tells an import which of a transcript's turns would be new to the caller's session.
func (room *Room) Coverage(ctx context.Context, caller gate.Caller, _ gate.None) (Coverage, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (heard Coverage, err error) {
		session, err := tx.RequireSession()
		if err != nil {
			return heard, err
		}
		why, err := tx.WhyOff()
		if err != nil {
			return heard, err
		}
		turns, err := tx.List(store.Filter{
			Account: tx.Caller().Account, Session: session.ID, Levels: []memory.Level{memory.LevelTurn}, Order: store.InConversation,
		})
		switch {
		case session.Captured > 0:
			heard = Coverage{
				// A position is a count or a time in milliseconds, and a count reads as 1970.
				From: session.CreatedAt, To: memory.Latest(memory.Latest(session.CreatedAt, session.LastTurnAt), time.UnixMilli(session.Captured).UTC()),
				Position: session.Captured, Open: session.Ended < session.Captured,
			}
		case len(turns) > 0:
			// The turns are all that an export from another machine brings of a session.
			last := turns[len(turns)-1]
			heard = Coverage{From: turns[0].CreatedAt, To: last.CreatedAt, Position: last.Position, Open: last.Speaker == memory.SpeakerUser}
		}
		heard.Off = why != ""
		for i, turn := range turns {
			heard.Kept = append(heard.Kept, KeptTurn{
				At: turn.CreatedAt, Position: turn.Position, Likeness: Likeness(turn.Speaker, turn.Content),
				Follows: i > 0 && turn.Position <= lastTaken(turns[i-1])+1,
			})
		}
		return heard, err
	})
}

// lastTaken returns the last position that a turn has used up. Whatever a hook hears takes one, kept
// or not, and an answer takes another for the end of its exchange. An imported turn has its time alone.
func lastTaken(turn *memory.Memory) int64 {
	if turn.Speaker == memory.SpeakerAssistant && turn.Position < turn.CreatedAt.UnixMilli() {
		return turn.Position + 1
	}
	return turn.Position
}
