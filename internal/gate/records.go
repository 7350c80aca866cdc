package gate

import (
	"context"
	"slices"
	"sync"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/store"
)

// flushPatience is how long a prompt waits for its record to be written.
const flushPatience = 200 * time.Millisecond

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
	// cost, unless nil, is all that is to be stored. The record then only says whose it is.
	cost *store.Cost
}

// QueueRecord queues a recall record.
func (tx *Tx) QueueRecord(r memory.Record, used []string) {
	tx.queue(&pendingRecall{record: r, used: used, epoch: tx.store.Head().Epoch})
}

// QueueToolCost queues the size of a tool's answer, to be added to the day's.
func (tx *Tx) QueueToolCost(tokens int) {
	tx.queue(&pendingRecall{
		record: memory.Record{Author: tx.caller.Account, Scope: tx.project.ID},
		cost:   &store.Cost{Day: tx.Today(), Purpose: store.ForTools, Tokens: tokens},
	})
}

func (tx *Tx) queue(item *pendingRecall) {
	p := &tx.gate.pending
	p.mu.Lock()
	defer p.mu.Unlock()
	p.items = append(p.items[max(0, len(p.items)+1-maxPending):], item)
	tx.gate.askForChores()
}

func (p *pending) snapshot() []*pendingRecall {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.items)
}

// Flush writes what is pending. It stays pending until it is stored, so readers never miss it.
func (g *Gate) Flush(ctx context.Context) error {
	p := &g.pending
	p.flushing.Lock()
	defer p.flushing.Unlock()
	items := p.snapshot()
	if len(items) == 0 {
		return nil
	}
	err := g.store.Write(ctx, func(tx *store.Tx) error {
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
	if item.cost != nil {
		return tx.AddCost(item.record.Author, item.record.Scope, *item.cost)
	}
	// A record from before an erase may quote the erased text, so it is dropped.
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

// FlushBriefly starts a flush and waits for it, but not for so long as to hold up a prompt.
func (g *Gate) FlushBriefly() {
	done := make(chan struct{})
	g.workers.Go(func() {
		defer close(done)
		g.ReportProblem("save recall records", g.Flush(g.life))
	})
	select {
	case <-done:
	case <-time.After(flushPatience):
	}
}

// recordedQuery bounds the query that a recall record keeps.
const recordedQuery = 2 << 10

// RecordedQuery returns as much of a redacted query as a recall record keeps.
func RecordedQuery(query string) string { return prose.Fit(query, recordedQuery) }

// NewRecord starts a recall record for a redacted query.
func (tx *Tx) NewRecord(kind memory.RecordKind, query string) memory.Record {
	return memory.Record{
		ID: memory.NewID(tx.now), Kind: kind, At: tx.now, Author: tx.caller.Account, Session: tx.caller.Session,
		Scope: tx.project.ID, Query: RecordedQuery(query), Shown: []string{}, Hits: []memory.RecordedHit{},
	}
}

// Unwritten returns the recall records that wait to be written. To miss none, call it before the
// transaction that reads the stored ones.
func (g *Gate) Unwritten() []memory.Record {
	var records []memory.Record
	for _, item := range g.pending.snapshot() {
		if item.cost == nil {
			records = append(records, item.record)
		}
	}
	return records
}

// ReplaceRecords puts redacted records in the place of the stored ones with their ids. It takes an unchecked Tx.
func (tx *Tx) ReplaceRecords(clean map[string]memory.Record) error {
	if err := tx.requireUnchecked(); err != nil {
		return err
	}
	var kept []memory.Record
	_, err := tx.store.DeleteRecords(func(old memory.Record) bool {
		record, found := clean[old.ID]
		if found {
			record.Scope = old.Scope
			kept = append(kept, record)
		}
		return found
	})
	if err != nil {
		return err
	}
	for _, record := range kept {
		if err := tx.store.SaveRecord(record); err != nil {
			return err
		}
	}
	return nil
}
