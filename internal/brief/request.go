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

const (
	// A request with more words than longestRequest is a plan or a report. Only its questions are looked up.
	longestRequest = 30
	// A word that no session holds is often just another way to put it, so it counts as unknownWord of one.
	unknownWord = 0.4
	// commonWord is what a word that all sessions hold still counts for in the share of a request that is covered.
	commonWord = 0.3
)

// request is the part of a prompt for which episodes are looked for.
type request struct {
	text string
	// asks and looksBack are true for a question, and for one about the past. quotes is true if text has an error.
	asks, looksBack, quotes bool
	// opens is true for a conversation's first prompt, which cannot be about that conversation.
	opens bool
	// words are the plain ones weighed by their rarity, and shares holds each one's share of the request.
	plain, words []search.Word
	shares       []float64
	// sessions is how many the rarity was judged by.
	sessions int
}

// requestOf returns a request with no words if the prompt has none to look up.
func requestOf(tx *gate.Tx, v *view, p prompt) (request, error) {
	questions := prose.Questions(p.own)
	r := request{text: p.own, asks: len(questions) > 0, looksBack: prose.LooksBack(p.own), opens: v.due == memory.RecordOpening}
	words := search.Words(r.text)
	if len(words) > longestRequest {
		r.text = strings.Join(questions, " ")
		words = search.Words(r.text)
	}
	if p.failure != "" && len(words) < longestRequest/3 {
		r.text, r.asks, r.quotes = r.text+"\n"+episode.Gist(p.failure), false, true
		words = search.Words(r.text)
	}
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
	r.plain, r.sessions = words, spread.Sessions
	var whole float64
	for i, w := range words {
		rarity := spread.Rarity(i)
		share := w.Weight * max(rarity, commonWord)
		if spread.Holders[i] == 0 && !w.Name {
			share *= unknownWord
		}
		// The model has the conversation before it, so its words call for nothing.
		if spread.Own[i] || !w.Specific() {
			rarity = 0
		}
		w.Weight *= rarity
		r.words, r.shares, whole = append(r.words, w), append(r.shares, share), whole+share
	}
	for i := range r.shares {
		r.shares[i] /= whole
	}
	return r, nil
}

// repeats reports whether the request is an order that an episode began with, in much the same words.
// How it went that time, with other code, says nothing about this time.
func (r request) repeats(c *card) bool {
	before := c.request.Content
	return !r.asks && !r.quotes && len(before) <= shortTurn && !slices.ContainsFunc(c.Exchanges, episode.Exchange.Objects) &&
		search.Covers(before, r.text) && search.Covers(r.text, before)
}
