package engine

import (
	"cmp"
	"context"
	"maps"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	// batchSize bounds the memories of one step of bulk work, so that other writers get their turn.
	batchSize = 500
	// sweepEvery is how often the trash and the recall records are looked at.
	sweepEvery = time.Hour
	sweptState = "swept_at"
	// A gap of longJump between sweeps may be a wrong clock, so the trash then waits out jumpGrace.
	longJump    = 2 * TrashLifetime
	jumpGrace   = 24 * time.Hour
	jumpedState = "jumped_at"
)

var upkeeper = Caller{Writer: memory.WriterUpkeep}

// asUpkeep returns the gate for a change that Bowhead makes on its own account.
func (g *gate) asUpkeep() *gate {
	own := *g
	own.caller.Writer = memory.WriterUpkeep
	return &own
}

// Upkeep enforces the caps and empties the trash of what has been there for its whole time.
// Every process that writes does this by itself.
func (e *Engine) Upkeep(ctx context.Context) error { return e.upkeep(ctx, false) }

func (e *Engine) upkeep(ctx context.Context, brief bool) error {
	if e.replaying() {
		return nil
	}
	var before map[store.Shelf]int
	for {
		excess, err := read(ctx, e, upkeeper, (*gate).excess)
		if err != nil {
			return err
		}
		for shelf := range excess {
			if _, err := write(ctx, e, upkeeper, func(g *gate) (None, error) { return None{}, g.trim(shelf) }); err != nil {
				return err
			}
		}
		if brief || len(excess) == 0 || maps.Equal(excess, before) {
			return e.sweep(ctx)
		}
		before = excess
	}
}

// excess returns by how much each shelf is over its cap. Notes that never fade are never
// archived, so a shelf of those may stay over.
func (g *gate) excess() (map[store.Shelf]int, error) {
	counts, err := g.tx.Counts(store.Filter{AllAccounts: true})
	excess := map[store.Shelf]int{}
	for _, count := range counts {
		if count.Level == memory.LevelTurn || count.Status == memory.StatusActive {
			excess[count.Shelf()] += count.Total
		}
	}
	for shelf := range excess {
		if excess[shelf] -= g.capOf(shelf); excess[shelf] <= 0 {
			delete(excess, shelf)
		}
	}
	return excess, err
}

func (g *gate) capOf(shelf store.Shelf) int {
	if shelf.Turns {
		return g.settings.MaxTurns
	}
	return g.settings.MaxNotes
}

// trim drops a shelf's oldest turns, or archives its coldest notes.
func (g *gate) trim(shelf store.Shelf) error {
	excess, err := g.excess()
	if err != nil || excess[shelf] == 0 {
		return err
	}
	// Going a little below a large cap spares the next writes the search for the oldest.
	limit := min(excess[shelf]+g.capOf(shelf)/1000, batchSize)
	filter := store.Filter{Account: shelf.Reader, Scopes: []memory.Scope{shelf.Scope}, Limit: limit}
	if shelf.Turns {
		filter.Levels, filter.Order = []memory.Level{memory.LevelTurn}, store.OldestFirst
	} else {
		filter.Statuses, filter.Fading, filter.Order = []memory.Status{memory.StatusActive}, true, store.ColdestFirst
	}
	found, err := g.tx.List(filter)
	if err != nil {
		return err
	}
	for _, m := range found {
		if m.IsTurn() {
			err = g.remove(store.ActionDrop, m)
		} else {
			m.Status = memory.StatusArchived
			err = g.save(store.ActionArchive, m, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweep empties old trash and trims the recall records, unless some process has just done so.
func (e *Engine) sweep(ctx context.Context) error {
	var due bool
	var jumped time.Time
	expired, err := read(ctx, e, upkeeper, func(g *gate) ([]expiredTrash, error) {
		var swept time.Time
		if err := cmp.Or(g.tx.State(sweptState, &swept), g.tx.State(jumpedState, &jumped)); err != nil {
			return nil, err
		}
		if due = g.now.Sub(swept).Abs() >= sweepEvery; !due {
			return nil, nil
		}
		if !swept.IsZero() && g.now.Sub(swept) > longJump {
			jumped = g.now
		}
		if g.now.Sub(jumped).Abs() < jumpGrace {
			return nil, nil
		}
		return g.expiredTrash()
	})
	if err != nil || !due {
		return err
	}
	_, err = write(ctx, e, upkeeper, func(g *gate) (None, error) {
		for _, trash := range expired {
			if err := g.purge(trash); err != nil {
				return None{}, err
			}
		}
		if err := g.tx.TrimRecords(g.settings.MaxRecords); err != nil {
			return None{}, err
		}
		return None{}, cmp.Or(g.tx.SetState(sweptState, g.now), g.tx.SetState(jumpedState, jumped))
	})
	return err
}
