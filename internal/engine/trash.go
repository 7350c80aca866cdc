package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// TrashLifetime is how long a forgotten memory can be restored.
const TrashLifetime = 30 * 24 * time.Hour

// ForgetRequest selects memories by id or, with no ids, the notes in the caller's scopes with exactly this tag.
type ForgetRequest struct {
	IDs []string `json:"ids,omitempty"`
	Tag string   `json:"tag,omitempty"`
}

// Forget moves memories to the trash, and returns those that were not there yet.
func (e *Engine) Forget(ctx context.Context, caller Caller, req ForgetRequest) (Entries, error) {
	return write(ctx, e, caller, func(g *gate) (Entries, error) {
		if err := g.requireAgentOn(); err != nil {
			return Entries{}, err
		}
		ids, err := g.idsToForget(req)
		if err != nil {
			return Entries{}, err
		}
		return g.changeEach(ids, func(m *memory.Memory) (bool, error) {
			if m.Status == memory.StatusTrashed {
				return false, nil
			}
			return true, g.trash(m)
		})
	})
}

func (g *gate) idsToForget(req ForgetRequest) ([]string, error) {
	if err := req.Check(); err != nil || len(req.IDs) > 0 {
		return req.IDs, err
	}
	filter := g.here()
	filter.Tag = g.redact(req.Tag, nil)
	filter.Statuses = []memory.Status{memory.StatusActive, memory.StatusStale, memory.StatusArchived}
	tagged, err := g.tx.List(filter)
	return idsOf(tagged), err
}

func (g *gate) trash(m *memory.Memory) error {
	if err := cmp.Or(g.guardRetirement(m), g.unlink(m)); err != nil {
		return err
	}
	m.TrashedFrom, m.TrashedAt, m.Status = m.Status, g.now, memory.StatusTrashed
	return g.save(store.ActionForget, m, nil)
}

// IDsRequest names memories by their ids, or the starts of them.
type IDsRequest struct {
	IDs []string `json:"ids"`
}

// Restore takes memories out of the trash or the archive, and returns those that were in either.
func (e *Engine) Restore(ctx context.Context, caller Caller, req IDsRequest) (Entries, error) {
	return write(ctx, e, caller, func(g *gate) (Entries, error) {
		if err := g.requirePerson("restore a memory"); err != nil {
			return Entries{}, err
		}
		return g.changeEach(req.IDs, func(m *memory.Memory) (bool, error) {
			switch m.Status {
			case memory.StatusTrashed:
				m.Status = cmp.Or(m.TrashedFrom, memory.StatusActive)
			case memory.StatusArchived:
				m.Status = memory.StatusActive
			case memory.StatusSuperseded:
				return false, memory.Errorf(memory.Invalid, "%s was superseded, not forgotten; `bowhead reinstate` undoes that", m.ID)
			default:
				return false, nil
			}
			m.TrashedFrom, m.TrashedAt, m.Verdict, m.UsedAt = "", time.Time{}, "", g.now
			if m.Review != nil && !m.Review.Held {
				m.Review = nil
			}
			return true, g.save(store.ActionRestore, m, nil)
		})
	})
}

// changeEach applies change to each memory in turn, and returns those that it changed.
func (g *gate) changeEach(ids []string, change func(*memory.Memory) (bool, error)) (Entries, error) {
	if len(ids) > memory.MaxBulk {
		return Entries{}, memory.Errorf(memory.TooLarge, "that is %d memories; change at most %d at once", len(ids), memory.MaxBulk)
	}
	if err := g.backUpIfBulk(len(ids)); err != nil {
		return Entries{}, err
	}
	var changed []*memory.Memory
	for _, id := range ids {
		m, err := g.get(id)
		if err != nil {
			return Entries{}, err
		}
		did, err := change(m)
		if err != nil {
			return Entries{}, err
		}
		if did {
			changed = append(changed, m)
		}
	}
	return g.entries(changed)
}

// expiredTrash is a memory whose time in the trash is over, with the turns that say the same.
type expiredTrash struct {
	id    string
	turns []string
}

func (g *gate) hasExpired(m *memory.Memory) bool {
	return m.Status == memory.StatusTrashed && g.now.Sub(m.TrashedAt) > TrashLifetime
}

func (g *gate) expiredTrash() ([]expiredTrash, error) {
	trashed, err := g.tx.List(store.Filter{AllAccounts: true, Statuses: []memory.Status{memory.StatusTrashed}})
	if err != nil {
		return nil, err
	}
	var expired []expiredTrash
	for _, m := range trashed {
		if !g.hasExpired(m) {
			continue
		}
		turns, err := g.turnsStating(m)
		if err != nil {
			return nil, err
		}
		if expired = append(expired, expiredTrash{m.ID, turns}); len(expired) == batchSize {
			break
		}
	}
	return expired, nil
}

// turnsStating returns the ids of the turns that state a note or an earlier version of it.
func (g *gate) turnsStating(note *memory.Memory) ([]string, error) {
	if note.IsTurn() {
		return nil, nil
	}
	filter := store.Filter{AllAccounts: true, Scopes: []memory.Scope{note.Scope}, Levels: []memory.Level{memory.LevelTurn}}
	if note.Scope == memory.Global {
		filter.AllAccounts, filter.Account, filter.Scopes = false, note.Author, nil
	}
	counts, errCounts := g.tx.Counts(filter)
	versions, errVersions := g.ancestry(note)
	if err := cmp.Or(errCounts, errVersions); err != nil {
		return nil, err
	}
	var ids []string
	for _, count := range counts {
		for _, version := range versions {
			hits, err := g.search([]store.Shelf{count.Shelf()}, search.Query{Text: cut(version.Content, memory.MaxQuery), Limit: 50})
			if err != nil {
				return nil, err
			}
			turns, err := g.load(hits)
			if err != nil {
				return nil, err
			}
			turns = slices.DeleteFunc(turns, func(turn match) bool { return !states(turn.Memory, version) })
			for _, turn := range turns {
				ids = union(ids, []string{turn.ID})
			}
		}
	}
	return ids, nil
}

// states reports whether a turn says what a note says.
func states(turn, note *memory.Memory) bool {
	return statement.States(turn.Content, note.Content) || note.Turn == turn.ID && statement.Supports(turn.Content, note.Content)
}

// purge removes trash with its earlier versions. The note was all that kept its turns from
// being recalled, so they go to the archive.
func (g *gate) purge(trash expiredTrash) error {
	found, err := g.getAll(append(trash.turns, trash.id)...)
	if err != nil || found[trash.id] == nil || !g.hasExpired(found[trash.id]) {
		return err
	}
	for _, id := range trash.turns {
		if turn := found[id]; turn != nil && turn.Status == memory.StatusActive {
			turn.Status = memory.StatusArchived
			if err := g.save(store.ActionArchive, turn, nil); err != nil {
				return err
			}
		}
	}
	versions, err := g.ancestry(found[trash.id])
	if err != nil {
		return err
	}
	// An old version in the trash goes alone: those before it belong to a fact that lives on.
	successor := found[trash.id].SupersededBy
	for _, version := range versions {
		switch {
		case successor == "" || version.ID == trash.id:
			err = g.remove(store.ActionDrop, version)
		case version.SupersededBy == trash.id:
			version.SupersededBy = successor
			err = g.save(store.ActionSupersede, version, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
