package brief

import (
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
)

const (
	// hitCandidates is how many matches are judged. They come by score, which is not the order of relevance.
	hitCandidates = 20
	// nearMisses is how many matches that were not injected a record keeps.
	nearMisses = 5
)

// chooseHits returns the notes to inject for a prompt, and notes every match on the record.
func chooseHits(tx *gate.Tx, prompt string, searcher *recall.Searcher, v *view, record *memory.Record) ([]recall.Entry, error) {
	if prompt == "" || tx.Settings().HitTopK == 0 {
		return nil, nil
	}
	notes, err := searcher.Search(recall.RecallRequest{
		Query: prompt, Limit: hitCandidates, Levels: memory.NoteLevels(), Statuses: []memory.Status{memory.StatusActive},
	}, nil)
	if err != nil {
		return nil, err
	}
	var chosen []gate.Match
	var misses int
	for _, m := range notes {
		miss, err := judge(tx, m, record.Kind)
		if err != nil {
			return nil, err
		}
		switch {
		case miss != "":
		case v.sees(m.Memory):
			miss = memory.MissInView
		case len(chosen) == tx.Settings().HitTopK:
			miss = memory.MissLimit
		default:
			chosen = append(chosen, m)
		}
		if miss != "" {
			misses++
		}
		if miss == "" || misses <= nearMisses {
			record.Hits = append(record.Hits, memory.RecordedHit{ID: m.ID, Score: m.Score, Missed: miss})
		}
	}
	entries, err := recall.ScoredEntries(tx, chosen)
	return entries.Entries, err
}

// judgeCommonWords finds a note weak if it shares only words that the project's sessions are full of,
// and is mostly about something else.
func judgeCommonWords(tx *gate.Tx, m gate.Match) (memory.Miss, error) {
	const fewestSessions, leastRarity, leastOfNote, sameMeaning = 20, 0.3, 0.34, 5.5
	shared := specificWords(strings.Join(m.Score.Matched, " "))
	if len(shared) == 0 || m.Score.Closeness >= sameMeaning || m.Replaces != "" {
		return "", nil
	}
	spread, err := tx.Spread(shared, nil)
	if spread.Sessions < fewestSessions || float64(len(shared)) >= leastOfNote*float64(len(specificWords(m.Content))) {
		return "", err
	}
	var rarity float64
	for i := range shared {
		rarity += spread.Rarity(i)
	}
	if rarity < leastRarity {
		return memory.MissWeak, err
	}
	return "", err
}

// judge returns why a match does not bear on the prompt surely enough, or "" if it does.
func judge(tx *gate.Tx, m gate.Match, moment memory.RecordKind) (memory.Miss, error) {
	switch {
	case m.Score.Relevance < search.InjectAbove:
		return memory.MissWeak, nil
	case m.Score.Relevance < search.InjectFadedAbove && m.Freshness(tx.Now(), tx.Settings().HalfLife()) < memory.FadedBelow:
		return memory.MissFaded, nil
	}
	if noise, err := recall.IsNoise(tx, moment, m.ID, m.Score); noise || err != nil {
		return memory.MissNoise, err
	}
	return judgeCommonWords(tx, m)
}
