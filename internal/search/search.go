package search

import (
	"cmp"
	"math"
	"slices"
	"time"

	"bowhead/internal/memory"
)

// Source is one scope to search.
type Source struct {
	Index *Index
	// Vectors may be nil, or lack some memories.
	Vectors *Vectors
}

// Query is what to search for.
type Query struct {
	Text string
	// Vector is the embedding of Text. With none, the search is by words alone.
	Vector []float32
	// Model names the embedding model, whose similarities Relevance is calibrated to.
	Model string
	// Now carries the user's time zone, in which "last week" is reckoned.
	Now time.Time
	// HalfLife is that of freshness. Zero switches fading off.
	HalfLife time.Duration
	// Limit is the most hits to return, or 0 for all.
	Limit int
	// Keep, unless nil, says which memories may be hits. It is asked only of promising ones.
	Keep func(Meta) bool
}

// Hit is a memory that a search found.
type Hit struct {
	Num   int64
	Score memory.Score
}

// Search returns the best matches in all the sources together, best first, and the newer first
// among equals. The result depends only on what the sources hold, not on how they came to.
//
// It works in two passes. The first reads the query's postings once and picks the memories that
// match best on their own, the seeds. The second scores those and their neighbours in full.
func Search(sources []Source, q Query) []Hit {
	s := newSearcher(sources, q)
	defer s.release()
	if s.count == 0 {
		return nil
	}
	s.question = ask(q.Text, q.Now, s.isSpeaker, s.isKnown)
	s.weighTerms()
	s.windows = s.question.windows()
	s.compareVectors()
	if !s.matchesWords && !s.hasMeaning() && !s.question.onlyNamesPeriod() {
		return nil
	}
	candidates := s.score(s.seeds())
	return s.hits(candidates)
}

// searcher is the state of one search.
type searcher struct {
	Query
	scopes []scope
	totals
	question *question
	// ranked are the terms that take part in ranking.
	ranked       []queryTerm
	matchesWords bool
	windows      []window
	meaning
}

// scope is a source with the working memory for searching it.
type scope struct {
	*Index
	vectors *Vectors
	*scratch
}

func newSearcher(sources []Source, q Query) *searcher {
	s := &searcher{Query: q}
	for _, source := range sources {
		if ix := source.Index; ix != nil && ix.count > 0 {
			s.scopes = append(s.scopes, scope{ix, source.Vectors, ix.borrowScratch()})
			s.count += ix.count
			s.noteCount += ix.noteCount
			s.length += ix.length
			s.threadCount += ix.threadCount
			s.threadLength += ix.threadLength
		}
	}
	if s.Limit <= 0 || s.Limit > s.count {
		s.Limit = s.count
	}
	return s
}

func (s *searcher) release() {
	for _, sc := range s.scopes {
		sc.returnScratch(sc.scratch)
	}
}

func (s *searcher) keeps(r *record) bool { return s.Keep == nil || s.Keep(r.meta()) }

func (s *searcher) isSpeaker(speaker term) bool {
	return slices.ContainsFunc(s.scopes, func(sc scope) bool {
		return sc.holdsAny(sc.postings.list(speaker | turnBit))
	})
}

func (s *searcher) isKnown(stem string) bool {
	t := termOf(stem)
	return slices.ContainsFunc(s.scopes, func(sc scope) bool {
		return sc.holdsAny(sc.postings.list(t)) || sc.holdsAny(sc.postings.list(t|turnBit))
	})
}

// lists returns the postings of a term: those of notes, and those of turns.
func (sc scope) lists(t *queryTerm) [4][]posting {
	notes := sc.postings.list(t.term)
	if t.namesSpeaker {
		return [4][]posting{notes[0], notes[1]}
	}
	turns := sc.postings.list(t.term | turnBit)
	return [4][]posting{notes[0], notes[1], turns[0], turns[1]}
}

func inverseFrequency(holders, count int) float64 {
	return math.Log(1 + (float64(count-holders)+0.5)/(float64(holders)+0.5))
}

// weighTerms finds how rare each term is, and chooses those to rank by.
func (s *searcher) weighTerms() {
	terms := s.question.terms
	if len(s.question.periods) == 0 && !slices.ContainsFunc(terms, func(t queryTerm) bool { return !t.namesSpeaker }) {
		for i := range terms {
			terms[i].namesSpeaker = false
		}
	}
	for i := range terms {
		t := &terms[i]
		for _, sc := range s.scopes {
			lists := sc.lists(t)
			notes := sc.present(lists[0]) + sc.present(lists[1])
			t.noteHolders += notes
			t.holders += notes + sc.present(lists[2]) + sc.present(lists[3])
		}
		t.idf = inverseFrequency(t.holders, s.count)
		if t.holders > 0 && t.weight > 0 {
			s.ranked = append(s.ranked, *t)
		}
		s.matchesWords = s.matchesWords || t.holders > 0 && t.real
	}
	slices.SortStableFunc(s.ranked, func(a, b queryTerm) int { return cmp.Compare(b.weight*b.idf, a.weight*a.idf) })
	s.ranked = s.ranked[:min(len(s.ranked), maxTerms)]
}

func (s *searcher) hits(candidates []candidate) []Hit {
	best := newBest(s.Limit)
	for i := range candidates {
		c := &candidates[i]
		if entry := (ranked{c.score.Total, c.record, i}); c.score.Total > 0 && best.admits(entry) && s.keeps(c.record) {
			best.add(entry)
		}
	}
	judge := s.newJudge()
	hits := make([]Hit, 0, len(best.entries))
	for _, entry := range best.sorted() {
		c := &candidates[entry.ref]
		judge.assess(c)
		hits = append(hits, Hit{c.record.num, c.score})
	}
	if !judge.sawRealWord && !s.hasMeaning() && !s.question.onlyNamesPeriod() {
		return nil
	}
	return hits
}
