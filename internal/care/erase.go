package care

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
)

// EraseRequest selects memories by id, or else those that fit every other field that is set.
type EraseRequest struct {
	IDs []string `json:"ids,omitempty"`
	// Tag and Matching look in the caller's project and the global notes, unless AllProjects is set.
	Tag string `json:"tag,omitempty"`
	// Matching is text that a memory holds in any of its fields, in any letter case.
	Matching    string `json:"matching,omitempty"`
	AllProjects bool   `json:"all_projects,omitempty"`
	Session     string `json:"session,omitempty"`
	// WholeProject selects the caller's project, with its name and all that it holds.
	WholeProject bool `json:"whole_project,omitempty"`
	// DryRun changes nothing.
	DryRun bool `json:"dry_run,omitempty"`
	// Unchanged applies to IDs.
	gate.Unchanged
}

// Erased is what an erase removed or, in a dry run, would remove.
type Erased struct {
	// Entries are filled in a dry run only, with the first memory.MaxResults that the caller may read.
	Entries []recall.Entry `json:"entries"`
	// Count is Notes and Turns together.
	Count   int `json:"count"`
	Notes   int `json:"notes"`
	Turns   int `json:"turns"`
	Records int `json:"records"`
	// Queued counts the writes that held some of it while they waited on this machine for a team server.
	Queued int `json:"queued_writes,omitempty"`
	// Project is the name of the project that goes as a whole.
	Project string `json:"project,omitempty"`
	// Elsewhere counts the memories of other projects that AllProjects would select too.
	Elsewhere int `json:"elsewhere,omitempty"`
	Scrubbed
	DryRun bool `json:"dry_run,omitempty"`
}

// Erase removes memories for good, with all their versions, the turns that they came from or
// that state them, and the recall records that name them, from the store and from every file.
func (room *Room) Erase(ctx context.Context, caller gate.Caller, req EraseRequest) (Erased, error) {
	if err := room.settle(ctx); err != nil {
		return Erased{}, err
	}
	var chosen *target
	// Finding the turns that state a note takes a search, and a search takes a read transaction.
	result, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (result Erased, err error) {
		if chosen, err = selectToErase(tx, req); err != nil {
			return result, err
		}
		return planErase(tx, chosen, req)
	})
	if req.WholeProject && errors.Is(err, memory.NotFound) && caller.Account == "" {
		// A project that was only ever used through a server can still have writes in its queue.
		if queued, errQueued := EraseQueued(room.gate.Config().Home, caller, req); queued > 0 {
			return Erased{Entries: []recall.Entry{}, Queued: queued, DryRun: req.DryRun}, errQueued
		}
	}
	if err != nil {
		return result, err
	}
	if req.DryRun {
		result.Queued, err = room.eraseQueued(caller, req, chosen)
		return result, err
	}
	elsewhere := result.Elsewhere
	result, err = gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (Erased, error) {
		doomed, err := findDoomed(tx, chosen, true)
		if err != nil {
			return Erased{}, err
		}
		if err := tx.RequireUnchanged(req.IDs, req.Unchanged); err != nil {
			return Erased{}, err
		}
		return eraseAll(tx, doomed, chosen)
	})
	if err != nil {
		return result, err
	}
	result.Elsewhere, chosen.planned = elsewhere, nil
	var errQueued error
	result.Queued, errQueued = room.eraseQueued(caller, req, chosen)
	result.Scrubbed, err = room.scrub(ctx, caller, func(tx *gate.Tx) error {
		doomed, err := findDoomed(tx, chosen, false)
		if err == nil {
			err = addQuotingTurns(tx, doomed, chosen)
		}
		if err == nil {
			err = room.gate.Inspect(context.WithoutCancel(ctx), func(live gate.Reader) (err error) {
				chosen.living, err = live.ByID(slices.Collect(maps.Keys(doomed))...)
				return err
			})
		}
		if err == nil {
			_, err = eraseAll(tx, doomed, chosen)
		}
		return err
	})
	if err != nil {
		err = fmt.Errorf("it is gone from the store, but not yet from every file; the next write tries again: %w", err)
	}
	return result, cmp.Or(err, errQueued)
}

// settle brings into the store what is on its way there, so that an erase or a rescan reaches that too.
func (room *Room) settle(ctx context.Context) error {
	folder := room.gate.Spool()
	if ids, _ := folder.IDs(); len(ids) > 0 {
		// Another erase, or a restore, may be holding the spool back.
		release, err := folder.Hold()
		release()
		if err != nil {
			return err
		}
	}
	if err := folder.DropDrafts(); err != nil {
		return err
	}
	if err := room.fold(ctx); err != nil {
		return err
	}
	return room.gate.Flush(ctx)
}

func (room *Room) eraseQueued(caller gate.Caller, req EraseRequest, s *target) (int, error) {
	// The home's queues are its owner's, and no account's on a server.
	if caller.Account != "" {
		return 0, nil
	}
	return queueEraser{req, caller.Project, s.marks, s.quotes}.run(room.gate.Config().Home)
}

// planErase adds to s the turns that state its notes, and says what would go.
func planErase(tx *gate.Tx, s *target, req EraseRequest) (Erased, error) {
	doomed, err := findDoomed(tx, s, true)
	if err != nil {
		return Erased{}, err
	}
	for _, m := range doomed {
		// The search for a fact's current version covers those before it.
		if s.project.ID != "" || doomed[m.SupersededBy] != nil {
			continue
		}
		turns, err := turnsStating(tx, m)
		if err != nil {
			return Erased{}, err
		}
		s.turns = append(s.turns, turns...)
	}
	s.quotes = quotesOf(doomed)
	if err := addQuotingTurns(tx, doomed, s); err != nil {
		return Erased{}, err
	}
	s.planned = &plan{tx.Head(), slices.Collect(maps.Keys(doomed))}
	result := summarise(doomed, s)
	if s.filter != nil && s.filter.Scopes != nil && s.project.ID == "" {
		everywhere := *s.filter
		everywhere.Scopes = nil
		err = eachMatch(tx, everywhere, s.matching, func(m *memory.Memory) {
			if !slices.Contains(s.filter.Scopes, m.Scope) && doomed[m.ID] == nil {
				result.Elsewhere++
			}
		})
	}
	if err != nil || !req.DryRun {
		return result, err
	}
	shown := slices.DeleteFunc(inOrder(doomed), func(m *memory.Memory) bool { return !tx.MayRead(m) })
	entries, err := recall.EntriesOf(tx, shown[:min(len(shown), memory.MaxResults)])
	if err != nil {
		return Erased{}, err
	}
	_, err = tx.RecordIDs(counting(tx, &result.Records, s.tells(tx.Caller().Account, doomed)))
	if err != nil {
		return Erased{}, err
	}
	result.Entries, result.DryRun = entries.Entries, true
	return result, nil
}

func inOrder(memories map[string]*memory.Memory) []*memory.Memory {
	return slices.SortedFunc(maps.Values(memories), func(a, b *memory.Memory) int { return cmp.Compare(a.Num, b.Num) })
}

func summarise(doomed map[string]*memory.Memory, s *target) Erased {
	result := Erased{Entries: []recall.Entry{}, Count: len(doomed), Project: s.project.Name}
	for _, m := range doomed {
		if m.IsTurn() {
			result.Turns++
		}
	}
	result.Notes = result.Count - result.Turns
	return result
}
