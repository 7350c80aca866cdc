package brief

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/recall"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// maxInstructionTurns bounds how far back in a conversation instructions are looked for.
const maxInstructionTurns = 1000

// instruction is something that the user asked for in one turn.
type instruction struct {
	Text string
	turn *memory.Memory
}

// afterCompaction returns what the model must not have lost.
func afterCompaction(tx *gate.Tx, v *view, budget int) ([]part, error) {
	constraints, requests, err := droppedInstructions(tx, v, budget)
	if err != nil {
		return nil, err
	}
	opening, err := openingParts(tx, v, budget*2/3)
	if err != nil {
		return nil, err
	}
	own := part{}
	if tx.Caller().Session != "" {
		filter := tx.ActiveNotes()
		filter.Session, filter.Order, filter.Limit = tx.Caller().Session, store.NewestFirst, budget/minEntryTokens
		if own, err = notePart(tx, v, "Noted in this session", budget/10, filter); err != nil {
			return nil, err
		}
	}
	first, errFirst := instructionPart(tx, "The user's constraints from before compaction, word for word; the later wins", budget/3, constraints)
	then, errThen := instructionPart(tx, "The user's other instructions from before compaction; some may be done", budget/8, requests)
	return slices.Concat([]part{first, then}, opening, []part{own}), cmp.Or(errFirst, errThen)
}

// droppedInstructions returns the user's instructions that have left the view and still stand, latest first.
func droppedInstructions(tx *gate.Tx, v *view, budget int) (constraints, requests []instruction, err error) {
	turns, err := tx.UserTurns(maxInstructionTurns)
	if err != nil {
		return nil, nil, err
	}
	var later []string
	said := map[string]bool{}
	// Checking an instruction is slow, so a list stops growing once it would fill the block by itself.
	room := map[bool]int{true: budget, false: budget / 2}
	for _, turn := range turns {
		own, _ := prose.Split(turn.Content, "")
		var sentences []string
		for line := range strings.Lines(own) {
			sentences = append(sentences, prose.Sentences(line)...)
		}
		for _, text := range slices.Backward(sentences) {
			constraint := statement.Standing(text)
			if !statement.Substantial(text) {
				continue
			}
			fingerprint := statement.Fingerprint(text)
			if said[fingerprint] {
				continue
			}
			said[fingerprint] = true
			wanted := v.dropped(turn.Position, turn.StatedAt) && room[constraint] > 0
			if wanted {
				if wanted, err = stillStands(tx, text, turn, later); err != nil {
					return nil, nil, err
				}
			}
			later = append(later, text)
			if !wanted {
				continue
			}
			room[constraint] -= minEntryTokens + block.Tokens(text)
			if constraint {
				constraints = append(constraints, instruction{text, turn})
			} else {
				requests = append(requests, instruction{text, turn})
			}
		}
	}
	return constraints, requests, nil
}

// stillStands reports whether no later instruction reverses this one, and it was not forgotten or superseded as a note.
func stillStands(tx *gate.Tx, text string, turn *memory.Memory, later []string) (bool, error) {
	if slices.ContainsFunc(later, func(next string) bool { return statement.Contradicts(text, next) }) {
		return false, nil
	}
	excerpt := *turn
	excerpt.Content = text
	outdated, err := recall.StatesRetired(tx, &excerpt, time.Time{})
	return !outdated, err
}

// instructionPart quotes instructions in the order in which they were given.
func instructionPart(tx *gate.Tx, title string, share int, instructions []instruction) (part, error) {
	p := part{Section: block.Section{Title: title, Share: share, ItemTokens: share, Reversed: true}, excerpts: true}
	for _, found := range instructions {
		entry, err := recall.EntryOf(tx, found.turn)
		if err != nil {
			return p, err
		}
		item := entry.Item()
		item.Text = found.Text
		p.entries, p.Items = append(p.entries, entry), append(p.Items, item)
	}
	return p, nil
}
