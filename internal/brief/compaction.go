package brief

import (
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

const (
	// maxRestoredTurns bounds how far back in a conversation the user's turns are read.
	maxRestoredTurns = 1000
	restoredFiles    = 15
	// framingTokens is what a block's own lines and one heading cost.
	framingTokens = 70
)

// afterCompaction returns what the model must not have lost: the user's own turns, the state of the
// work, and the opening block. spent is what other sections of the block will take.
func afterCompaction(tx *gate.Tx, v *view, budget, spent int) ([]part, error) {
	turns, err := tx.UserTurns(maxRestoredTurns)
	if err != nil {
		return nil, err
	}
	slices.Reverse(turns)
	rest, err := openingParts(tx, v, budget/2)
	if err != nil {
		return nil, err
	}
	if tx.Caller().Session != "" {
		filter := tx.ActiveNotes()
		filter.Session, filter.Order, filter.Limit = tx.Caller().Session, store.NewestFirst, budget/minEntryTokens
		own, err := notePart(tx, v, "Noted in this session", budget/20, filter)
		if err != nil {
			return nil, err
		}
		rest = append(rest, own)
	}
	rest = slices.Insert(rest, 0, workPart(turns, budget/6))
	said, err := saidPart(tx, v, turns, budget-framingTokens-spent-sharesTaken(rest))
	return slices.Insert(rest, 0, said), err
}

// sharesTaken returns how much of their shares some sections will use.
func sharesTaken(parts []part) (tokens int) {
	for _, p := range parts {
		tokens += min(p.Tokens(), p.Share)
	}
	return tokens
}

// workPart lists the files that the conversation changed, the latest first, and its last failure.
func workPart(turns []*memory.Memory, share int) part {
	p := part{Section: block.Section{Title: "Work so far", Share: share, ItemTokens: share * 2 / 3}}
	var steps []memory.Step
	for _, turn := range turns {
		steps = append(steps, episode.Exchange{Request: turn}.Trace().Steps...)
	}
	f, failed := lastFailure(steps[max(0, len(steps)-memory.MaxSteps):])
	slices.Reverse(steps)
	if files := episode.FileList(episode.FilesOf(steps), restoredFiles); files != "" {
		p.Items = append(p.Items, block.Item{Text: strings.TrimSpace(files)})
	}
	if failed {
		outcome := "not seen to pass since"
		if f.Passed != "" {
			outcome = "which passed later"
		} else if f.WorkedOn {
			outcome = "worked on since"
		}
		p.Items = append(p.Items, block.Item{Text: "Last failure, " + outcome + ": " + f.Account()})
	}
	return p
}

// saidPart quotes the user's turns that have left the view, in their order.
func saidPart(tx *gate.Tx, v *view, turns []*memory.Memory, room int) (part, error) {
	p := part{Section: block.Section{Title: "What the user said before the compaction, in order; the later wins", Share: room, Reversed: true}, excerpts: true}
	turns, err := notYetRestored(tx, v, turns)
	if err != nil {
		return p, err
	}
	// The block comes after the turns that are still in view, so one that may lift an order is said again with it.
	var dropped []said
	turns = slices.DeleteFunc(slices.Clone(turns), func(turn *memory.Memory) bool {
		if v.dropped(turn.Position, turn.StatedAt) {
			dropped = append(dropped, said{turn, turn.Content})
			return false
		}
		return len(turn.Content) > shortTurn || !holdsAny(turn.Content, orderWords(dropped))
	})
	// The latest comes first, so that a block which overflows loses an order before its withdrawal.
	for _, said := range slices.Backward(chooseSaid(turns, room)) {
		text, err := stillHolding(tx, said)
		if err != nil {
			return p, err
		}
		entry, err := recall.EntryOf(tx, said.turn)
		if err != nil {
			return p, err
		}
		if text != "" {
			p.entries, p.Items = append(p.entries, entry), append(p.Items, block.Item{Head: []string{entry.ID, entry.Date}, Text: text})
		}
	}
	return p, nil
}

// notYetRestored leaves out the first turns for as long as a block that outlasted the compaction quotes
// them. DSH may compact every few steps and keep most of the view, and each repeat would hasten the next.
func notYetRestored(tx *gate.Tx, v *view, turns []*memory.Memory) ([]*memory.Memory, error) {
	if len(v.restorations) == 0 {
		return turns, nil
	}
	records, err := tx.Records(store.RecordFilter{Author: tx.Caller().Account, IDs: v.restorations})
	for len(turns) > 0 && slices.ContainsFunc(records, func(r memory.Record) bool { return slices.Contains(r.Excerpted, turns[0].ID) }) {
		turns = turns[1:]
	}
	return turns, err
}

// stillHolding returns what was said without the sentences that state a note which has been forgotten or superseded.
func stillHolding(tx *gate.Tx, s said) (string, error) {
	text := s.text
	if outdated, err := firstOutdated(tx, []*memory.Memory{s.turn}); outdated == nil || err != nil {
		return text, err
	}
	for _, sentence := range prose.AllSentences(s.text) {
		excerpt := *s.turn
		excerpt.Content = sentence
		outdated, err := firstOutdated(tx, []*memory.Memory{&excerpt})
		if err != nil {
			return "", err
		}
		if outdated != nil {
			text = strings.Replace(text, sentence, "", 1)
		}
	}
	if text == s.text {
		// It is stated across sentences, so none of them is safe.
		return "", nil
	}
	return strings.TrimSpace(text), nil
}
