package brief

import (
	"context"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/set"
	"bowhead/internal/store"
)

// recordsSearched bounds how far back a session's latest prompt is looked for.
const recordsSearched = 200

// WhyRequest asks why one memory was not shown. With neither Record nor Prompt, it asks of the session's latest prompt.
type WhyRequest struct {
	ID     string `json:"id"`
	Record string `json:"record,omitempty"`
	// Prompt is tried now, and leaves no record.
	Prompt string `json:"prompt,omitempty"`
}

// Why says what became of one memory at one moment.
type Why struct {
	Entry recall.Entry `json:"entry"`
	// Query is the prompt that the answer is about.
	Query string `json:"query"`
	// Hit is as a recall record would hold it. Its Missed is empty if the memory was shown.
	Hit memory.RecordedHit `json:"hit"`
	// Text is the answer as an English sentence.
	Text string `json:"text"`
}

// Why gives the reason for which a memory was not shown, or says that it was.
func (room *Room) Why(ctx context.Context, caller gate.Caller, req WhyRequest) (Why, error) {
	var tried Injection
	err := room.gate.Flush(ctx)
	if err == nil && req.Prompt != "" {
		tried, err = room.Context(ctx, caller, ContextRequest{Prompt: req.Prompt, Peek: true})
	}
	if err != nil {
		return Why{}, err
	}
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (why Why, err error) {
		if err := tx.RequirePerson("ask why a memory was not shown"); err != nil {
			return why, err
		}
		m, err := tx.Get(req.ID)
		if err != nil {
			return why, err
		}
		record, err := askedRecord(tx, req, tried.Record)
		if err != nil {
			return why, err
		}
		hit, err := fateOf(tx, m, record)
		if err != nil {
			return why, err
		}
		entry, err := recall.EntryOf(tx, m)
		return Why{Entry: entry, Query: record.Query, Hit: hit, Text: hit.Explain()}, err
	})
}

func askedRecord(tx *gate.Tx, req WhyRequest, tried *memory.Record) (memory.Record, error) {
	switch {
	case tried != nil:
		return *tried, nil
	case req.Prompt != "":
		return memory.Record{}, unlessOff(tx, memory.Errorf(memory.Invalid, "that prompt would bring up nothing; give one with some words"))
	case req.Record != "":
		return recall.RecordByID(tx, req.Record)
	case tx.Caller().Session == "":
		return memory.Record{}, memory.Errorf(memory.Invalid, "no moment was named; give a session, a recall record or a prompt")
	}
	records, err := tx.Records(store.RecordFilter{Author: tx.Caller().Account, Session: tx.Caller().Session, Limit: recordsSearched})
	if err != nil {
		return memory.Record{}, err
	}
	i := slices.IndexFunc(records, func(r memory.Record) bool { return r.Kind.OfPrompt() && r.Query != "" })
	if i < 0 {
		return memory.Record{}, unlessOff(tx, memory.Errorf(memory.NotFound, "this session has had no prompt yet; send one, then ask again"))
	}
	return records[i], nil
}

// unlessOff returns err, or the truer cause if memory is off for the caller's agent.
func unlessOff(tx *gate.Tx, err error) error {
	if off := tx.AsAgent().RequireOn(); off != nil {
		return off
	}
	return err
}

// fateOf takes the record's word where it has one. A record keeps only near misses, so the rest is worked out again.
func fateOf(tx *gate.Tx, m *memory.Memory, record memory.Record) (hit memory.RecordedHit, err error) {
	if record.Undelivered && slices.Contains(record.Shown, m.ID) {
		return memory.RecordedHit{ID: m.ID, Missed: memory.MissUndelivered}, nil
	}
	if i := slices.IndexFunc(record.Hits, func(hit memory.RecordedHit) bool { return hit.ID == m.ID }); i >= 0 {
		return record.Hits[i], nil
	}
	hit.ID = m.ID
	if slices.Contains(record.Shown, m.ID) || slices.Contains(record.Excerpted, m.ID) {
		return hit, nil
	}
	hit.Missed = outOfReach(m, record)
	if hit.Missed != "" {
		return hit, nil
	}
	if inView, err := wasInView(tx, m, record); inView || err != nil {
		hit.Missed = memory.MissInView
		return hit, err
	}
	if !record.Kind.OfPrompt() && record.Kind != memory.RecordRecall {
		noise, err := recall.IsNoise(tx, record.Kind, m.ID, memory.Score{})
		if noise {
			return memory.RecordedHit{ID: m.ID, Missed: memory.MissNoise}, err
		}
		return memory.RecordedHit{ID: m.ID, Missed: memory.MissUnrelated}, err
	}
	hit.Score, err = scoreAgain(tx, m, record)
	if err != nil {
		return hit, err
	}
	shown := slices.DeleteFunc(slices.Clone(record.Hits), func(hit memory.RecordedHit) bool { return hit.Missed != "" })
	switch sure := hit.Score.Relevance >= search.InjectAbove; {
	case !sure && len(hit.Score.Matched) == 0:
		hit.Missed = memory.MissNoWord
	case m.UpdatedAt.After(record.At):
		hit.Missed = memory.MissChanged
	case record.Kind == memory.RecordRecall, sure && len(shown) >= tx.Settings().HitTopK:
		hit.Missed = memory.MissLimit
	case sure && m.IsTurn():
		hit.Missed = memory.MissTurn
	default:
		hit.Missed = memory.MissWeak
	}
	return hit, nil
}

// outOfReach returns what kept m from being a candidate at all, if anything did.
func outOfReach(m *memory.Memory, record memory.Record) memory.Miss {
	switch {
	case m.CreatedAt.After(record.At):
		return memory.MissLater
	case m.Scope != memory.Global && m.Scope != record.Scope:
		return memory.MissOtherProject
	case m.StatedAt.After(record.At), m.Status != memory.StatusActive && m.UpdatedAt.After(record.At):
		return memory.MissChanged
	case m.Status == memory.StatusActive, m.Status == memory.StatusStale && record.Kind == memory.RecordRecall:
		return ""
	}
	// These statuses are reasons by the same names.
	return memory.Miss(m.Status)
}

// wasInView reports whether the session had been shown m, or had written it, since its last compaction.
func wasInView(tx *gate.Tx, m *memory.Memory, record memory.Record) (bool, error) {
	if record.Session == "" || record.Kind == memory.RecordRecall {
		return false, nil
	}
	records, err := tx.Records(store.RecordFilter{Author: record.Author, Session: record.Session, Brief: true})
	return m.Session == record.Session && record.Compaction == 0 || slices.ContainsFunc(records, func(r memory.Record) bool {
		return r.At.Before(record.At) && !r.Undelivered && r.Compaction == record.Compaction && slices.Contains(r.Shown, m.ID)
	}), err
}

func scoreAgain(tx *gate.Tx, m *memory.Memory, record memory.Record) (memory.Score, error) {
	embedding := tx.EmbedQuery(record.Query)
	scopes := set.Without([]memory.Scope{memory.Global, record.Scope}, "")
	hits, err := tx.Rank(tx.Shelves(scopes, m.IsTurn()), search.Query{
		Text: record.Query, Vector: embedding.Vector, Model: embedding.Model, Limit: 1,
		Keep: func(meta search.Meta) bool { return meta.Num == m.Num },
	})
	if len(hits) == 0 {
		return memory.Score{}, err
	}
	return hits[0].Score, err
}
