package background

import (
	"cmp"
	"slices"
	"time"

	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// related is the share of one note's words that another needs before a model is believed that the two are about one thing.
const related = 0.5

// consolidation is one proposal of a dream, on its way from what the model named to what is done.
type consolidation struct {
	notes   []*memory.Memory
	turn    *memory.Memory
	content string

	// check sets the rest. For a merge, note has no id until it is stored.
	action   memory.ChangeAction
	note     *memory.Memory
	others   []*memory.Memory
	created  bool
	unlinked [][2]string
}

func (c *consolidation) check(job *memory.Job, action dream.Action, now time.Time) Refusal {
	n := len(c.notes)
	switch {
	case n == 0:
		return RefusedUnknown
	case !slices.ContainsFunc(c.notes, func(m *memory.Memory) bool { return m.Session == job.Session }),
		slices.ContainsFunc(c.notes, func(m *memory.Memory) bool { return m.Scope != c.notes[0].Scope }):
		return RefusedForbidden
	case slices.ContainsFunc(c.notes, func(m *memory.Memory) bool {
		return slices.ContainsFunc(c.notes, func(other *memory.Memory) bool { return slices.Contains(m.Decided, other.ID) })
	}):
		return RefusedDecided
	}
	c.note, c.others = c.notes[0], c.notes[1:]
	switch {
	case action == dream.Merge && n > 1:
		return c.checkMerge(now)
	case action == dream.Settle && n == 2:
		return c.checkSettle(now)
	case action == dream.Separate && n == 2 && slices.Contains(c.note.Conflicts, c.others[0].ID):
		c.action = memory.ChangeSeparate
		return ""
	case action == dream.Close && n == 1:
		return c.checkClose()
	}
	return RefusedUnknown
}

// checkMerge wants notes that agree, and a wording that keeps all of each and adds nothing.
func (c *consolidation) checkMerge(now time.Time) Refusal {
	c.action = memory.ChangeMerge
	for i, a := range c.notes {
		for _, b := range c.notes[:i] {
			if !mergeable(a, b) {
				return RefusedDifferent
			}
		}
	}
	covers := func(text string) bool {
		return !slices.ContainsFunc(c.notes, func(m *memory.Memory) bool { return text != m.Content && !statement.Covers(text, m.Content) })
	}
	// Words that somebody really said are better than a model's, and the only ones fit for a protected note.
	ranked := slices.SortedFunc(slices.Values(c.notes), memory.LatestBy(now))
	switch i := slices.IndexFunc(ranked, func(m *memory.Memory) bool { return covers(m.Content) }); {
	case i >= 0:
		c.content = ranked[i].Content
	case memory.Protected(c.note):
		return RefusedForbidden
	case len(c.content) > maxDreamNoteBytes || !covers(c.content) || !statement.Covers(joinContents(c.notes), c.content):
		return RefusedReworded
	}
	// The merged note is always a new one, so an undo finds its sources just as they were.
	c.note, c.others, c.created = &memory.Memory{Content: c.content}, c.notes, true
	return ""
}

func mergeable(a, b *memory.Memory) bool {
	agree := !slices.Contains(a.Conflicts, b.ID) && !statement.Siblings(a.Content, b.Content) &&
		statement.Relate(a.Content, b.Content) < statement.Conflicts && statement.Relate(b.Content, a.Content) < statement.Conflicts
	sameForce := a.Level == b.Level || !a.Level.Standing() && !b.Level.Standing()
	return agree && sameForce && closable(a) == closable(b) && aboutOneThing(a, b) && slices.Equal(memory.LabelSet(a), memory.LabelSet(b))
}

func aboutOneThing(a, b *memory.Memory) bool {
	return notebook.SameSubject(a, b) && max(statement.Overlap(a.Content, b.Content), statement.Overlap(b.Content, a.Content)) >= related
}

// checkSettle lets the later note win. The earlier wins, and a protected note loses, only by the user's word.
func (c *consolidation) checkSettle(now time.Time) Refusal {
	keep, drop := c.note, c.others[0]
	if !slices.Contains(keep.Conflicts, drop.ID) {
		if !aboutOneThing(keep, drop) || statement.Siblings(keep.Content, drop.Content) ||
			statement.Covers(keep.Content, drop.Content) || statement.Covers(drop.Content, keep.Content) {
			return RefusedDifferent
		}
		// The model's claim alone is not enough evidence to supersede a note.
		c.action = memory.ChangeLink
		return ""
	}
	c.action = memory.ChangeSettle
	byUser := c.turn != nil && c.turn.Speaker == memory.SpeakerUser && c.turn.StatedAt.After(drop.LastSaid()) &&
		statement.Source(c.turn.Content, keep.Content) != ""
	switch {
	case !byUser && memory.LatestBy(now)(drop, keep) < 0:
		return RefusedNewer
	case memory.Protected(drop) && (!byUser || !memory.Protected(keep)):
		return RefusedForbidden
	}
	return ""
}

func (c *consolidation) checkClose() Refusal {
	c.action = memory.ChangeClose
	switch {
	case !closable(c.note):
		return RefusedForbidden
	case c.turn == nil || !statement.Concludes(spoken(c.turn), c.note.Title+" "+c.note.Content):
		return RefusedUnsupported
	case c.turn.StatedAt.Before(c.note.LastSaid()):
		return RefusedNewer
	}
	return ""
}

// retires returns the notes that are no longer active afterwards.
func (c *consolidation) retires() []*memory.Memory {
	switch c.action {
	case memory.ChangeMerge, memory.ChangeSettle:
		return c.others
	case memory.ChangeClose:
		return c.notes
	}
	return nil
}

func (c *consolidation) change(at time.Time) memory.Change {
	change := memory.Change{Action: c.action, Note: c.note.ID, Others: memory.IDs(c.others), Created: c.created, At: at, Unlinked: c.unlinked}
	if c.turn != nil {
		change.Turn = c.turn.ID
	}
	return change
}

// consolidate does what check has allowed.
func consolidate(tx *gate.Tx, c *consolidation) error {
	for _, m := range c.retires() {
		for _, other := range m.Conflicts {
			c.unlinked = append(c.unlinked, [2]string{m.ID, other})
		}
	}
	switch c.action {
	case memory.ChangeLink, memory.ChangeSeparate:
		return notebook.SetLink(tx, c.note.ID, c.others[0].ID, c.action == memory.ChangeLink)
	case memory.ChangeClose:
		c.note.Status = memory.StatusStale
		if err := tx.Unlink(c.note); err != nil {
			return err
		}
		return tx.Save(store.ActionUpdate, c.note)
	}
	action := store.ActionLink
	if c.created {
		action = store.ActionRemember
		startMerged(tx, c.note, c.others)
	}
	for _, old := range c.others {
		switch {
		case c.created:
			absorb(c.note, old)
			old.Cause = memory.CauseMerged
		case old.Cause == "":
			old.Cause = memory.CauseSettled
		}
		if err := notebook.Supersede(tx, old, c.note); err != nil {
			return err
		}
	}
	if err := tx.Save(action, c.note); err != nil {
		return err
	}
	if c.created {
		// Whatever contradicted one of the notes contradicts the merged one.
		for _, pair := range c.unlinked {
			if err := notebook.SetLink(tx, c.note.ID, pair[1], true); err != nil {
				return err
			}
		}
	}
	return nil
}

// startMerged makes a new wording as old as the latest of its sources, so that it wins over nothing that they lost to.
func startMerged(tx *gate.Tx, note *memory.Memory, sources []*memory.Memory) {
	newest := slices.MinFunc(sources, memory.LatestBy(tx.Now()))
	note.ID, note.Status, note.Scope, note.Level, note.Labels = memory.NewID(tx.Now()), memory.StatusActive, newest.Scope, newest.Level, newest.Labels
	note.Source = memory.Source{Writer: memory.WriterDream, Author: tx.Caller().Account, Session: tx.Caller().Session, Turn: newest.Turn}
	note.Site = newest.Site
	note.CreatedAt, note.StatedAt = newest.CreatedAt, newest.LastSaid()
}

// absorb gives a note the standing of one that is merged into it.
func absorb(note, old *memory.Memory) {
	note.Tags, note.Keywords = set.Union(note.Tags, old.Tags), set.Union(note.Keywords, old.Keywords)
	note.Tags, note.Keywords = note.Tags[:min(len(note.Tags), memory.MaxTags)], note.Keywords[:min(len(note.Keywords), memory.MaxTags)]
	note.Key, note.Title, note.Goal = cmp.Or(note.Key, old.Key), cmp.Or(note.Title, old.Title), cmp.Or(note.Goal, old.Goal)
	note.Subcategory, note.Corrected = cmp.Or(note.Subcategory, old.Subcategory), note.Corrected || old.Corrected
	note.Importance, note.UsedAt, note.Uses = max(note.Importance, old.Importance), memory.Latest(note.UsedAt, old.UsedAt), max(note.Uses, old.Uses)
	note.Files, note.Decided = set.Union(note.Files, old.Files), set.Union(note.Decided, old.Decided)
	note.Site = note.Shared(old.Site)
}
