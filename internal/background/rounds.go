package background

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// A dream goes through a session's notes in rounds, one for each label and one call for each round.

const (
	// maxDreamNotes bounds the notes of one dream, the newest first, and roundNotes those of one round.
	maxDreamNotes = 300
	roundNotes    = 40
	roundTokens   = 3000
	// maxDreamNoteBytes keeps documents out of a dream: a model must see all of what it changes.
	maxDreamNoteBytes = 2000
	// roundTurnCandidates is how many of a session's latest turns are weighed for a round's prompt.
	roundTurnCandidates = 200

	todo = "todo"
)

// mayTouch reports whether a dream may touch a note at all. What it may do depends on more.
func mayTouch(tx *gate.Tx, job *memory.Job, m *memory.Memory) bool {
	if m == nil || m.Status != memory.StatusActive || m.Pinned || m.Review != nil || m.Author != tx.Caller().Account ||
		len(m.Backers) > 0 || len(m.Editors) > 0 || len(m.Content) > maxDreamNoteBytes {
		return false
	}
	// A session knows what it saved itself after its last captured turn, but nothing else that is later.
	known := job.DreamAt
	if m.Session == job.Session && !m.StatedAt.After(job.CreatedAt) {
		known = memory.Latest(known, m.StatedAt)
	}
	return !m.LastSaid().After(known)
}

// dreamNotes returns the session's own notes that the dream may touch, oldest first.
func dreamNotes(tx *gate.Tx, job *memory.Job) ([]*memory.Memory, error) {
	filter := tx.ActiveNotes()
	filter.Session, filter.Order, filter.Limit = job.Session, store.NewestFirst, maxDreamNotes
	notes, err := tx.List(filter)
	slices.Reverse(notes)
	return slices.DeleteFunc(notes, func(m *memory.Memory) bool {
		return m.Session != job.Session || m.Writer == memory.WriterImport || !mayTouch(tx, job, m)
	}), err
}

// nextRound returns the next notes that share a label, and the earlier notes that they may conflict with.
func nextRound(tx *gate.Tx, job *memory.Job) ([]*memory.Memory, error) {
	report, err := reportOf(tx, job)
	if err != nil {
		return nil, err
	}
	notes, err := dreamNotes(tx, job)
	if err != nil {
		return nil, err
	}
	model, err := fitOf(tx)
	if err != nil {
		return nil, err
	}
	label := func(m *memory.Memory) string { return cmp.Or(memory.LabelSet(m)...) }
	var round []*memory.Memory
	room := model.noteTokens()
	add := func(m *memory.Memory) {
		if room > 0 && !slices.Contains(memory.IDs(round), m.ID) {
			round, room = append(round, m), room-framingTokens-block.Tokens(m.Content)
		}
	}
	for _, m := range notes {
		if _, seen := report.Seen[m.ID]; seen || len(round) >= roundNotes || len(round) > 0 && label(m) != label(round[0]) {
			continue
		}
		add(m)
		rivals, err := activeByIndex(tx, m.Conflicts)
		if err != nil {
			return nil, err
		}
		for _, rival := range rivals {
			if mayTouch(tx, job, rival) {
				add(rival)
			}
		}
	}
	return round, nil
}

// worthAsking reports whether a model could propose anything for a round.
func worthAsking(round []*memory.Memory) bool {
	return len(round) > 1 || slices.ContainsFunc(round, closable)
}

func closable(m *memory.Memory) bool { return m.Level == memory.LevelTopic || m.Subcategory == todo }

// roundTurns returns the part of the session's conversation that bears most on a round's notes.
func roundTurns(tx *gate.Tx, job *memory.Job, notes []*memory.Memory, room int) ([]*memory.Memory, error) {
	if job.Session == "" {
		return nil, nil
	}
	filter := sessionTurns(tx, job.Session)
	filter.Limit = roundTurnCandidates
	turns, err := tx.List(filter)
	slices.Reverse(turns)
	turns = slices.DeleteFunc(turns, func(turn *memory.Memory) bool { return turn.StatedAt.After(job.DreamAt) })
	all := joinContents(notes)
	return fitTurns(withoutTraces(turns), room, func(turn *memory.Memory) float64 {
		return statement.Overlap(turn.Content, all) * (1 + userFirst(turn))
	}), err
}

func joinContents(memories []*memory.Memory) string {
	var all strings.Builder
	for _, m := range memories {
		all.WriteString(m.Content + "\n")
	}
	return all.String()
}

// finishRound applies the proposals that hold up against the notes as they are now.
func finishRound(tx *gate.Tx, job *memory.Job, lease *memory.Lease, proposals []dream.Proposal, report *memory.Report) error {
	turns, err := activeByIndex(tx, lease.Turns)
	if err != nil {
		return err
	}
	// A dry run retires nothing, so it keeps track of the notes that a real run would have retired.
	retiredIDs := map[string]bool{}
	for _, p := range proposals {
		shown, err := activeByIndex(tx, lease.Notes)
		if err != nil {
			return err
		}
		c := consolidation{turn: atIndex(turns, p.Turn), content: tx.Redact(p.Content)}
		for _, index := range p.Notes {
			m := atIndex(shown, index)
			if !mayTouch(tx, job, m) || m.StatedAt.After(lease.At) || retiredIDs[m.ID] {
				c.notes = nil
				break
			}
			c.notes = set.Union(c.notes, []*memory.Memory{m})
		}
		if why := c.check(job, p.Action, tx.Now()); why != "" {
			why.addTo(report)
			continue
		}
		if !job.DryRun {
			if err := consolidate(tx, &c); err != nil {
				return err
			}
		}
		change := c.change(tx.Now())
		report.Changes = append(report.Changes, change)
		for _, m := range c.retires() {
			retiredIDs[m.ID] = true
		}
		if change.Created && !job.DryRun {
			lease.Notes = append(lease.Notes, change.Note)
			retiredIDs[change.Note] = true
		}
	}
	job.Attempts, job.Tries = 0, 0
	if err := markDreamt(tx, job, lease.Notes, report); err != nil {
		return err
	}
	return passRounds(tx, job, report)
}

// passRounds goes past the rounds that need no model, and ends the dream after its last.
func passRounds(tx *gate.Tx, job *memory.Job, report *memory.Report) error {
	for {
		if err := tx.SaveReport(report); err != nil {
			return err
		}
		round, err := nextRound(tx, job)
		switch {
		case err != nil:
			return err
		case len(round) == 0:
			return conclude(tx, job, report)
		case worthAsking(round):
			return tx.SaveJob(job)
		}
		if err := markDreamt(tx, job, memory.IDs(round), report); err != nil {
			return err
		}
	}
}

// markDreamt records that the dream has been through some notes, and gives the session's own their dream_at.
func markDreamt(tx *gate.Tx, job *memory.Job, ids []string, report *memory.Report) error {
	notes, err := tx.GetAll(ids...)
	if err != nil {
		return err
	}
	if report.Seen == nil {
		report.Seen = map[string]time.Time{}
	}
	for _, id := range ids {
		m := notes[id]
		if _, seen := report.Seen[id]; seen || m == nil {
			continue
		}
		report.Seen[id] = m.DreamAt
		if !job.DryRun && m.Session == job.Session && !m.Pinned && !memory.Retired(m.Status) && m.DreamAt.Before(job.DreamAt) {
			m.DreamAt = job.DreamAt
			if err := tx.Save(store.ActionDream, m); err != nil {
				return err
			}
		}
	}
	return nil
}
