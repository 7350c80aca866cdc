package search

import (
	"math"
	"slices"
)

// Thresholds on Score.Relevance. A hit above InjectAbove is worth showing unasked;
// a faded note has to be above InjectFadedAbove.
const (
	InjectAbove      = 0.5
	InjectFadedAbove = 0.65
)

const maxMatched = 16

// judge decides how surely hits bear on the query.
type judge struct {
	*searcher
	held        []bool
	degrees     []float64
	sawRealWord bool
}

func (s *searcher) newJudge() *judge {
	return &judge{searcher: s, held: make([]bool, len(s.question.terms)), degrees: make([]float64, len(s.question.words))}
}

// assess fills in a hit's Relevance and Matched.
func (j *judge) assess(c *candidate) {
	q := j.question
	for i, t := range q.terms {
		j.held[i] = t.holders > 0 && j.scopes[c.scope].holds(c.slot, t.term)
		j.sawRealWord = j.sawRealWord || j.held[i] && t.real
	}
	clear(j.degrees)
	for _, p := range q.probes {
		for w := p.from; w < p.to && j.held[p.term]; w++ {
			j.degrees[w] = max(j.degrees[w], p.degree)
		}
	}
	for _, s := range q.sentences {
		var matched, total float64
		for w := s.from; w < s.to; w++ {
			matched += j.degrees[w] * q.words[w].information
			total += q.words[w].information
		}
		if matched > 0 {
			evidence := 4*matched/total + min(matched, 4) - 3.2 - 0.4*math.Log(float64(len(q.sentences)))
			c.score.Relevance = max(c.score.Relevance, 1/(1+math.Exp(-evidence)))
		}
	}
	if c.score.Date > 0 && q.onlyNamesPeriod() {
		c.score.Relevance = max(c.score.Relevance, InjectFadedAbove+0.05)
	}
	c.score.Matched = j.matched()
}

// matched returns the query's words that the memory last assessed holds.
func (j *judge) matched() []string {
	var found []string
	words := j.question.words
	for from := 0; from < len(words) && len(found) < maxMatched; from++ {
		if j.degrees[from] < 1 {
			continue
		}
		t, text, to := words[from].token, words[from].text, from+1
		for ; to < len(words) && words[to].token.start == t.start && j.degrees[to] == 1; to++ {
			if t.kind == tokenWord {
				text += " "
			}
			text += words[to].text
		}
		startsToken := from == 0 || words[from-1].token.start != t.start
		if endsToken := to == len(words) || words[to].token.start != t.start; startsToken && endsToken {
			text = t.text
		}
		if !slices.Contains(found, text) {
			found = append(found, text)
		}
		from = to - 1
	}
	return found
}
