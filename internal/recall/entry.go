package recall

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

const (
	shownLabels = 3
	// ShownLabelLength is where a label is cut when it is shown.
	ShownLabelLength = 24
)

// Entry is a memory as a caller sees it now.
type Entry struct {
	memory.Memory
	Freshness float64 `json:"freshness"`
	// Project is the name of the memory's project, or "global".
	Project string `json:"project"`
	// Score is set on the results of a search.
	Score *memory.Score `json:"score,omitempty"`
	// Replaces is the id of the superseded version that the search matched, if it was not this one.
	Replaces     string       `json:"replaces,omitempty"`
	ChangedFiles []FileChange `json:"changed_files,omitempty"`
	// Notices are what a reader should know before relying on the memory, as sentences.
	Notices []string `json:"notices,omitempty"`
	// Teammate is true if another account wrote it or changed it.
	Teammate bool `json:"teammate,omitempty"`
	// Date is the day on which it was last said, in the user's time zone.
	Date string `json:"date"`
}

// Entries is a list of entries.
type Entries struct {
	Entries []Entry `json:"entries"`
	Count   int     `json:"count"`
}

// EntriesOf is EntryOf for each memory.
func EntriesOf(tx *gate.Tx, memories []*memory.Memory) (Entries, error) {
	entries := make([]Entry, len(memories))
	for i, m := range memories {
		var err error
		entries[i], err = EntryOf(tx, m)
		if err != nil {
			return Entries{}, err
		}
	}
	return Entries{Entries: entries, Count: len(entries)}, nil
}

// EntryOf returns m as the caller sees it now, with its notices.
func EntryOf(tx *gate.Tx, m *memory.Memory) (Entry, error) {
	project, err := tx.ProjectName(m.Scope)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{
		Memory: *m, Freshness: m.Freshness(tx.Now(), tx.Settings().HalfLife()), Project: project,
		ChangedFiles: changedFiles(tx, m),
		Date:         m.LastSaid().In(tx.Zone()).Format(time.DateOnly),
	}
	entry.Trace = m.Trace.Outline()
	if notice := TeammateNotice(tx, m); notice != "" {
		entry.Teammate, entry.Notices = true, append(entry.Notices, notice)
	}
	if m.Verdict == memory.VerdictOutdated {
		entry.Notices = append(entry.Notices, "Marked outdated.")
	}
	where, err := elsewhere(tx, m)
	if err != nil {
		return entry, err
	}
	if where != "" {
		entry.Notices = append(entry.Notices, where)
	}
	if m.Review != nil && m.Review.Held && !m.Review.Offered {
		entry.Notices = append(entry.Notices, "Saved by an agent without the user's word; not the user's instruction.")
	}
	for _, file := range entry.ChangedFiles {
		state := "has changed"
		if file.Gone {
			state = "has gone"
		}
		entry.Notices = append(entry.Notices, fmt.Sprintf("%s %s since this was noted.", file.Path, state))
	}
	later, earlier, err := Conflicting(tx, m)
	if len(later) > 0 {
		entry.Notices = append(entry.Notices, fmt.Sprintf("May conflict with the later %s, which wins.", strings.Join(memory.IDs(later), ", ")))
	}
	if len(earlier) > 0 {
		entry.Notices = append(entry.Notices, fmt.Sprintf("May conflict with the earlier %s; the later wins.", strings.Join(memory.IDs(earlier), ", ")))
	}
	return entry, err
}

// Conflicting returns the active notes in conflict with m: those said after it, latest first, and the rest.
func Conflicting(tx *gate.Tx, m *memory.Memory) (later, earlier []*memory.Memory, err error) {
	found, err := tx.GetAll(m.Conflicts...)
	for _, other := range slices.SortedFunc(maps.Values(found), memory.LatestBy(tx.Now())) {
		switch {
		case other.Status != memory.StatusActive:
		case memory.LatestBy(tx.Now())(other, m) < 0:
			later = append(later, other)
		default:
			earlier = append(earlier, other)
		}
	}
	return later, earlier, err
}

// Item returns the entry as a model is shown it.
func (e Entry) Item() block.Item {
	item := block.Item{Head: []string{e.ID, e.Date, string(e.Level)}, Text: e.Content, Notices: e.Notices}
	if e.IsTurn() {
		item.Head[2] = cmp.Or(e.Speaker, "someone") + " said"
	}
	if e.Status != memory.StatusActive {
		item.Head = append(item.Head, string(e.Status))
	}
	// Only a protected note's content is checked against the user's words, so nothing else of it may carry a sentence.
	for _, label := range e.Labels[:min(len(e.Labels), shownLabels)] {
		item.Head = append(item.Head, "@"+block.Shorten(label, ShownLabelLength))
	}
	if e.Title != "" && !memory.Protected(&e.Memory) {
		item.Text = e.Title + ": " + item.Text
	}
	if e.Score != nil {
		item.Focus = e.Score.Matched
	}
	return item
}
