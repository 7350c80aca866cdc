package brief

import (
	"path"
	"slices"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// mostCalls bounds the calls of one step that are looked at.
const mostCalls = 16

// midTurnParts returns what some calls that have just returned call to mind. It sets the record's kind and query.
func midTurnParts(tx *gate.Tx, v *view, calls []episode.Call, record *memory.Record) ([]part, error) {
	if !tx.Settings().MidTurn || tx.Project().ID == "" {
		return nil, nil
	}
	calls = calls[:min(len(calls), mostCalls)]
	failed := slices.DeleteFunc(slices.Clone(calls), func(call episode.Call) bool { return !call.Failed })
	for _, call := range episode.Reduce(failed, tx.Caller().Place.Root, tx.Redact) {
		if call.Error == "" || episode.OnlyLooks(call.Command) {
			continue
		}
		c, err := knownError(tx, v, call.Error)
		if err != nil {
			return nil, err
		}
		if c != nil {
			record.Kind, record.Query = memory.RecordFailure, call.Command+"\n"+call.Error
			p, err := cardPart(tx, v, "This error was met before", []*card{c}, record)
			return []part{p}, err
		}
	}
	for _, call := range calls {
		if call.Kind != episode.Read {
			continue
		}
		// What is read is neither stored nor shown, so only its path needs the time that redaction takes.
		for _, read := range episode.Reduce([]episode.Call{call}, tx.Caller().Place.Root, func(text string) string { return text }) {
			// The text helps to choose a card's sentences. A server never has it.
			read.Path, read.Text = tx.Redact(read.Path), call.Text
			record.Kind, record.Query = memory.RecordRead, read.Path
			if parts, err := readParts(tx, v, read, record); len(record.Hits) > 0 || err != nil {
				return parts, err
			}
		}
	}
	return nil, nil
}

func readParts(tx *gate.Tx, v *view, read episode.Call, record *memory.Record) ([]part, error) {
	notes, err := citing(tx, v, read.Path, record)
	if err != nil {
		return nil, err
	}
	name, budget := path.Base(read.Path), tx.Settings().HitTokens
	parts := []part{newPart("Noted about "+block.Inline(name), budget/2, budget/3, notes)}
	c, err := whyWritten(tx, v, read)
	if c == nil {
		return parts, err
	}
	p, err := cardPart(tx, v, "Earlier work wrote lines of "+block.Inline(name), []*card{c}, record)
	return append(parts, p), err
}
