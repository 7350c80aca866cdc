package care

import (
	"context"
	"fmt"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/store"
)

// maxTurnsState holds the maxTurns that upkeep last went by.
const maxTurnsState = "max_turns"

// OverLimit returns how many turns the next upkeep drops because of maxTurns, in every project.
func OverLimit(tx *gate.Tx) (turns int, err error) {
	excess, err := excessByShelf(tx)
	return turnsIn(excess), err
}

func turnsIn(excess map[store.Shelf]int) (turns int) {
	for shelf, over := range excess {
		if shelf.Turns {
			turns += over
		}
	}
	return turns
}

// limitChange is a maxTurns that upkeep has yet to act on.
type limitChange struct {
	to int
	// dropped counts the turns that it costs, if it is lower than the last.
	dropped int
}

// changedLimit returns nil if maxTurns is what it was.
func changedLimit(tx *gate.Tx, excess map[store.Shelf]int) (*limitChange, error) {
	was, now := settings.Default().MaxTurns, tx.Settings().MaxTurns
	if err := tx.State(maxTurnsState, &was); err != nil || was == now {
		return nil, err
	}
	if now > was {
		return &limitChange{to: now}, nil
	}
	return &limitChange{now, turnsIn(excess)}, nil
}

// acceptLimit backs up the turns that a lower limit is about to drop, and tells the user of them.
func (room *Room) acceptLimit(ctx context.Context, change limitChange) error {
	_, err := gate.Write(ctx, room.gate, upkeeper, func(tx *gate.Tx) (gate.None, error) {
		if change.dropped > 0 {
			if err := tx.BackUpFirst(backup.Limit); err != nil {
				return gate.None{}, err
			}
		}
		return gate.None{}, tx.SetState(maxTurnsState, change.to)
	})
	if err != nil || change.dropped == 0 {
		return err
	}
	way := "; the newest `limit` backup in `bowhead backup list` has them"
	if room.gate.Config().DatabaseURL != "" {
		way = ""
	}
	room.gate.ReportProblem(fmt.Sprintf("maxTurns was lowered to %d", change.to),
		memory.Errorf(memory.TooLarge, "the oldest turns were dropped, %d in all%s", change.dropped, way))
	return nil
}
