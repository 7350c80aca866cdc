package care

import (
	"context"
	"errors"
	"maps"
	"time"

	"bowhead/internal/capture"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/store"
)

const (
	// SweepEvery is how often the trash and the recall records are looked at.
	SweepEvery = time.Hour
	sweptState = "swept_at"
	// A gap of longJump between sweeps may be a wrong clock, so the trash then waits out jumpGrace.
	longJump    = 2 * notebook.TrashLifetime
	jumpGrace   = 24 * time.Hour
	jumpedState = "jumped_at"
)

var upkeeper = gate.Caller{Writer: memory.WriterUpkeep}

// errHurried leaves the upkeep to a process that has time for a backup.
var errHurried = errors.New("a backup is due before the upkeep")

// Upkeep enforces the caps and empties the trash of what has been there for its whole time.
// Every process that writes does this by itself.
func (room *Room) Upkeep(ctx context.Context) error { return room.upkeep(ctx, false) }

func (room *Room) upkeep(ctx context.Context, once bool) error {
	if room.gate.Replaying() {
		return nil
	}
	var before map[store.Shelf]int
	for {
		var change *limitChange
		excess, err := gate.Read(ctx, room.gate, upkeeper, func(tx *gate.Tx) (excess map[store.Shelf]int, err error) {
			if excess, err = excessByShelf(tx); err == nil {
				change, err = changedLimit(tx, excess)
			}
			return excess, err
		})
		if err == nil && change != nil {
			if change.dropped > 0 && room.gate.Config().Hurried {
				return errHurried
			}
			err = room.acceptLimit(ctx, *change)
		}
		if err != nil {
			return err
		}
		for shelf := range excess {
			if _, err := gate.Write(ctx, room.gate, upkeeper, func(tx *gate.Tx) (gate.None, error) { return gate.None{}, trim(tx, shelf) }); err != nil {
				return err
			}
		}
		if once || len(excess) == 0 || maps.Equal(excess, before) {
			return room.sweep(ctx)
		}
		before = excess
	}
}

// excessByShelf returns by how much each shelf is over its cap. Notes that never fade are never
// archived, so a shelf of those may stay over.
func excessByShelf(tx *gate.Tx) (map[store.Shelf]int, error) {
	counts, err := tx.Counts(store.Filter{AllAccounts: true})
	excess := map[store.Shelf]int{}
	for _, count := range counts {
		if count.Level == memory.LevelTurn || count.Status == memory.StatusActive {
			excess[count.Shelf()] += count.Total
		}
	}
	for shelf := range excess {
		excess[shelf] -= capOf(tx, shelf)
		if excess[shelf] <= 0 {
			delete(excess, shelf)
		}
	}
	return excess, err
}

func capOf(tx *gate.Tx, shelf store.Shelf) int {
	if shelf.Turns {
		return tx.Settings().MaxTurns
	}
	return tx.Settings().MaxNotes
}

// trim drops a shelf's oldest turns, or archives its coldest notes.
func trim(tx *gate.Tx, shelf store.Shelf) error {
	excess, err := excessByShelf(tx)
	if err != nil || excess[shelf] == 0 {
		return err
	}
	// Going a little below a large cap spares the next writes the search for the oldest.
	limit := min(excess[shelf]+capOf(tx, shelf)/1000, gate.BatchSize)
	filter := store.Filter{Account: shelf.Reader, Scopes: []memory.Scope{shelf.Scope}, Limit: limit}
	if shelf.Turns {
		filter.Levels, filter.Order = []memory.Level{memory.LevelTurn}, store.OldestFirst
	} else {
		filter.Statuses, filter.Fading, filter.Order = []memory.Status{memory.StatusActive}, true, store.ColdestFirst
	}
	found, err := tx.List(filter)
	if err != nil {
		return err
	}
	for _, m := range found {
		if m.IsTurn() {
			err = tx.Remove(store.ActionDrop, m)
		} else {
			m.Status = memory.StatusArchived
			err = tx.Save(store.ActionArchive, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweep empties old trash and trims the recall records, unless some process has just done so.
func (room *Room) sweep(ctx context.Context) error {
	var due bool
	var jumped time.Time
	expired, err := gate.Read(ctx, room.gate, upkeeper, func(tx *gate.Tx) ([]expiredTrash, error) {
		var swept time.Time
		if err := tx.State(sweptState, &swept); err != nil {
			return nil, err
		}
		if err := tx.State(jumpedState, &jumped); err != nil {
			return nil, err
		}
		if due = tx.Now().Sub(swept).Abs() >= SweepEvery; !due {
			return nil, nil
		}
		if !swept.IsZero() && tx.Now().Sub(swept) > longJump {
			jumped = tx.Now()
		}
		if tx.Now().Sub(jumped).Abs() < jumpGrace {
			return nil, nil
		}
		return findExpired(tx)
	})
	if err != nil || !due {
		return err
	}
	_, err = gate.Write(ctx, room.gate, upkeeper, func(tx *gate.Tx) (gate.None, error) {
		for _, trash := range expired {
			if err := purge(tx, trash); err != nil {
				return gate.None{}, err
			}
		}
		if err := tx.TrimRecords(tx.Settings().MaxRecords); err != nil {
			return gate.None{}, err
		}
		if err := capture.TrimSpoolReceipts(tx, room.gate.Spool()); err != nil {
			return gate.None{}, err
		}
		if err := tx.SetState(sweptState, tx.Now()); err != nil {
			return gate.None{}, err
		}
		return gate.None{}, tx.SetState(jumpedState, jumped)
	})
	return err
}
