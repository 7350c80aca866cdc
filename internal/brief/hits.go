package brief

import (
	"cmp"
	"strings"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/statement"
)

const (
	// hitCandidates is how many matches are judged. They come by score, which is not the order of relevance.
	hitCandidates = 20
	// nearMisses is how many matches that were not injected a record keeps, of notes and again of turns.
	nearMisses = 5
)

// chooseHits returns the memories to inject for a prompt, and notes every match on the record.
func chooseHits(tx *gate.Tx, prompt string, v *view, record *memory.Record) ([]recall.Entry, error) {
	if prompt == "" || tx.Settings().HitTopK == 0 {
		return nil, nil
	}
	req := recall.RecallRequest{
		Query: prompt, Limit: hitCandidates,
		Levels: memory.NoteLevels(), Statuses: []memory.Status{memory.StatusActive},
	}
	searcher := recall.NewSearcher(tx)
	notes, err := searcher.Search(req, nil)
	if err != nil {
		return nil, err
	}
	var chosen []gate.Match
	var answered bool
	var misses int
	consider := func(m gate.Match) {
		miss := judge(tx, m)
		if miss == "" {
			noise, errNoise := recall.IsNoise(tx, record.Kind, m.ID, m.Score)
			if err = cmp.Or(err, errNoise); noise {
				miss = memory.MissNoise
			}
		}
		switch answered = answered || miss == ""; {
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
	for _, m := range notes {
		consider(m)
	}

	if noteAnswers := answered; !noteAnswers || v.compaction > 0 {
		req.Levels, misses = []memory.Level{memory.LevelTurn}, 0
		turns, err := searcher.Search(req, func(m search.Meta) bool {
			if v.ownTurn(m) {
				return v.dropped(m.Position, m.StatedAt)
			}
			return !noteAnswers
		})
		if err != nil {
			return nil, err
		}
		said := map[string]bool{statement.Fingerprint(prompt): true}
		for _, m := range turns {
			if fingerprint := statement.Fingerprint(m.Content); !said[fingerprint] && !onlyAsks(m.Content) {
				said[fingerprint] = true
				consider(m)
			}
		}
	}
	entries, errEntries := recall.ScoredEntries(tx, chosen)
	return entries.Entries, cmp.Or(err, errEntries)
}

// onlyAsks reports whether a turn is one question, which matches a prompt well and answers nothing.
func onlyAsks(turn string) bool {
	question := strings.TrimRight(turn, "?？")
	return question != turn && !strings.ContainsAny(question, "\n。！，,:：") && !strings.Contains(question, ". ")
}

// judge returns why a match does not bear on the prompt surely enough, or "" if it does.
func judge(tx *gate.Tx, m gate.Match) memory.Miss {
	switch {
	case m.Score.Relevance < search.InjectAbove:
		return memory.MissWeak
	case m.Score.Relevance < search.InjectFadedAbove && m.Freshness(tx.Now(), tx.Settings().HalfLife()) < memory.FadedBelow:
		return memory.MissFaded
	}
	return ""
}
