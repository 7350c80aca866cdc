package brief

import (
	"context"
	"slices"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
)

// hookTokens keeps a block under the 10,000 characters past which Claude Code puts it in a file.
const hookTokens = 2900

// ContextRequest asks what a model should be shown before its next request.
type ContextRequest struct {
	// Prompt is empty on a step that only follows a compaction. A very long one is cut.
	Prompt string `json:"prompt"`
	// Calls are the tool calls that have just returned, in mid-turn. A read or a failure can bring a reminder.
	Calls []episode.Call `json:"calls,omitempty"`
	// View is nil if the host cannot tell. All that was shown since the last compaction then counts as in view.
	View *View `json:"view,omitempty"`
	// Compacted is how a host with no View says that it has just compacted.
	Compacted bool `json:"compacted,omitempty"`
	// Peek leaves no recall record, so the session is none the wiser.
	Peek bool `json:"peek,omitempty"`
}

// Injection is a block to append to the conversation. Its text is empty if there is nothing to say.
type Injection struct {
	Text string `json:"text"`
	// Entries are the memories that Text quotes: the hits, best first, and then the rest.
	Entries []recall.Entry `json:"entries"`
	// Record is nil where memory is off.
	Record *memory.Record `json:"record,omitempty"`
}

// part is a section of a block with the entries that it quotes.
type part struct {
	block.Section
	// entries match Items one to one, unless the section quotes no memory.
	entries []recall.Entry
	// excerpts is true if the items quote only a sentence of each entry, so that the rest can still be a hit.
	excerpts bool
	// retires holds, for each item, the notes in view that it says no longer hold.
	retires [][]string
}

func newPart(title string, share, itemTokens int, entries []recall.Entry) part {
	p := part{Section: block.Section{Title: title, Share: share, ItemTokens: itemTokens}, entries: entries}
	for _, entry := range entries {
		p.Items = append(p.Items, entry.Item())
	}
	return p
}

// Context returns the block for a moment: the opening one, the one after a compaction, hits, or a reminder in mid-turn.
// Being injected never makes a note fresher.
func (room *Room) Context(ctx context.Context, caller gate.Caller, req ContextRequest) (Injection, error) {
	unwritten := room.gate.Unwritten()
	injection, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Injection, error) {
		// Whoever asks, the block is for an agent.
		return inject(tx.AsAgent(), req, unwritten)
	})
	if err == nil && injection.Text != "" && !req.Peek {
		// The record is what keeps the block from being repeated after a crash.
		room.gate.FlushBriefly()
	}
	return injection, err
}

func inject(tx *gate.Tx, req ContextRequest, unwritten []memory.Record) (Injection, error) {
	injection := Injection{Entries: []recall.Entry{}}
	if why, err := tx.WhyOff(); why != "" || tx.Caller().Subagent || err != nil {
		return injection, err
	}
	v, err := viewOf(tx, req, unwritten)
	if err != nil {
		return injection, err
	}
	record := tx.NewRecord(v.due, "")
	record.Compaction = v.compaction
	parts, budget, err := gatherParts(tx, req, v, &record)
	if parts == nil || err != nil {
		return injection, err
	}
	sections := make([]block.Section, len(parts))
	for i, p := range parts {
		sections[i] = p.Section
	}
	rendered := block.Render(record.ID, budget, sections)
	for i, p := range parts {
		for _, entry := range p.entries[:min(rendered.Shown[i], len(p.entries))] {
			if slices.ContainsFunc(injection.Entries, func(e recall.Entry) bool { return e.ID == entry.ID }) {
				continue
			}
			injection.Entries = append(injection.Entries, entry)
			if p.excerpts {
				record.Excerpted = append(record.Excerpted, entry.ID)
			} else {
				record.Shown = append(record.Shown, entry.ID)
			}
		}
		record.Retired = append(record.Retired, slices.Concat(p.retires[:min(rendered.Shown[i], len(p.retires))]...)...)
	}
	for i, hit := range record.Hits {
		if hit.Missed == "" && !slices.Contains(record.Shown, hit.ID) {
			record.Hits[i].Missed = memory.MissBudget
		}
	}
	record.Text, record.Tokens = rendered.Text, rendered.Tokens
	if !req.Peek {
		tx.QueueRecord(record, nil)
	}
	injection.Text, injection.Record = rendered.Text, &record
	return injection, nil
}

// gatherParts gathers the sections of the block that is due, with its budget. With nil, no block is.
func gatherParts(tx *gate.Tx, req ContextRequest, v *view, record *memory.Record) ([]part, int, error) {
	p := readPrompt(tx, req.Prompt)
	switch {
	case p.text == "" && len(req.Calls) > 0 && v.due != memory.RecordCompaction:
		parts, err := midTurnParts(tx, v, req.Calls, record)
		return parts, fitting(tx, tx.Settings().HitTokens), err
	case p.text == "" && v.due == memory.RecordHits:
		return nil, 0, nil
	}
	record.Query = gate.RecordedQuery(p.text)
	parts, err := promptParts(tx, p, v, record)
	if v.due == memory.RecordHits || err != nil {
		return parts, fitting(tx, tx.Settings().HitTokens), err
	}
	budget := fitting(tx, tx.Settings().OpeningTokens)
	for i := range parts {
		parts[i].Share = min(parts[i].Share, budget/4)
	}
	var more []part
	if v.due == memory.RecordCompaction {
		more, err = afterCompaction(tx, v, budget, sharesTaken(parts))
	} else {
		more, err = openingParts(tx, v, budget)
	}
	return append(parts, more...), budget, err
}

// fitting lowers a budget to what the caller's host can take.
func fitting(tx *gate.Tx, budget int) int {
	if agent := tx.Caller().Agent; agent != "" && agent != "dsh" {
		return min(budget, hookTokens)
	}
	return budget
}
