package brief

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"bowhead/internal/block"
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

// notesInView returns the notes that the model has been shown or has saved, and not yet been told are retired.
func notesInView(tx *gate.Tx, v *view) ([]*memory.Memory, error) {
	if v.notes != nil {
		return v.notes, nil
	}
	found, err := tx.GetAll(slices.Collect(maps.Keys(v.shown))...)
	if err != nil {
		return nil, err
	}
	if tx.Caller().Session != "" {
		filter := tx.Here()
		filter.Session, filter.Levels, filter.Statuses = tx.Caller().Session, memory.NoteLevels(), []memory.Status{memory.StatusSuperseded}
		saved, err := tx.List(filter)
		if err != nil {
			return nil, err
		}
		for _, m := range saved {
			if v.sees(m) {
				found[m.ID] = m
			}
		}
	}
	maps.DeleteFunc(found, func(id string, m *memory.Memory) bool { return m.IsTurn() || v.retired[id] })
	v.notes = append([]*memory.Memory{}, slices.SortedFunc(maps.Values(found), memory.LatestFirst)...)
	return v.notes, nil
}

// changesInView gives the new version of each note in view that has been superseded or edited.
func changesInView(tx *gate.Tx, v *view) (part, error) {
	notes, err := notesInView(tx, v)
	if err != nil {
		return part{}, err
	}
	var entries []recall.Entry
	var retires []string
	for _, old := range notes {
		current, err := recall.CurrentVersion(tx, old, time.Time{})
		if err != nil {
			return part{}, err
		}
		if current == nil || current.Status != memory.StatusActive || v.sees(current) ||
			slices.ContainsFunc(entries, func(e recall.Entry) bool { return e.ID == current.ID }) {
			continue
		}
		entry, err := recall.EntryOf(tx, current)
		if err != nil {
			return part{}, err
		}
		notice, retired := "Replaces its wording above.", ""
		if current != old {
			notice, retired = "Replaces "+old.ID+" above, which no longer holds.", old.ID
		}
		entry.Notices = append(entry.Notices, notice)
		entries, retires = append(entries, entry), append(retires, retired)
	}
	p := newPart("Changed since you saw it", tx.Settings().HitTokens/2, tx.Settings().HitTokens/2, entries)
	p.retires = retires
	return p, nil
}

// retractionsInView names the notes in view that have been forgotten or marked outdated.
func retractionsInView(tx *gate.Tx, v *view) (part, error) {
	notes, err := notesInView(tx, v)
	p := part{Section: block.Section{Title: "No longer holds"}}
	for _, m := range notes {
		if m.Status == memory.StatusTrashed || m.Verdict == memory.VerdictOutdated {
			p.Items, p.retires = append(p.Items, block.Item{Text: "Disregard " + m.ID + " above."}), append(p.retires, m.ID)
		}
	}
	return p, err
}
