package care

import (
	"slices"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/store"
)

// eraseAll removes memories, whose erasure has been authorised, and all else that holds their text.
func eraseAll(tx *gate.Tx, doomed map[string]*memory.Memory, s *target) (Erased, error) {
	result := summarise(doomed, s)
	eraser := tx.Unchecked()
	for _, m := range inOrder(doomed) {
		// Unlinking a note that is about to go would only lengthen the log.
		m.Conflicts = slices.DeleteFunc(m.Conflicts, func(id string) bool { return doomed[id] != nil })
		action := store.ActionErase
		if s.living[m.ID] != nil {
			action = store.ActionDrop
		}
		if err := eraser.Remove(action, m); err != nil {
			return result, err
		}
	}
	if err := dropCards(eraser, doomed); err != nil {
		return result, err
	}
	records, err := tx.DeleteRecords(counting(tx, &result.Records, s.tells(tx.Caller().Account, doomed)))
	if err != nil {
		return result, err
	}
	var projects []memory.Project
	if s.project.ID != "" {
		if projects, err = tx.Projects("", s.project.ID); len(projects) > 0 {
			err = tx.DeleteProject(s.project.ID)
		}
	}
	if err != nil || result.Count+records+len(projects) == 0 {
		return result, err
	}
	return result, tx.NeedScrub()
}

// eraseAgain erases from a backup what has been erased since.
func eraseAgain(tx *gate.Tx, erasures []store.Erasure) error {
	// If the backup knows of an erasure and still holds the memory, that was imported again afterwards, and stays.
	known, err := tx.Erasures()
	if err != nil {
		return err
	}
	erasures = store.Beyond(known, erasures)
	ids := make([]string, len(erasures))
	for i, erasure := range erasures {
		ids[i] = erasure.ID
	}
	found, err := tx.ByID(ids...)
	if err != nil || len(found) == 0 {
		return err
	}
	doomed := map[string]*memory.Memory{}
	for _, erasure := range erasures {
		m := found[erasure.ID]
		if m == nil || !m.CreatedAt.Equal(erasure.CreatedAt) {
			continue
		}
		doomed[m.ID] = m
		if m.IsTurn() {
			continue
		}
		// An edit keeps the old wording under a new id, which the store does not know if a restore undid the edit.
		versions, err := recall.VersionsOf(tx, m)
		if err != nil {
			return err
		}
		for _, version := range versions {
			if version.CreatedAt.Equal(m.CreatedAt) {
				doomed[version.ID] = version
			}
		}
	}
	_, err = eraseAll(tx, doomed, &target{})
	return err
}

// counting returns pick, and counts those of its records that the caller may know of.
func counting(tx *gate.Tx, count *int, pick func(memory.Record) bool) func(memory.Record) bool {
	return func(r memory.Record) bool {
		picked := pick(r)
		if picked && (tx.Caller().Account == "" || r.Author == tx.Caller().Account) {
			*count++
		}
		return picked
	}
}

// tells returns a test for the recall records that would tell of what s erases. An account reaches
// another's record only through what that was shown of a shared project, never through its query.
func (s *target) tells(account string, doomed map[string]*memory.Memory) func(memory.Record) bool {
	// An id may name a memory that the store has already dropped. Records can still quote it.
	given := map[string]bool{}
	for _, id := range s.ids {
		given[id] = true
	}
	named := func(id string) bool { return doomed[id] != nil || given[id] }
	// A prompt is both a turn and the query of a record.
	said := map[string][]string{}
	var quoted []string
	// An opening block lists a project's topic titles and labels, with no id.
	listed := map[memory.Scope][]string{}
	for _, m := range doomed {
		if m.Level == memory.LevelTopic {
			listed[m.Scope] = set.Union(listed[m.Scope], []string{m.Title})
		}
		listed[m.Scope] = set.Union(listed[m.Scope], m.Labels)
		if m.IsTurn() {
			said[m.Session] = append(said[m.Session], fold(m.Content))
		} else if note := fold(strings.TrimRight(m.Content, ".。")); len(note) >= minMatching {
			quoted = append(quoted, note, "")
		}
	}
	// It looks for any number of notes in one pass.
	notes := strings.NewReplacer(quoted...)
	return func(r memory.Record) bool {
		if slices.ContainsFunc(slices.Concat(r.Shown, r.Retired, r.Excerpted), named) ||
			slices.ContainsFunc(r.Hits, func(hit memory.RecordedHit) bool { return named(hit.ID) }) {
			return true
		}
		lists := r.Kind != memory.RecordHits &&
			slices.ContainsFunc(listed[r.Scope], func(name string) bool { return name != "" && strings.Contains(r.Text, name) })
		if account != "" && r.Author != account {
			return lists || s.selectsRecord(r)
		}
		query := fold(r.Query)
		asked := func(turn string) bool { return overlap(turn, query) }
		return s.selectsRecord(r) || query != "" && slices.ContainsFunc(said[r.Session], asked) ||
			notes.Replace(query) != query || s.quotes.in(r.Query, anyNote) || lists
	}
}

// overlap reports whether a query was made from a turn. Either may have been cut short.
func overlap(turn, query string) bool {
	const enough = 200
	return strings.Contains(turn, query[:min(len(query), enough)]) || strings.Contains(query, turn[:min(len(turn), enough)])
}

func (s *target) selectsRecord(r memory.Record) bool {
	f := s.filter
	switch {
	case f == nil || f.Tag != "":
		return false
	case s.project.ID != "":
		return r.Scope == s.project.ID
	case r.Author != f.Account, f.Session != "" && r.Session != f.Session:
		return false
	case f.Scopes != nil && r.Scope != "" && !slices.Contains(f.Scopes, r.Scope):
		return false
	}
	return strings.Contains(fold(r.Query+"\n"+r.Text), s.matching)
}
