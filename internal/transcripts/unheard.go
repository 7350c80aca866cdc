package transcripts

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"bowhead/internal/capture"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// hookLag bounds the time between a prompt's hook and its row. Agents write the row before or
// after they run their hooks, and give those ten seconds.
const hookLag = 15 * time.Second

// stretch is a run of turns that the store has not heard.
type stretch struct {
	// suffix ends the id of the session that takes them. Turns cannot be put before or between those that
	// are stored, so all but the last stretch of a session become sessions of their own.
	suffix string
	turns  []turn
}

func missedBefore(position int64) string { return fmt.Sprint(memory.MissedPart, position) }

// unheard returns the stretches of a session that come after, before and between what the store has heard.
func unheard(turns []turn, heard engine.Coverage, redact func(string) string) []stretch {
	if heard.Position == 0 {
		return []stretch{{"", turns}}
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
	rows := rowsOf(heard.Kept, turns, redact)
	for _, row := range rows {
		// A kept turn is not brought again, however far its row's time is from its hook's.
		if row >= 0 {
			first, end = min(first, row), max(end, row+1)
		}
	}
	return append([]stretch{{"", turns[end:]}, {memory.EarlierPart, turns[:min(first, end)]}}, gaps(turns, heard.Kept, rows)...)
}

// rowsOf returns the index in turns of each kept turn, or -1. Of those with its words, it is the nearest in time.
func rowsOf(kept []capture.KeptTurn, turns []turn, redact func(string) string) []int {
	alike := map[string][]int{}
	for i, t := range turns {
		if t.Text != "" {
			likeness := capture.Likeness(t.Speaker, redact(memory.Cut(t.Text, memory.MaxImportLine)))
			alike[likeness] = append(alike[likeness], i)
		}
	}
	rows := slices.Repeat([]int{-1}, len(kept))
	for i, k := range kept {
		if candidates := alike[k.Likeness]; candidates != nil {
			rows[i] = slices.MinFunc(candidates, func(a, b int) int { return cmp.Compare(apart(turns[a], k), apart(turns[b], k)) })
		}
	}
	return rows
}

func apart(t turn, kept capture.KeptTurn) time.Duration { return t.At.Sub(kept.At).Abs() }

// gaps returns the exchanges that lie between two kept turns with nothing heard between them.
func gaps(turns []turn, kept []capture.KeptTurn, rows []int) (found []stretch) {
	certain := func(i int) bool { return rows[i] >= 0 && apart(turns[rows[i]], kept[i]) < hookLag }
	for i := 1; i < len(kept); i++ {
		from, to := rows[i-1]+1, rows[i]
		if !kept[i].Follows || !certain(i-1) || !certain(i) || from >= to || slices.ContainsFunc(rows, func(row int) bool { return from <= row && row < to }) {
			continue
		}
		// An answer never comes without its question.
		from += countUntil(turns[from:to], func(t turn) bool { return t.Speaker == memory.SpeakerUser })
		found = append(found, stretch{missedBefore(kept[i].Position), turns[from:to]})
	}
	return found
}

// nearestPrompt returns the index of the prompt that a hook could have heard at a time, or -1.
func nearestPrompt(turns []turn, at time.Time) int {
	nearest, gap := -1, hookLag
	for i, t := range turns {
		if lag := t.At.Sub(at).Abs(); t.Speaker == memory.SpeakerUser && lag < gap {
			nearest, gap = i, lag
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
