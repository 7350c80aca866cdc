package rpc

import (
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const (
	// excerptTokens is how much of a memory or a prompt /memory why quotes.
	excerptTokens = 40
	// recordsExplained bounds how far back in a long turn /memory why goes.
	recordsExplained = 50
)

// why explains what the model was shown with the last prompt and since, or what became of one memory.
func why(ctx context.Context, e engine.Service, caller engine.Caller, req engine.IDRequest) (a answer, err error) {
	if req.ID != "" {
		return whyOne(ctx, e, caller, req.ID)
	}
	found, err := e.Records(ctx, caller, engine.RecordsRequest{Session: caller.Session, Limit: recordsExplained})
	if err != nil || len(found.Records) == 0 {
		return answer{"Nothing has been recalled in this session yet."}, err
	}
	records := found.Records
	if i := slices.IndexFunc(records, func(r memory.Record) bool { return r.Kind.OfPrompt() && r.Query != "" }); i >= 0 {
		records = records[:i+1]
	}
	for _, record := range slices.Backward(records) {
		a.record(caller, record, found.Memories)
	}
	a.line("To ask about one memory: /memory why ID")
	return a, nil
}

func whyOne(ctx context.Context, e engine.Service, caller engine.Caller, id string) (a answer, err error) {
	found, err := e.Why(ctx, caller, engine.WhyRequest{ID: id})
	if err != nil {
		return a, err
	}
	a.line("Prompt: %s", excerpt(found.Query))
	a.entry(found.Entry.ID, found.Entry.Content, found.Text)
	return a, nil
}

func (a *answer) record(caller engine.Caller, record memory.Record, memories map[string]engine.Entry) {
	a.line("%s, %s", localTime(caller, record.At), occasion(record))
	for _, hit := range record.Hits {
		if record.Undelivered && hit.Missed == "" {
			hit.Missed = memory.MissUndelivered
		}
		a.entry(hit.ID, memories[hit.ID].Content, hit.Explain())
	}
	if len(record.Hits) == 0 && record.Query != "" {
		a.line("No memory matched.")
	}
	switch {
	case record.Undelivered:
		a.line("Not delivered: the model never got this block. If that is common, raise waitMs.\n%s", record.Text)
	case record.Text != "":
		a.line("The model was given about %d tokens:\n%s", record.Tokens, record.Text)
	}
	a.line("")
}

func (a *answer) entry(id, content, reason string) {
	a.line("- %s %s\n  %s", id, excerpt(content), block.Inline(reason))
}

// occasion says what a record answers.
func occasion(record memory.Record) string {
	label := "with the prompt"
	switch record.Kind {
	case memory.RecordCompaction:
		label = "after a compaction"
	case memory.RecordRecall:
		label = "the agent searched for"
	case memory.RecordRead:
		label = "the agent read"
	case memory.RecordFailure:
		label = "a command failed"
	}
	return strings.TrimSuffix(label+": "+excerpt(record.Query), ": ")
}

func excerpt(text string) string { return block.Inline(block.Excerpt(text, nil, excerptTokens)) }

func localTime(caller engine.Caller, at time.Time) string {
	return at.In(caller.Preferences.Location()).Format(time.DateTime)
}
