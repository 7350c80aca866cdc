package care

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/spool"
	"bowhead/internal/store"
)

// The least bytes of a text to match.
const (
	// minMatching keeps a slip of the hand from matching nearly everything.
	minMatching = 3
	// minMatchingName applies to sessions, authors, origins and branches. A word such as "claude" is in the
	// origin of a whole import, and "face" in the id of some session, whatever those are about.
	minMatchingName = 16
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
	folder := spool.Folder{Home: room.gate.Config().Home}
	if ids, _ := folder.IDs(); len(ids) > 0 {
		// Another erase, or a restore, may be holding the spool back.
		release, err := folder.Hold()
		release()
		if err != nil {
			return err
		}
	}
	return cmp.Or(folder.DropDrafts(), room.fold(ctx), room.gate.Flush(ctx))
}

func (room *Room) eraseQueued(caller gate.Caller, req EraseRequest, s *target) (int, error) {
	// The home's queues are its owner's, and no account's on a server.
	if caller.Account != "" {
		return 0, nil
	}
	return queueEraser{req, caller.Project, s.marks, s.quotes}.run(room.gate.Config().Home)
}

// target is an authorised request, in a form that a backup can answer too.
type target struct {
	ids []string
	// filter is nil if the request named ids.
	filter *store.Filter
	// matching is folded.
	matching string
	project  memory.Project
	// turns are those that a search found to state a selected note.
	turns []string
	// quotes are of the selected notes as the store has them.
	quotes quotes
	// marks are those of the caller's project.
	marks []memory.Mark
	// planned, unless nil, is what the read found, so that the write need not scan every memory again.
	planned *plan
	// living are memories that match the request in a backup but not in the store, since they were moved or retagged.
	// They are dropped from that backup. Marking them as erased would remove them from every later backup too.
	living map[string]*memory.Memory
	// mayTake judges by the caller's roles in the store, whatever they were in a backup.
	mayTake func(*memory.Memory) error
}

// plan is what a target selected in one state of the store.
type plan struct {
	head store.Head
	ids  []string
}

func selectToErase(tx *gate.Tx, req EraseRequest) (*target, error) {
	s := &target{matching: fold(req.Matching), mayTake: func(m *memory.Memory) error { return tx.MayTake(m, "erase a teammate's note") }}
	s.marks = tx.Project().Marks
	if tx.Caller().Project == "" {
		s.marks = slices.Concat(s.marks, tx.Caller().Place.Marks)
	}
	err := cmp.Or(tx.RequirePerson("erase"), memory.CheckID("the session id", req.Session),
		memory.CheckSize("the tag", req.Tag, memory.MaxName), memory.CheckSize("the text to match", req.Matching, memory.MaxQuery))
	filtered := req.Tag != "" || req.Matching != "" || req.Session != ""
	switch {
	case err != nil:
		return nil, err
	case len(req.IDs) > 0 && (filtered || req.WholeProject), req.WholeProject && (filtered || req.AllProjects):
		return nil, memory.Errorf(memory.Invalid, "that names what to erase in several ways; give ids, or the whole project, or a tag, session and text to match")
	case len(req.IDs) > 0:
		s.ids, err = idsToErase(tx, req.IDs)
		if err != nil {
			return nil, err
		}
		return s, tx.RequireUnchanged(req.IDs, req.Unchanged)
	case req.WholeProject && tx.Project().ID == "":
		return nil, memory.Errorf(memory.NotFound, "no project is known here; name one from `bowhead project list` with --project")
	case req.WholeProject:
		// The members' turns go too, unread.
		s.project, s.mayTake = tx.Project(), func(*memory.Memory) error { return nil }
		s.filter = &store.Filter{AllAccounts: true, Scopes: []memory.Scope{tx.Project().ID}}
		return s, tx.RequireRole(tx.Project().ID, memory.RoleAdmin, "erase it")
	case !filtered:
		return nil, memory.Errorf(memory.Invalid, "nothing to erase was named; give ids, --tag, --session, --matching or --whole-project")
	case req.Matching != "" && len(s.matching) < minMatching:
		return nil, memory.Errorf(memory.Invalid, "the text to match is under %d letters; give more of it", minMatching)
	}
	filter := tx.Here()
	if req.AllProjects || req.Session != "" {
		filter.Scopes = nil
	}
	filter.Tag, filter.Session = req.Tag, req.Session
	s.filter = &filter
	return s, nil
}

// idsToErase completes ids. One that the store has dropped is good too, since a backup may hold it.
func idsToErase(tx *gate.Tx, given []string) (ids []string, err error) {
	if len(given) > memory.MaxBulk {
		return nil, memory.Errorf(memory.TooLarge, "that is %d memories; erase at most %d at once", len(given), memory.MaxBulk)
	}
	for _, id := range given {
		m, err := tx.Get(id)
		if err == nil {
			ids = append(ids, m.ID)
			continue
		}
		if memory.CodeOf(err) != memory.NotFound {
			return nil, err
		}
		logged, _, errLog := tx.LogEntries(store.LogFilter{Account: tx.Caller().Account, SubjectPrefix: id, Limit: 1})
		if len(logged) == 0 || logged[0].Subject != id || logged[0].Action != store.ActionDrop && logged[0].Action != store.ActionRollBack {
			return nil, cmp.Or(errLog, err)
		}
		ids = append(ids, id)
	}
	return ids, nil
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

// findDoomed returns, by id, what s selects, with each note's versions and the turns that those came from.
// What the caller may not take is an error if strict, and is otherwise left out.
func findDoomed(tx *gate.Tx, s *target, strict bool) (map[string]*memory.Memory, error) {
	selected, err := tx.ByID(s.ids...)
	if err == nil && s.filter != nil {
		err = addMatches(tx, selected, s)
	}
	if err != nil || s.project.ID != "" {
		return selected, err
	}
	doomed := map[string]*memory.Memory{}
	for _, m := range selected {
		if doomed[m.ID] != nil {
			continue
		}
		versions := []*memory.Memory{m}
		if !m.IsTurn() {
			if versions, err = recall.VersionsOf(tx, m); err != nil {
				return nil, err
			}
		}
		for _, version := range append(versions, m) {
			if err := s.mayTake(version); err == nil {
				doomed[version.ID] = version
			} else if strict {
				return nil, err
			}
		}
	}
	if err := addSourceTurns(tx, doomed); err != nil {
		return nil, err
	}
	return doomed, addStatingTurns(tx, doomed, s)
}

func addMatches(tx *gate.Tx, selected map[string]*memory.Memory, s *target) error {
	filter := *s.filter
	if s.planned != nil && s.planned.head.Epoch == tx.Head().Epoch {
		found, err := tx.ByID(s.planned.ids...)
		maps.Copy(selected, found)
		if err != nil || s.planned.head.Change == tx.Head().Change {
			return err
		}
		filter.ChangedAfter = s.planned.head.Change
	}
	return eachMatch(tx, filter, s.matching, func(m *memory.Memory) { selected[m.ID] = m })
}

// addQuotingTurns reads every turn, so it is kept out of the store's write lock.
func addQuotingTurns(tx *gate.Tx, doomed map[string]*memory.Memory, s *target) error {
	if s.project.ID != "" {
		return nil
	}
	ids, err := turnsQuoting(tx, tx.Caller().Account, s.quotes)
	if err != nil {
		return err
	}
	s.turns = append(s.turns, ids...)
	return addStatingTurns(tx, doomed, s)
}

func addSourceTurns(tx *gate.Tx, doomed map[string]*memory.Memory) error {
	for _, note := range inOrder(doomed) {
		if note.Turn == "" {
			continue
		}
		found, err := tx.ByID(note.Turn)
		if err != nil {
			return err
		}
		// An imported note can name any id as its turn.
		if turn := found[note.Turn]; turn != nil && turn.IsTurn() && turn.Author == note.Author {
			doomed[turn.ID] = turn
		}
	}
	return nil
}

func addStatingTurns(tx *gate.Tx, doomed map[string]*memory.Memory, s *target) error {
	turns, err := tx.ByID(s.turns...)
	// Otherwise anyone could write a note to learn whether a teammate has said the same, or to erase that.
	maps.DeleteFunc(turns, func(_ string, turn *memory.Memory) bool {
		return tx.Caller().Account != "" && turn.Author != tx.Caller().Account
	})
	maps.Copy(doomed, turns)
	return err
}

// eachMatch calls fn for the memories that filter selects and that hold a folded text.
func eachMatch(tx *gate.Tx, filter store.Filter, text string, fn func(*memory.Memory)) error {
	filter.Order, filter.Limit = store.AsStored, gate.BatchSize
	for {
		batch, err := tx.List(filter)
		if err != nil || len(batch) == 0 {
			return err
		}
		for _, m := range batch {
			filter.AfterNum = m.Num
			if text == "" || holds(m, text) {
				fn(m)
			}
		}
	}
}

// holds reports whether one of m's texts holds a folded text.
func holds(m *memory.Memory, folded string) bool {
	return slices.ContainsFunc(m.Texts(), func(text memory.Text) bool {
		looked := text.Kind == memory.Prose || text.Kind != memory.Reference && len(folded) >= minMatchingName
		return looked && slices.ContainsFunc(text.Values(), func(value string) bool { return value != "" && strings.Contains(fold(value), folded) })
	})
}

// textsOf returns all that somebody wrote in m, its trace included.
func textsOf(m *memory.Memory) (texts []string) {
	for _, text := range m.Texts() {
		if text.Kind == memory.Prose {
			texts = append(texts, text.Values()...)
		}
	}
	return texts
}

// fold makes texts equal that differ in letter case, spacing, width or how an accent is encoded.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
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
