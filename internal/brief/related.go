package brief

import (
	"slices"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
)

// promptParts returns the sections that any prompt can get. What they quote counts as in view from then on.
func promptParts(tx *gate.Tx, p prompt, v *view, record *memory.Record) ([]part, error) {
	see := func(entries []recall.Entry) {
		for _, entry := range entries {
			v.shown[entry.ID] = memory.Latest(tx.Now(), entry.StatedAt)
		}
	}
	changes, err := changesInView(tx, v)
	if err != nil {
		return nil, err
	}
	see(changes.entries)
	searcher := recall.NewSearcher(tx)
	hits, err := chooseHits(tx, p.text, searcher, v, record)
	if err != nil {
		return nil, err
	}
	retractions, err := retractionsInView(tx, v)
	if err != nil {
		return nil, err
	}
	see(hits)
	episodes, err := episodeParts(tx, p, hits, searcher, v, record)
	budget := tx.Settings().HitTokens
	return append([]part{changes, newPart("Related to this prompt", budget, budget*2/3, hits), retractions}, episodes...), err
}

// episodeParts returns the handover and the episodes that the prompt calls for, less those that only repeat a note.
func episodeParts(tx *gate.Tx, p prompt, notes []recall.Entry, searcher *recall.Searcher, v *view, record *memory.Record) ([]part, error) {
	found, err := promptCardsFor(tx, v, p, searcher, record)
	if err != nil {
		return nil, err
	}
	handed, err := handover(tx, v, p, found)
	if err != nil {
		return nil, err
	}
	if len(handed) > 0 && handed[0].hit.Reason == memory.ReasonBranch && len(found) > 0 && found[0].hit.Reason != memory.ReasonError && found[0].odds < furtherBar {
		// The branch says what the conversation is about.
		found = nil
	}
	known, err := notesInView(tx, v)
	if err != nil {
		return nil, err
	}
	for _, note := range notes {
		known = append(slices.Clip(known), &note.Memory)
	}
	for _, c := range found {
		// A card made for the prompt's words says more to it. The last of a handover has to tell what is open.
		if at := slices.IndexFunc(handed, func(other *card) bool { return other.Find(c.request.ID) >= 0 }); at >= 0 && at < len(handed)-1 {
			handed[at].text = c.text
		}
	}
	found = slices.DeleteFunc(found, func(c *card) bool {
		return slices.ContainsFunc(handed, func(other *card) bool { return other.Find(c.request.ID) >= 0 }) ||
			slices.ContainsFunc(known, func(note *memory.Memory) bool { return search.Covers(episode.Labels+note.Content, c.text) })
	})
	related, err := cardPart(tx, v, "Earlier work", found, record)
	if err != nil {
		return nil, err
	}
	handedOver, err := cardPart(tx, v, "Where the work was left", handed, record)
	return []part{related, handedOver}, err
}
