package recall

import (
	"context"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// Undelivered notes that the block of one of the session's records never reached the model.
// A record that is gone, or is another session's, is left as it is.
func (room *Room) Undelivered(ctx context.Context, caller gate.Caller, req gate.IDRequest) (gate.None, error) {
	if err := memory.CheckID("the record's id", req.ID); err != nil {
		return gate.None{}, err
	}
	if err := room.gate.Flush(ctx); err != nil {
		return gate.None{}, err
	}
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (gate.None, error) {
		session, err := tx.RequireSession()
		if err == nil {
			err = tx.MarkUndelivered(session.Author, session.ID, req.ID)
		}
		return gate.None{}, err
	})
}
