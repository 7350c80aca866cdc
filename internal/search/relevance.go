package search

import (
	"math"
	"slices"
	"strings"
)

// Thresholds on Score.Relevance. A hit above InjectAbove is worth showing unasked;
// a faded note has to be above InjectFadedAbove.
const (
	InjectAbove      = 0.5
	InjectFadedAbove = 0.7
)

const (
	// Recall records keep Matched, so its words and their bytes are bounded.
	maxMatched, longestMatched = 16, 80
	// noEvidence is the log-odds of a memory that has nothing to do with the query.
	noEvidence = -20
)

// judge decides how surely hits bear on the query. It reckons in log-odds.
type judge struct {
	*searcher
	// held says how fully the memory holds each term, and degrees each word. Both go up to 1.
	held, degrees []float64
	// exact marks the words of the identifiers that it holds whole.
	exact []bool
	// counted is the last sentence, from 1, that counted each term.
	counted []int
	// sawRealWord is true once some hit has held a real word of the query.
	sawRealWord bool
}

func (s *searcher) newJudge() *judge {
	terms, words := len(s.question.terms), len(s.question.words)
	return &judge{
		searcher: s,
		held:     make([]float64, terms), counted: make([]int, terms),
		degrees: make([]float64, words), exact: make([]bool, words),
	}
}

// assess fills in a hit's Relevance and Matched.
func (j *judge) assess(c *candidate) {
	clear(j.held)
	j.read(c.place, 1)
	c.score.Matched = j.matched()
	if asker, found := j.scopes[c.scope].questionBefore(c.slot); found {
		j.read(place{c.scope, asker}, askerDegree)
	}
	j.discountPieces()

	evidence := j.wordEvidence(c)
	if c.embedded {
		evidence = j.withMeaning(c, evidence)
	}
	if c.score.Date > 0 && j.question.onlyNamesPeriod() && j.question.looksBack() {
		evidence = max(evidence, periodEvidence)
	}
	if evidence > noEvidence {
		c.score.Relevance = 1 / (1 + math.Exp(-evidence))
	}
}

// read adds a memory's terms to those held, to this degree.
func (j *judge) read(p place, degree float64) {
	q, sc := j.question, j.scopes[p.scope]
	for i := range q.terms {
		t := &q.terms[i]
		if t.holders > 0 && j.held[i] < degree && sc.holds(p.slot, t.term) {
			j.held[i] = degree
			j.sawRealWord = j.sawRealWord || t.real
		}
	}
	clear(j.degrees)
	clear(j.exact)
	for _, probe := range q.probes {
		for w := probe.from; w < probe.to && j.held[probe.term] > 0; w++ {
			j.degrees[w] = max(j.degrees[w], probe.degree*j.held[probe.term])
			j.exact[w] = j.exact[w] || probe.exact
		}
	}
}

// discountPieces lowers the parts of an identifier that is only partly there: ERR_42 says little
// about ERR_43.
func (j *judge) discountPieces() {
	words := j.question.words
	for from, to := 0, 0; from < len(words); from = to {
		discount := 1.0
		for to = from; to < len(words) && words[to].token.start == words[from].token.start; to++ {
			switch w := words[to]; {
			case w.token.kind != tokenWord || w.term < 0 || j.degrees[to] > 0:
			case isDigit(w.text[0]):
				discount = min(discount, pieceDegree*pieceDegree)
			default:
				discount = min(discount, pieceDegree)
			}
		}
		for w := from; w < to; w++ {
			if !j.exact[w] {
				j.degrees[w] *= discount
			}
		}
	}
}

// wordEvidence is that of the sentence which the memory matches best, since a long prompt has
// much besides its question.
func (j *judge) wordEvidence(c *candidate) float64 {
	q := j.question
	peers := j.peers(c.record)
	clear(j.counted)
	best := float64(noEvidence)
	for n, s := range q.sentences {
		var whole, matched, rare, identifier float64
		for w := s.from; w < s.to; w++ {
			word := &q.words[w]
			if word.information == 0 || j.counted[word.term] == n+1 || c.record.isTurn() && q.terms[word.term].namesSpeaker {
				continue
			}
			j.counted[word.term] = n + 1
			rarity := rarity(&q.terms[word.term], c.record, peers)
			whole += word.information
			matched += word.information * j.degrees[w]
			rare += word.information * j.degrees[w] * rarity
			if j.exact[w] {
				identifier = max(identifier, rarity)
			}
		}
		if matched == 0 {
			continue
		}
		evidence := baseEvidence + coverageEvidence*matched/whole + amountEvidence*math.Log(rare) + identifierEvidence*identifier
		if !s.asks {
			evidence -= sentencesDoubt * math.Log(float64(q.sentencesLike(s)))
		}
		best = max(best, evidence)
	}
	// A long memory, or one of many, holds a few of any query's words by chance.
	length := float64(j.scopes[c.scope].lengths[c.slot])
	return best - lengthDoubt*math.Log(max(length/shortMemory, 1)) - peersDoubt*crowd(peers)
}

// peers counts the notes if r is a note, and otherwise the turns.
func (j *judge) peers(r *record) int {
	if r.isTurn() {
		return j.count - j.noteCount
	}
	return j.noteCount
}

func crowd(peers int) float64 { return math.Log(max(float64(peers)/fewPeers, 1)) }

// rarity is 1 for a term that only this memory holds, and falls as more of its kind do. Unlike
// the inverse frequency, it means as much in a store of one note as in a large one.
func rarity(t *queryTerm, r *record, peers int) float64 {
	holders := t.noteHolders
	if r.isTurn() {
		holders = t.holders - t.noteHolders
	}
	others := float64(max(holders-1, 0)) / (fewHolders + float64(peers)*fewHoldersShare)
	return leastRarity + (1-leastRarity)/(1+others)
}

// withMeaning weighs the words' evidence together with the vectors'.
func (j *judge) withMeaning(c *candidate, words float64) float64 {
	if !slices.ContainsFunc(j.question.words, func(w queryWord) bool { return w.specific }) {
		// "Try again" is close to many things, and about none.
		return words
	}
	sc := j.scopes[c.scope]
	cosine := sc.vectors.cosine(j.query, c.record.num)
	var meaning float64
	if known, found := calibrationOf(j.Model); found {
		meaning = known.slope * (cosine - known.even)
	} else if j.compared >= fewVectors {
		meaning = gapEvidence*(cosine-j.typical)/max(1-j.typical, 0.01) + standingEvidence*min(c.standing, 6) - unknownDoubt
	} else {
		return words
	}
	c.score.Closeness = meaning - nearestDoubt*crowd(j.peers(c.record))
	together := wordsShare*max(words, leastWordEvidence) + c.score.Closeness
	if c.record.isTurn() {
		together -= turnDoubt
	}
	// One vector blurs a long text, so there it may not overrule the words.
	if float64(sc.lengths[c.slot]) > 3*shortMemory || len(j.question.sentences) > 3 {
		return max(together, words)
	}
	return max(together, words-mostOverruled)
}

// matched returns the query's words that the memory last read holds.
func (j *judge) matched() []string {
	var found []string
	words := j.question.words
	for from, to := 0, 0; from < len(words) && len(found) < maxMatched; from = max(to, from+1) {
		t := words[from].token
		inToken := func(w int) bool { return 0 <= w && w < len(words) && words[w].token.start == t.start }
		var pieces []string
		for to = from; inToken(to) && j.degrees[to] == 1; to++ {
			pieces = append(pieces, words[to].text)
		}
		text := strings.Join(pieces, " ")
		switch {
		case len(pieces) == 0:
			continue
		case !inToken(from-1) && !inToken(to):
			text = t.text
		case t.kind == tokenRun:
			text = strings.Join(pieces, "")
		}
		if text = strings.ToValidUTF8(text[:min(len(text), longestMatched)], ""); !slices.Contains(found, text) {
			found = append(found, text)
		}
	}
	return found
}
