package transfer

import (
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
	"bowhead/internal/store"
)

// A note from a Markdown file names the documents that hold it. When it has left the last of them
// it is archived as outdated, and it is active again if it returns to one.

// isItem reports whether n is read from a Markdown file, and not from an export of such a note.
func (n *newcomer) isItem() bool { return len(n.source.Documents) > 0 && n.source.Writer == "" }

// hasLeft reports whether m was retired for leaving its documents.
func hasLeft(m *memory.Memory) bool {
	return m.Status == memory.StatusArchived && m.Verdict == memory.VerdictOutdated && len(m.Documents) == 0
}

// rejoin works out what an item changes in the note that it became at an earlier import.
func rejoin(tx *gate.Tx, n *newcomer, held *memory.Memory) memory.Outcome {
	if held.Content != n.Content || held.Origin != n.Origin || held.Author != tx.Caller().Account || held.Scope != n.Scope || memory.Retired(held.Status) {
		return memory.OutcomePresent
	}
	m := held.Clone()
	if len(m.Documents) < memory.MaxTags {
		m.Documents = set.Union(slices.Clone(m.Documents), n.Documents)
	}
	outcome := memory.OutcomePresent
	if ticked := n.Status == memory.StatusStale && held.Status == memory.StatusActive; ticked || hasLeft(held) {
		m.Status, m.Verdict, m.UsedAt, m.UpdatedAt, m.ChangedAt = n.Status, "", tx.Now(), tx.Now(), time.Time{}
		outcome = memory.OutcomeUpdated
	}
	n.Memory, n.relisted = m, len(m.Documents) > len(held.Documents)
	return outcome
}

// bareIDOf is the id that release 1 gave an item. It stored items as facts, without their headings.
func bareIDOf(tx *gate.Tx, n *newcomer) string {
	bare := *n
	bare.Memory = n.Clone()
	bare.Content = tx.Redact(n.source.Bare)
	if bare.Level == memory.LevelRules {
		bare.Level = memory.LevelFact
	}
	return spareIDOf(tx, &bare)
}

// succeedBare settles a new item with the bare note that it was before. It replaces that note,
// unless the user has forgotten or reworded it, and then it stays away.
func succeedBare(tx *gate.Tx, n *newcomer, bare *memory.Memory) (staysAway bool, err error) {
	switch {
	case len(bare.Documents) > 0 || hasLeft(bare) || bare.Scope != n.Scope:
		return false, nil
	case bare.Status == memory.StatusSuperseded:
		// The same words under another heading may have replaced it.
		successors, err := tx.GetAll(bare.SupersededBy)
		successor := successors[bare.SupersededBy]
		return successor == nil || successor.Writer != memory.WriterImport, err
	case bare.Status == memory.StatusTrashed || bare.Content != tx.Redact(n.source.Bare):
		return true, nil
	}
	n.bare, n.Pinned = bare, bare.Pinned
	return false, nil
}

// scopeOf is empty for a project that is excluded or does not exist yet.
func scopeOf(tx *gate.Tx, home memory.Home) (memory.Scope, error) {
	p := memory.Portable{Place: home.Place}
	p.Scope = home.Scope
	project, _, err := (&homes{tx: tx, found: map[string]memory.Project{}}).of(&p, memory.LevelFact)
	return project.ID, err
}

func survey(tx *gate.Tx, home memory.Home) ([]string, error) {
	scope, err := scopeOf(tx, home)
	if scope == "" || err != nil {
		return nil, err
	}
	return tx.Documents(tx.Caller().Account, scope)
}

// leavers returns the caller's notes that have left a listed document, as they are to be saved, and
// how many of them are thereby retired. A pinned note stays active, as the user asked.
func leavers(tx *gate.Tx, listings []memory.Listing) (changed []*memory.Memory, retired int, err error) {
	// In a dry run a note that has moved does not name its new document yet.
	listedAnywhere := map[string]bool{}
	for _, listing := range listings {
		for _, id := range listing.IDs {
			listedAnywhere[id] = true
		}
	}
	left := map[string]*memory.Memory{}
	for _, listing := range listings {
		name, notes, err := unlisted(tx, listing)
		if err != nil {
			return nil, 0, err
		}
		for _, m := range notes {
			if left[m.ID] == nil {
				left[m.ID], changed = m, append(changed, m)
			}
			left[m.ID].Documents = set.Without(left[m.ID].Documents, name)
		}
	}
	for _, m := range changed {
		if len(m.Documents) == 0 && !listedAnywhere[m.ID] && !m.Pinned {
			m.Status, m.Verdict = memory.StatusArchived, memory.VerdictOutdated
			retired++
		}
	}
	return changed, retired, nil
}

// unlisted returns a document's name as it is stored, and the notes that name it and are not listed.
func unlisted(tx *gate.Tx, listing memory.Listing) (string, []*memory.Memory, error) {
	if err := memory.CheckSize("a document's name", listing.Document, memory.MaxField); err != nil {
		return "", nil, err
	}
	name := tx.Redact(listing.Document)
	scope, err := scopeOf(tx, listing.Home)
	if scope == "" || name == "" || err != nil {
		return "", nil, err
	}
	notes, err := tx.List(store.Filter{
		Account: tx.Caller().Account, Author: tx.Caller().Account, Scopes: []memory.Scope{scope}, Document: name, Order: store.AsStored,
		Statuses: []memory.Status{memory.StatusActive, memory.StatusStale, memory.StatusArchived},
	})
	listed := make(map[string]bool, len(listing.IDs))
	for _, id := range listing.IDs {
		listed[id] = true
	}
	return name, slices.DeleteFunc(notes, func(m *memory.Memory) bool { return listed[m.ID] }), err
}

func saveLeaver(tx *gate.Tx, m *memory.Memory) error {
	if !hasLeft(m) {
		return tx.Save(store.ActionImport, m)
	}
	if err := tx.Unlink(m); err != nil {
		return err
	}
	return tx.Save(store.ActionArchive, m)
}
