package care

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// What an erase takes: the memories that a request selects, and their versions.

// The least bytes of a text to match.
const (
	// minMatching keeps a slip of the hand from matching nearly everything.
	minMatching = 3
	// minMatchingName applies to sessions, authors, origins and branches. A word such as "claude" is in the
	// origin of a whole import, and "face" in the id of some session, whatever those are about.
	minMatchingName = 16
)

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
	filter.Tag, filter.Session, filter.WithParts = req.Tag, req.Session, true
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
