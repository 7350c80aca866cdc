package brief

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/sessions"
)

// In one project every prompt shares words with every other. So a word counts by how few sessions
// have used it, and an episode must show the prompt's words on its card, where the model can see them.
const (
	// A request with more words than longestRequest is a plan or a report. Only its questions are looked up.
	longestRequest = 30
	// Of turnCandidates matching turns, judgedEpisodes are read, and promptCards shown.
	turnCandidates, judgedEpisodes, promptCards = 12, 4, 2
	promptCardTokens                            = 170

	// passing is the worth of a word that an episode uses only once, and so is not about.
	passing = 0.5
	// An episode must hold leastCoverage of a request's words, and leastMass of rare words.
	leastCoverage, leastMass = 0.5, 1.2
	// One rare word answers a short question, and a rare name any request.
	askedCoverage, askedMass = 0.6, 0.8
	nameCoverage, rareName   = 0.3, 0.6
	// A question about the past needs only to be covered.
	pastCoverage, pastMass = 0.7, 0.2
	// One rare word is also enough if it is in a limit that the user set or a correction that they made.
	limitCoverage, limitMass = 0.25, 0.6
	// explaining raises a card that gives a reason, or that changed a file which the request names.
	explaining = 1.3
	// With an embedding that is closeMeaning close, in log-odds, closeMass is enough. A question needs
	// no shared word at sameMeaning.
	closeMeaning, closeMass, sameMeaning = 3.7, 0.4, 5.5
)

// request is the part of a prompt for which episodes are looked for.
type request struct {
	text string
	// asks and looksBack are true for a question, and for one about the past. quotes is true if text has an error.
	asks, looksBack, quotes bool
	// words are weighed by their rarity, and wanted holds what each would add to a full match.
	words  []search.Word
	wanted []float64
}

// evidence is how well a text bears on a request.
type evidence struct {
	mass, coverage, name float64
	matched              []string
}

func requestOf(tx *gate.Tx, v *view, p prompt) (request, error) {
	r := request{text: p.own, asks: prose.Asks(p.own), looksBack: prose.LooksBack(p.own)}
	if len(search.Words(p.own)) > longestRequest {
		r.text = strings.Join(prose.Questions(p.own), " ")
	}
	if p.failure != "" && len(search.Words(r.text)) < longestRequest/3 {
		r.text, r.asks, r.quotes = r.text+"\n"+episode.Gist(p.failure), false, true
	}
	words := search.Words(r.text)
	if len(words) > longestRequest || !slices.ContainsFunc(words, search.Word.Specific) {
		return request{}, nil
	}
	own := v.sessionKeys
	if v.compaction > 0 {
		// The conversation's own turns are candidates now.
		own = nil
	}
	spread, err := tx.Spread(words, own)
	if err != nil {
		return request{}, err
	}
	for i, w := range words {
		rarity := spread.Rarity(i)
		wanted := w.Weight * max(rarity, 0.3)
		if spread.Holders[i] == 0 && !w.Name {
			// A slip of the finger, or just another way to put it.
			wanted *= 0.6
		}
		// The model has the conversation before it, so its words call for nothing.
		if w.Weight *= rarity; spread.Own[i] || spread.Holders[i] == 0 && !w.Name || !words[i].Specific() {
			w.Weight = 0
		}
		r.words, r.wanted = append(r.words, w), append(r.wanted, wanted)
	}
	return r, nil
}

// about returns the request with less weight on the words that an episode only uses in passing.
func (r request) about(e episode.Episode) request {
	if r.quotes {
		return r
	}
	texts := e.Files()
	for _, step := range e.Steps() {
		texts = append(texts, step.Command)
	}
	for _, turn := range e.Turns() {
		texts = append(texts, memory.Cut(turn.Content, memory.MaxQuery))
	}
	said := search.VocabularyOf(texts...)
	r.words = slices.Clone(r.words)
	for i, w := range r.words {
		if !w.Name && !said.Repeats(w) {
			r.words[i].Weight *= passing
		}
	}
	return r
}

func (r request) weigh(text search.Vocabulary) evidence {
	var e evidence
	var whole float64
	for i, w := range r.words {
		held := text.Holds(w)
		e.mass, e.coverage, whole = e.mass+held*w.Weight, e.coverage+held*r.wanted[i], whole+r.wanted[i]
		if held == 1 && w.Name {
			e.name = max(e.name, w.Weight)
		}
		if held > 0 && w.Weight > 0 {
			e.matched = append(e.matched, w.Text)
		}
	}
	e.coverage /= whole
	return e
}

func (r request) convinces(e evidence) bool {
	return e.coverage >= leastCoverage && e.mass >= leastMass || r.asks && e.coverage >= askedCoverage && e.mass >= askedMass ||
		r.looksBack && e.coverage >= pastCoverage && e.mass >= pastMass || e.name >= rareName && e.coverage >= nameCoverage
}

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
	return withSequels(tx, v, r, bestCards(cards, min(promptCards, tx.Settings().HitTopK)))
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
	if isClose {
		c.strength += m.Score.Closeness / 8
	} else if !r.convinces(shown) && !r.touchesLimit(c) {
		c.hit.Missed = memory.MissWeak
	}
	return c, nil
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
