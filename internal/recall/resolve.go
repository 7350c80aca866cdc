package recall

import (
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// resolver turns hits into results: it follows successors, puts the later of two notes in
// conflict first, and leaves out turns that state what no longer holds.
type resolver struct {
	tx      *gate.Tx
	req     RecallRequest
	scopes  []memory.Scope
	matches []gate.Match
	// tried are the hits that were looked at, and seen the memories that became results.
	tried, seen map[int64]bool
	// said holds the speaker and the fingerprint of each turn that was looked at.
	said map[string]bool
	// retiredNotes counts the superseded and trashed notes in the scopes, once it is known.
	retiredNotes *int
	trails       trails
	// oldVersions counts the hits on superseded notes.
	oldVersions int
}

func (r *resolver) add(hits []search.Hit) error {
	for _, hit := range hits {
		r.tried[hit.Num] = true
	}
	matches, err := r.tx.Load(hits)
	if err != nil {
		return err
	}
	homeFirst(r.tx, matches)
	for _, m := range matches {
		if err := r.addOne(m); err != nil {
			return err
		}
	}
	return nil
}

func (r *resolver) addOne(m gate.Match) error {
	if m.Status == memory.StatusSuperseded && !slices.Contains(r.req.Statuses, m.Status) {
		r.oldVersions++
		current, err := r.trails.follow(r.tx, m.Memory, r.req.AsOf)
		if current == nil || err != nil {
			return err
		}
		if current != m.Memory {
			m.Memory, m.Replaces = current, m.ID
		}
	}
	if !r.fits(m.Memory) {
		// A note that came along with another may bear more on the query than that one.
		if at := slices.IndexFunc(r.matches, func(other gate.Match) bool { return other.Num == m.Num }); at >= 0 {
			r.matches[at].Score.Relevance = max(r.matches[at].Score.Relevance, m.Score.Relevance)
		}
		return nil
	}
	if m.IsTurn() {
		// What was said again and again counts once, or it would crowd out all else.
		repeat := m.Speaker + " " + statement.Fingerprint(m.Content)
		if r.said[repeat] {
			return nil
		}
		r.said[repeat] = true
		if outdated, err := r.statesRetired(m.Memory); outdated || err != nil {
			return err
		}
	}
	before, after, err := laterNotes(r.tx, m.Memory)
	bring := func(notes []*memory.Memory) {
		for _, note := range notes {
			if r.fits(note) {
				r.seen[note.Num], r.matches = true, append(r.matches, gate.Match{Memory: note, Score: m.Score})
			}
		}
	}
	bring(before)
	r.seen[m.Num], r.matches = true, append(r.matches, m)
	bring(after)
	return err
}

func (r *resolver) fits(m *memory.Memory) bool {
	req := r.req
	heldThen := m.Status == memory.StatusSuperseded && !req.AsOf.IsZero() && m.SupersededAt.After(req.AsOf)
	finishedTodo := req.FinishedTodos && m.Status == memory.StatusStale && m.Subcategory == "todo"
	return !r.seen[m.Num] && slices.Contains(r.scopes, m.Scope) &&
		(heldThen || finishedTodo || slices.Contains(req.Statuses, m.Status)) &&
		(req.AsOf.IsZero() || !m.StatedAt.After(req.AsOf)) &&
		(len(req.Levels) == 0 || slices.Contains(req.Levels, m.Level)) &&
		(req.Tag == "" || slices.Contains(m.Tags, req.Tag)) &&
		(req.Days == 0 || m.CreatedAt.After(r.tx.Now().AddDate(0, 0, -req.Days))) &&
		(len(req.Labels) == 0 || slices.ContainsFunc(req.Labels, m.FitsLabel))
}

func (r *resolver) statesRetired(turn *memory.Memory) (bool, error) {
	if r.retiredNotes == nil {
		count, err := r.tx.Count(store.Filter{
			Account: r.tx.Caller().Account, Scopes: r.scopes, Levels: memory.NoteLevels(),
			Statuses: []memory.Status{memory.StatusSuperseded, memory.StatusTrashed, memory.StatusStale},
		})
		if err != nil {
			return false, err
		}
		r.retiredNotes = &count
	}
	if *r.retiredNotes == 0 {
		return false, nil
	}
	return StatesRetired(r.tx, turn, r.req.AsOf)
}

// StatesRetired reports whether a turn says what a note said that has since been forgotten,
// superseded or marked outdated.
func StatesRetired(tx *gate.Tx, turn *memory.Memory, asOf time.Time) (bool, error) {
	scopes := set.Union([]memory.Scope{memory.Global}, []memory.Scope{turn.Scope})
	notes, err := tx.Similar(tx.Shelves(scopes, false), turn, meaning.Embedding{}, SimilarCandidates, func(m search.Meta) bool {
		stillHeld := m.Status == memory.StatusSuperseded && !asOf.IsZero() && m.SupersededAt.After(asOf)
		return !stillHeld && (memory.Retired(m.Status) || m.Status == memory.StatusStale)
	})
	if err != nil {
		return false, err
	}
	for _, note := range notes {
		if note.Status == memory.StatusStale && note.Verdict != memory.VerdictOutdated || !States(turn, note.Memory) {
			continue
		}
		// Otherwise a teammate could silence what the user says in this conversation, by writing it and forgetting it.
		if turn.Session == tx.Caller().Session && note.Author != turn.Author {
			continue
		}
		// A rewording retires nothing that the current version still says, and the turn that made a change names both sides.
		current, err := CurrentVersion(tx, note.Memory, asOf)
		if err != nil {
			return false, err
		}
		if current == nil || current.Status != memory.StatusActive || !States(turn, current) {
			return true, nil
		}
	}
	return false, err
}

// SimilarCandidates is how many similar notes are read to see whether a new one changes them.
const SimilarCandidates = 16

// drawnFrom is the share of a note's words that shows its own turn to be all the source of it.
const drawnFrom = 0.5

// States reports whether a turn says what a note says.
func States(turn, note *memory.Memory) bool {
	return statement.States(turn.Content, note.Content) || note.Turn == turn.ID && statement.Overlap(turn.Content, note.Content) >= drawnFrom
}
