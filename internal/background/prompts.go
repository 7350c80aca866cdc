package background

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// What background work shows a model. With these bounds every prompt and its reply fit fullContext.
const (
	conversationTokens = 4000
	// promptTurnBytes bounds one turn, whose middle is left out.
	promptTurnBytes = 2400
	// framingTokens is what a turn's or a note's id and field names cost.
	framingTokens = 16
)

// activeTurns returns those of the turns that have been neither forgotten nor erased, in the order given.
func activeTurns(tx *gate.Tx, ids []string) ([]*memory.Memory, error) {
	found, err := activeByIndex(tx, ids)
	return slices.DeleteFunc(found, func(m *memory.Memory) bool { return m == nil }), err
}

// activeByIndex returns the memory for each id, or nil where it is gone or not active.
func activeByIndex(tx *gate.Tx, ids []string) ([]*memory.Memory, error) {
	found, err := tx.GetAll(ids...)
	memories := make([]*memory.Memory, len(ids))
	for i, id := range ids {
		if m := found[id]; m != nil && m.Status == memory.StatusActive {
			memories[i] = m
		}
	}
	return memories, err
}

// atIndex returns what a proposal names, or nil.
func atIndex(memories []*memory.Memory, index int) *memory.Memory {
	if index < 0 || index >= len(memories) {
		return nil
	}
	return memories[index]
}

var traceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\[[\w.:-]+\](?: .*)?$\n?`) })

// spoken returns a turn's text without the trace of its tool calls, whose errors are a tool's words.
func spoken(turn *memory.Memory) string {
	if turn.Speaker != memory.SpeakerAssistant {
		return turn.Content
	}
	return strings.TrimSpace(traceLine().ReplaceAllString(turn.Content, ""))
}

// withoutTraces returns copies of turns as a dream is shown them.
func withoutTraces(turns []*memory.Memory) []*memory.Memory {
	var kept []*memory.Memory
	for _, turn := range turns {
		if text := spoken(turn); text != "" {
			turn = new(*turn)
			turn.Content, kept = memory.Cut(text, promptTurnBytes), append(kept, turn)
		}
	}
	return kept
}

func userFirst(turn *memory.Memory) float64 {
	if turn.Speaker == memory.SpeakerUser {
		return 1
	}
	return 0
}

// fitTurns keeps the turns of most worth that fit so many tokens, the later of equals, in their order.
func fitTurns(turns []*memory.Memory, room int, worth func(*memory.Memory) float64) []*memory.Memory {
	worths := map[*memory.Memory]float64{}
	for _, turn := range turns {
		worths[turn] = worth(turn)
	}
	ranked := slices.Clone(turns)
	slices.Reverse(ranked)
	slices.SortStableFunc(ranked, func(a, b *memory.Memory) int { return cmp.Compare(worths[b], worths[a]) })
	fits := map[*memory.Memory]bool{}
	for _, turn := range ranked {
		if tokens := framingTokens + block.Tokens(turn.Content); tokens <= room {
			room, fits[turn] = room-tokens, true
		}
	}
	return slices.DeleteFunc(slices.Clone(turns), func(turn *memory.Memory) bool { return !fits[turn] })
}

func promptTurns(turns []*memory.Memory) []dream.Turn {
	shown := make([]dream.Turn, len(turns))
	for i, turn := range turns {
		shown[i] = dream.Turn{ID: dream.TurnID(i), Speaker: turn.Speaker, Text: turn.Content}
	}
	return shown
}

func promptNotes(notes []*memory.Memory) []dream.Note {
	shown := make([]dream.Note, len(notes))
	for i, note := range notes {
		shown[i] = dream.Note{ID: dream.NoteID(i), Level: string(note.Level), Said: note.LastSaid().Format(time.RFC3339), Text: note.Content}
		if note.Subcategory == todo {
			shown[i].Level = todo
		}
		for j, other := range notes {
			if slices.Contains(note.Conflicts, other.ID) {
				shown[i].Conflicts = append(shown[i].Conflicts, dream.NoteID(j))
			}
		}
	}
	return shown
}
