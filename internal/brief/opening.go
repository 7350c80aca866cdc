package brief

import (
	"fmt"
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

const (
	// minEntryTokens is the least that an entry costs, which bounds how many are worth loading.
	minEntryTokens   = 20
	indexLabels      = 8
	indexTopics      = 6
	indexTitleLength = 40
	// A bare count of fewer than indexNotes gives the model no reason to look anything up.
	indexNotes = 5
)

// openingParts returns what every session starts with.
func openingParts(tx *gate.Tx, v *view, budget int) ([]part, error) {
	var parts []part
	add := func(title string, share, limit int, narrow func(*store.Filter)) error {
		filter := tx.ActiveNotes()
		filter.Order, filter.Limit = store.MostImportantFirst, limit
		narrow(&filter)
		p, err := notePart(tx, v, title, share, filter)
		parts = append(parts, p)
		return err
	}
	most := budget / minEntryTokens
	err := add("Rules", budget/5, most, func(f *store.Filter) { f.Levels = []memory.Level{memory.LevelRules} })
	if err == nil {
		err = add("Profile", budget/6, most, func(f *store.Filter) { f.Levels = []memory.Level{memory.LevelSoul, memory.LevelUser} })
	}
	if err == nil {
		err = add("Pinned", budget/8, most, func(f *store.Filter) { f.Levels, f.Pinned = nil, true })
	}
	if err == nil && tx.Settings().InjectLimit > 0 {
		err = add("Newest notes", budget/8, tx.Settings().InjectLimit, func(f *store.Filter) { f.Order = store.NewestFirst })
	}
	if err != nil {
		return nil, err
	}
	index, err := projectIndex(tx)
	index.Share = budget / 12
	return append(setApart(parts, budget/6), index), err
}

// notePart lists the notes under a filter that are not in view, and counts them as in view from then on.
func notePart(tx *gate.Tx, v *view, title string, share int, filter store.Filter) (part, error) {
	notes, err := ownFirst(tx, filter)
	if err != nil {
		return part{}, err
	}
	if notes, err = holdingHere(tx, slices.DeleteFunc(notes, v.sees)); err != nil {
		return part{}, err
	}
	for _, m := range notes {
		v.shown[m.ID] = memory.Latest(tx.Now(), m.StatedAt)
	}
	entries, err := recall.EntriesOf(tx, notes)
	return newPart(title, share, tx.Settings().OpeningTokens/4, entries.Entries), err
}

// holdingHere leaves out the rules of abandoned branches. What was said in another package comes last.
func holdingHere(tx *gate.Tx, notes []*memory.Memory) ([]*memory.Memory, error) {
	var here, away []*memory.Memory
	for _, m := range notes {
		switch abandoned, err := recall.Abandoned(tx, m); {
		case err != nil:
			return nil, err
		case abandoned:
		case recall.Away(tx, m):
			away = append(away, m)
		default:
			here = append(here, m)
		}
	}
	return append(here, away...), nil
}

// projectIndex says what there is to look up: counts, labels and topic titles, but no note's text.
func projectIndex(tx *gate.Tx) (part, error) {
	p := part{Section: block.Section{Title: "Also in this project's memory (memory_recall finds it)"}}
	if tx.Project().ID == "" {
		return p, nil
	}
	filter := tx.ActiveNotes()
	filter.Scopes = []memory.Scope{tx.Project().ID}
	counts, err := tx.Counts(filter)
	if err != nil {
		return part{}, err
	}
	labels, err := tx.Labels(tx.Project().ID, indexLabels)
	if err != nil {
		return part{}, err
	}
	filter.Levels, filter.Limit = []memory.Level{memory.LevelTopic}, indexTopics
	topics, err := tx.List(filter)
	if err != nil {
		return part{}, err
	}

	line := func(name string, values []string) {
		if len(values) > 0 {
			p.Items = append(p.Items, block.Item{Text: name + ": " + strings.Join(values, ", ")})
		}
	}
	var byLevel, byLabel, titles []string
	var total int
	for _, level := range memory.NoteLevels() {
		if i := slices.IndexFunc(counts, func(c store.Count) bool { return c.Level == level }); i >= 0 {
			byLevel, total = append(byLevel, fmt.Sprintf("%d %s", counts[i].Total, level)), total+counts[i].Total
		}
	}
	for _, label := range labels {
		byLabel = append(byLabel, fmt.Sprintf("%s (%d)", block.Shorten(block.Inline(label.Label), recall.ShownLabelLength), label.Notes))
	}
	for _, topic := range topics {
		title := block.Shorten(block.Inline(topic.Title), indexTitleLength)
		if title != "" && recall.TeammateNotice(tx, topic) != "" {
			title += " (a teammate's)"
		}
		if title != "" {
			titles = append(titles, title)
		}
	}
	if total < indexNotes && len(byLabel)+len(titles) == 0 {
		return p, nil
	}
	line("Notes", byLevel)
	line("Labels", byLabel)
	line("Open topics", titles)
	return p, nil
}
