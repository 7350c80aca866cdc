package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// maxPending bounds what waits for a store that cannot be written to. The oldest is lost first.
const maxPending = 10_000

// pending is bookkeeping that is written in batches, so that a recall never waits for the disk
// or for another process's write.
type pending struct {
	// flushing lets one flush run at a time.
	flushing sync.Mutex
	mu       sync.Mutex
	items    []*pendingRecall
}

type pendingRecall struct {
	record memory.Record
	// used are the notes whose freshness rises.
	used []string
	// epoch is the store's when the record was made.
	epoch string
}

// record queues a recall record.
func (g *gate) record(r memory.Record, used []string) {
	p := &g.engine.pending
	p.mu.Lock()
	defer p.mu.Unlock()
	p.items = append(p.items[max(0, len(p.items)+1-maxPending):], &pendingRecall{r, used, g.tx.Head().Epoch})
	g.engine.chores.ask()
}

func (p *pending) snapshot() []*pendingRecall {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.items)
}

// flush writes what is pending. It stays pending until it is stored, so readers never miss it.
func (e *Engine) flush(ctx context.Context) error {
	p := &e.pending
	p.flushing.Lock()
	defer p.flushing.Unlock()
	items := p.snapshot()
	if len(items) == 0 {
		return nil
	}
	err := e.store.Write(ctx, func(tx *store.Tx) error {
		for _, item := range items {
			if err := item.save(tx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.items = p.items[slices.Index(p.items, items[len(items)-1])+1:]
	return nil
}

func (item *pendingRecall) save(tx *store.Tx) error {
	// After an erase the record may quote what is no longer to be anywhere.
	if item.epoch != tx.Head().Epoch {
		return nil
	}
	for _, id := range item.used {
		if err := tx.Use(id, item.record.At); err != nil {
			return err
		}
	}
	return tx.SaveRecord(item.record)
}

// flushBriefly starts a flush and waits for it, but not for so long as to hold up a prompt.
func (e *Engine) flushBriefly() {
	done := make(chan struct{})
	e.workers.Go(func() {
		defer close(done)
		e.ReportProblem("save recall records", e.flush(e.life))
	})
	select {
	case <-done:
	case <-time.After(choreDelay):
	}
}
