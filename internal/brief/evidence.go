package brief

import (
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/search"
)

// In one project every prompt shares words with every other. So a word counts by how few sessions
// have used it, and an episode must show the prompt's words on its card, where the model can see them.
const (
	// A request with more words than longestRequest is a plan or a report. Only its questions are looked up.
	longestRequest = 30
	// Of turnCandidates matching turns, judgedEpisodes are read, and promptCards shown for a question.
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
	// follows is true for an order in the middle of a conversation, which is mostly about that conversation.
	follows bool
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
	r.follows = v.due != memory.RecordOpening && !r.asks && !r.quotes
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
	if r.follows && e.mass < leastMass {
		return false
	}
	return e.coverage >= leastCoverage && e.mass >= leastMass || r.asks && e.coverage >= askedCoverage && e.mass >= askedMass ||
		r.looksBack && e.coverage >= pastCoverage && e.mass >= pastMass || e.name >= rareName && e.coverage >= nameCoverage
}
