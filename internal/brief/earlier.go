package brief

import (
	"cmp"
	"path"
	"slices"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/sessions"
)

const (
	// Of turnCandidates matching turns and fileCandidates that changed a named file, judgedEpisodes are read,
	// and half as many in mid-conversation, where only the best can reach the bar.
	turnCandidates, fileCandidates, judgedEpisodes = 16, 3, 6
	// promptCards are shown at most, and only one for an order in mid-conversation.
	promptCards, promptCardTokens = 2, 190
)

// promptCardsFor returns the episodes that a prompt calls for, the best first, each followed by what later became of it.
func promptCardsFor(tx *gate.Tx, v *view, p prompt, searcher *recall.Searcher, record *memory.Record) ([]*card, error) {
	if p.text == "" || tx.Settings().HitTopK == 0 {
		return nil, nil
	}
	if known, err := knownError(tx, v, p.failure); known != nil || err != nil {
		return []*card{known}, err
	}
	r, err := requestOf(tx, v, p)
	if len(r.words) == 0 || err != nil {
		return nil, err
	}
	matches, err := candidates(tx, v, r, searcher)
	if err != nil {
		return nil, err
	}
	var cards []*card
	var judged []episode.Episode
	most := judgedEpisodes
	if !r.opens && !r.looksBack {
		most /= 2
	}
	for _, m := range matches {
		if len(judged) == most || slices.ContainsFunc(judged, func(e episode.Episode) bool { return e.Find(m.ID) >= 0 }) {
			continue
		}
		e, err := sessions.EpisodeOf(tx, m.Memory)
		if err != nil {
			return nil, err
		}
		judged = append(judged, e)
		if v.below(m.Session) > 0 {
			// A compaction can fall inside an episode, and what came after it is in view.
			e.Exchanges = slices.DeleteFunc(slices.Clone(e.Exchanges), func(x episode.Exchange) bool { return v.holdsTurn(x.Request) })
		}
		c, err := r.judge(tx, v, e, m)
		if err != nil {
			return nil, err
		}
		switch {
		case c == nil:
		case c.hit.Missed != "":
			record.Hits = append(record.Hits, c.hit)
		case v.seesEpisode(e):
			c.hit.Missed = memory.MissInView
			record.Hits = append(record.Hits, c.hit)
		default:
			cards = append(cards, c)
		}
	}
	limit := 1
	if r.asks || r.opens {
		limit = min(promptCards, tx.Settings().HitTopK)
	}
	return withSequels(tx, v, r, bestCards(cards, limit))
}

// candidates returns the turns that match a request, and those that changed a file which it names.
func candidates(tx *gate.Tx, v *view, r request, searcher *recall.Searcher) ([]gate.Match, error) {
	if tx.ModelID() == "" && !r.mayConvince(v) {
		return nil, nil
	}
	var matches []gate.Match
	for _, w := range r.words {
		if !w.Name || w.Weight == 0 || path.Ext(w.Text) == "" {
			continue
		}
		turns, err := tx.Follow([]memory.Clue{memory.FileClue(w.Text)}, fileCandidates)
		if err != nil {
			return nil, err
		}
		for _, turn := range turns {
			if !v.holdsTurn(turn.Memory) {
				matches = append(matches, gate.Match{Memory: turn.Memory})
			}
		}
	}
	found, err := searcher.Search(recall.RecallRequest{
		Query: r.text, Limit: turnCandidates, Levels: []memory.Level{memory.LevelTurn}, Statuses: []memory.Status{memory.StatusActive},
	}, func(m search.Meta) bool { return !v.ownTurn(m) || v.dropped(m.Position, m.StatedAt) })
	return append(matches[:min(len(matches), fileCandidates)], found...), err
}

// judge returns an episode's card for the request, marked as weak if it does not convince.
func (r request) judge(tx *gate.Tx, v *view, e episode.Episode, m gate.Match) (*card, error) {
	if len(e.Exchanges) == 0 {
		return nil, nil
	}
	found := r.evidenceIn(e)
	found.own = v.below(m.Session) > 0
	if tx.ModelID() != "" && m.Score.Closeness != 0 {
		found.closeness = min(max(m.Score.Closeness, 0), mostCloseness) - usualCloseness
	}
	m.Score.Matched = found.matched
	if r.odds(found)+explained < r.bar() {
		// Making a card takes longer than judging, and none could save it.
		return &card{hit: memory.RecordedHit{ID: e.Exchanges[max(e.Find(m.ID), 0)].Request.ID, Score: m.Score, Missed: memory.MissWeak}}, nil
	}
	c, err := cardOf(tx, e, episode.Focus{Turn: m.ID, Words: r.words, Tokens: promptCardTokens}, "")
	if c == nil {
		return nil, err
	}
	if failure := r.failureIn(e); failure != "" && r.massIn(c.text+failure) > r.massIn(c.text) {
		c.text += failure
	}
	found = r.onCard(found, c.text)
	found.explains, found.repeats = c.explains, found.workaround == 0 && r.repeats(c)
	c.hit.Score, c.odds = m.Score, r.odds(found)
	if found.file > 0 {
		c.hit.Reason = memory.ReasonFile
	}
	if c.odds < r.bar() {
		c.hit.Missed = memory.MissWeak
	}
	return c, nil
}

// failureIn returns the lines about the episode's failure that is most like the request, if the episode tells what ended it.
func (r request) failureIn(e episode.Episode) (lines string) {
	var best float64
	for _, f := range episode.Failures(e.Steps()) {
		if mass := r.massIn(f.Error); mass > best {
			if remedy := e.Remedy(f.Signatures); remedy.Explained {
				lines, best = remedy.Lines, mass
			}
		}
	}
	return lines
}

// bestCards keeps the likeliest, and after it only those that are nearly as likely and say something else.
func bestCards(cards []*card, limit int) []*card {
	const nearly = 0.8
	slices.SortStableFunc(cards, func(a, b *card) int {
		return cmp.Or(cmp.Compare(b.odds, a.odds), memory.LatestFirst(a.request, b.request))
	})
	var kept []*card
	for _, c := range cards {
		repeats := slices.ContainsFunc(kept, func(other *card) bool { return search.Covers(other.text, c.text) })
		if len(kept) < limit && (kept == nil || c.odds >= max(cards[0].odds-nearly, furtherBar)) && !repeats {
			kept = append(kept, c)
		}
	}
	return kept
}
