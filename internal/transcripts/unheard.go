package transcripts

import (
	"slices"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// hookLag bounds the time between a prompt's hook and its row. Agents write the row before or
// after they run their hooks, and give those ten seconds.
const hookLag = 15 * time.Second

// unheard returns the turns from before and after the stretch that the store has heard.
func unheard(turns []turn, heard engine.Coverage) (before, after []turn) {
	if heard.Position == 0 {
		return nil, turns
	}
	first := nearestPrompt(turns, heard.From)
	if first < 0 {
		first = countUntil(turns, func(t turn) bool { return t.At.After(heard.From.Add(-hookLag)) })
	}
	end := countUntil(turns, func(t turn) bool { return t.Position > heard.To.UnixMilli() })
	imported := slices.ContainsFunc(turns, func(t turn) bool { return t.Position == heard.Position })
	if heard.Open && !imported {
		// The last thing that a hook heard may have got its row a moment later.
		end = max(end, nearestPrompt(turns, heard.To)+1)
	}
	return turns[:min(first, end)], turns[end:]
}

// nearestPrompt returns the index of the prompt that a hook could have heard at a time, or -1.
func nearestPrompt(turns []turn, at time.Time) int {
	nearest, gap := -1, hookLag
	for i, t := range turns {
		if apart := t.At.Sub(at).Abs(); t.Speaker == memory.SpeakerUser && apart < gap {
			nearest, gap = i, apart
		}
	}
	return nearest
}

func countUntil(turns []turn, reached func(turn) bool) int {
	if i := slices.IndexFunc(turns, reached); i >= 0 {
		return i
	}
	return len(turns)
}
