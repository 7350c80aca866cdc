package brief

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/sessions"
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
	for _, m := range matches {
		if len(judged) == judgedEpisodes || slices.ContainsFunc(judged, func(e episode.Episode) bool { return e.Find(m.ID) >= 0 }) {
			continue
		}
		e, err := sessions.EpisodeOf(tx, m.Memory)
		if err != nil {
			return nil, err
		}
		judged = append(judged, e)
		c, err := r.judge(tx, e, m)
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
	if r.asks {
		limit = min(promptCards, tx.Settings().HitTopK)
	}
	return withSequels(tx, v, r, bestCards(cards, limit))
}

// candidates returns the turns that match a request, and those that changed a file which it names.
func candidates(tx *gate.Tx, v *view, r request, searcher *recall.Searcher) ([]gate.Match, error) {
	if tx.ModelID() == "" && !r.looksBack && r.weigh(search.VocabularyOf(r.text)).mass < min(askedMass, rareName, limitMass) {
		// Not even a card with every word would do.
		return nil, nil
	}
	var matches []gate.Match
	for _, w := range r.words {
		if !w.Name || w.Weight < rareName || path.Ext(w.Text) == "" {
			continue
		}
		turns, err := tx.Follow([]memory.Clue{memory.FileClue(w.Text)}, promptCards)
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
	return append(matches[:min(len(matches), promptCards)], found...), err
}

// judge returns an episode's card for the request, marked as weak if it does not convince.
func (r request) judge(tx *gate.Tx, e episode.Episode, m gate.Match) (*card, error) {
	c, err := cardOf(tx, e, episode.Focus{Turn: m.ID, Words: r.words, Tokens: promptCardTokens}, "")
	if c == nil {
		return nil, err
	}
	r = r.about(e)
	shown := r.weigh(search.VocabularyOf(c.text))
	if failure := r.failureIn(e); failure != "" {
		if with := r.weigh(search.VocabularyOf(c.text, failure)); with.mass > shown.mass {
			c.text, shown = c.text+failure, with
		}
	}
	c.hit.Score = m.Score
	c.hit.Score.Matched, c.strength = shown.matched, shown.mass*shown.coverage
	if c.explains {
		c.strength *= explaining
	}
	if slices.ContainsFunc(e.Files(), func(file string) bool { return slices.Contains(shown.matched, path.Base(file)) }) {
		c.strength, c.hit.Reason = c.strength*explaining, memory.ReasonFile
	}
	// Short requests of one form are close to each other whatever they are about, so meaning only backs up
	// some shared subject, and never an order that is merely given again.
	isClose := m.Score.Closeness >= closeMeaning && (shown.mass >= closeMass || r.asks && m.Score.Closeness >= sameMeaning) && (c.explains || r.asks)
	if r.isRoutine(c) {
		c.hit.Missed = memory.MissWeak
	} else if isClose {
		c.strength += m.Score.Closeness / 8
	} else if !r.convinces(shown) && !r.touchesLimit(c) {
		c.hit.Missed = memory.MissWeak
	}
	return c, nil
}

// isRoutine reports whether the request is an order that was given before in much the same words.
// How it went that time, with other code, says nothing about this time.
func (r request) isRoutine(c *card) bool {
	before := c.request.Content
	return !r.asks && !r.quotes && len(before) <= shortTurn && !slices.ContainsFunc(c.Exchanges, func(x episode.Exchange) bool {
		return episode.Objects(x.Request.Content)
	}) && search.Covers(before, r.text) && search.Covers(r.text, before)
}

// touchesLimit reports whether the request is about something on which the card has the user lay down a rule.
func (r request) touchesLimit(c *card) bool {
	e := r.weigh(search.VocabularyOf(c.text))
	return e.mass >= limitMass && e.coverage >= limitCoverage && slices.ContainsFunc(c.Exchanges, func(x episode.Exchange) bool {
		return len(x.Request.Content) <= shortTurn && slices.ContainsFunc(sentencesIn(x.Request.Content), func(sentence string) bool {
			return episode.Forbids(sentence) && strings.Contains(c.text, sentence)
		})
	})
}

// failureIn returns the lines about the episode's failure that is most like the request, if the episode tells what ended it.
func (r request) failureIn(e episode.Episode) (lines string) {
	var best float64
	for _, f := range episode.Failures(e.Steps()) {
		if mass := r.weigh(search.VocabularyOf(f.Error)).mass; mass > best {
			if remedy := e.Remedy(f.Signatures); remedy.Explained {
				lines, best = remedy.Lines, mass
			}
		}
	}
	return lines
}

// bestCards keeps the strongest, and after it only those that are nearly as strong and say something else.
func bestCards(cards []*card, limit int) []*card {
	const nearly = 0.7
	slices.SortStableFunc(cards, func(a, b *card) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), memory.LatestFirst(a.request, b.request))
	})
	var kept []*card
	for _, c := range cards {
		repeats := slices.ContainsFunc(kept, func(other *card) bool { return search.Covers(other.text, c.text) })
		if len(kept) < limit && c.strength >= nearly*cards[0].strength && !repeats {
			kept = append(kept, c)
		}
	}
	return kept
}
