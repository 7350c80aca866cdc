package engine

import (
	"context"
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/memory"
)

// ContextRequest asks what a model should be shown before its next request.
type ContextRequest struct {
	// Prompt is empty on a step that only follows a compaction. A very long one is cut.
	Prompt string `json:"prompt"`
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
	Entries []Entry `json:"entries"`
	// Record is nil where memory is off.
	Record *memory.Record `json:"record,omitempty"`
}

// part is a section of a block with the entries that it quotes.
type part struct {
	block.Section
	// entries match Items one to one, unless the section quotes no memory.
	entries []Entry
	// excerpts is true if the items quote only a sentence of each entry, so that the rest can still be a hit.
	excerpts bool
	// retires holds, for each item, the note in view that it says no longer holds.
	retires []string
}

func newPart(title string, share, itemTokens int, entries []Entry) part {
	p := part{Section: block.Section{Title: title, Share: share, ItemTokens: itemTokens}, entries: entries}
	for _, entry := range entries {
		p.Items = append(p.Items, entry.Item())
	}
	return p
}

// Context returns the block for a prompt: the opening one, the one after a compaction, or hits.
// Being injected never makes a note fresher.
func (e *Engine) Context(ctx context.Context, caller Caller, req ContextRequest) (Injection, error) {
	unwritten := e.pending.snapshot()
	injection, err := read(ctx, e, caller, func(g *gate) (Injection, error) {
		g.unwritten = unwritten
		return g.inject(req)
	})
	if err == nil && injection.Text != "" && !req.Peek {
		// The record is what keeps the block from being repeated after a crash.
		e.flushBriefly()
	}
	return injection, err
}

func (g *gate) inject(req ContextRequest) (Injection, error) {
	injection := Injection{Entries: []Entry{}}
	// Whoever asks, the block is for an agent.
	g.caller.Writer = memory.WriterAgent
	if why, err := g.whyOff(); why != "" || g.caller.Subagent || err != nil {
		return injection, err
	}
	v, err := g.view(req)
	if err != nil {
		return injection, err
	}
	prompt := cut(g.redact(strings.TrimSpace(block.Strip(req.Prompt)), nil), memory.MaxQuery)
	if prompt == "" && v.due == memory.RecordHits {
		return injection, nil
	}
	record := g.newRecord(v.due, prompt)
	record.Compaction = v.compaction
	parts, budget, err := g.parts(prompt, v, &record)
	if err != nil {
		return injection, err
	}
	sections := make([]block.Section, len(parts))
	for i, p := range parts {
		sections[i] = p.Section
	}
	rendered := block.Render(record.ID, budget, sections)
	for i, p := range parts {
		for _, entry := range p.entries[:min(rendered.Shown[i], len(p.entries))] {
			if slices.ContainsFunc(injection.Entries, func(e Entry) bool { return e.ID == entry.ID }) {
				continue
			}
			injection.Entries = append(injection.Entries, entry)
			if p.excerpts {
				record.Excerpted = append(record.Excerpted, entry.ID)
			} else {
				record.Shown = append(record.Shown, entry.ID)
			}
		}
		record.Retired = append(record.Retired, without(p.retires[:min(rendered.Shown[i], len(p.retires))], "")...)
	}
	for i, hit := range record.Hits {
		if hit.Missed == "" && !slices.Contains(record.Shown, hit.ID) {
			record.Hits[i].Missed = memory.MissBudget
		}
	}
	record.Text, record.Tokens = rendered.Text, rendered.Tokens
	if !req.Peek {
		g.record(record, nil)
	}
	injection.Text, injection.Record = rendered.Text, &record
	return injection, nil
}

// parts gathers the sections of the block that is due, with its budget.
func (g *gate) parts(prompt string, v *view, record *memory.Record) ([]part, int, error) {
	changes, err := g.changesInView(v)
	if err != nil {
		return nil, 0, err
	}
	for _, entry := range changes.entries {
		v.shown[entry.ID] = latest(g.now, entry.StatedAt)
	}
	hits, err := g.hits(prompt, v, record)
	if err != nil {
		return nil, 0, err
	}
	retractions, err := g.retractions(v)
	if err != nil {
		return nil, 0, err
	}
	budget := g.settings.HitTokens
	parts := []part{changes, newPart("Related to this prompt", budget, budget*2/3, hits), retractions}
	if v.due == memory.RecordHits {
		return parts, budget, nil
	}
	// From here on the hits count as in view, so that no section repeats them.
	for _, entry := range hits {
		v.shown[entry.ID] = latest(g.now, entry.StatedAt)
	}
	budget = g.settings.OpeningTokens
	parts[1].Share = min(parts[1].Share, budget/3)
	if v.due == memory.RecordCompaction {
		restored, err := g.afterCompaction(v, budget)
		return append(parts, restored...), budget, err
	}
	opening, err := g.opening(v, budget)
	return append(parts, opening...), budget, err
}
