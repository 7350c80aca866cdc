package search

import (
	"cmp"
	"math"
	"slices"

	"bowhead/internal/memory"
)

// These bound the work of Similar, which runs on every write.
const (
	// similarTerms is how many of a note's terms are compared, the rarest first.
	similarTerms = 48
	// similarPostings is how many postings are read to find candidates, the newest first.
	similarPostings = 1024
	// similarVectors is how many of each scope's newest notes are compared by meaning. Older ones
	// are compared only if they share words.
	similarVectors = 2048
	// similarCandidates is how many candidates are compared in full, at least.
	similarCandidates = 32
)

// Similar returns the notes most like the one with these terms and this vector, which may be nil.
// It never returns turns. Total is a similarity from 0 to 1: the greater of Words, the share of
// their terms that the two have in common, and Meaning, which is 0 for a note no closer than most.
func Similar(sources []Source, terms []byte, vector []float32, limit int, keep func(Meta) bool) []Hit {
	var c comparison
	for _, source := range sources {
		if source.Index != nil {
			c.sources = append(c.sources, source)
			c.notes += source.Index.noteCount
		}
	}
	if c.notes == 0 || limit <= 0 {
		return nil
	}
	c.keep, c.limit = keep, max(similarCandidates, 2*min(limit, c.notes))
	c.readTerms(terms)
	c.readVector(vector)

	var scores []memory.Score
	best, seen := newBest(limit), map[int]bool{}
	for _, entry := range append(c.byWords(), c.byMeaning()...) {
		score := c.compare(entry.place())
		if found := (ranked{score.Total, entry.record, len(scores)}); !seen[entry.ref] && score.Total > 0 && best.admits(found) {
			scores = append(scores, score)
			best.add(found)
		}
		seen[entry.ref] = true
	}
	var hits []Hit
	for _, entry := range best.sorted() {
		hits = append(hits, Hit{entry.record.num, scores[entry.ref]})
	}
	return hits
}

// comparison is the state of one call of Similar.
type comparison struct {
	sources []Source
	notes   int
	keep    func(Meta) bool
	limit   int
	// terms are those that some note holds, the rarest first, and distinct counts them all.
	terms    []sharedTerm
	distinct int
	vector   quantised
	// typical is the vector's mean cosine with the notes'.
	typical float64
}

type sharedTerm struct {
	// lists are by source.
	lists   []postingList
	holders int
}

func (c *comparison) readTerms(terms analysed) {
	c.distinct = terms.distinct()
	lists := make([]postingList, len(c.sources))
	for t := range terms.terms {
		holders := 0
		for i, source := range c.sources {
			lists[i] = source.Index.postings.list(t)
			holders += lists[i].len()
		}
		if holders > 0 {
			c.terms = append(c.terms, sharedTerm{slices.Clone(lists), holders})
		}
	}
	slices.SortStableFunc(c.terms, func(a, b sharedTerm) int { return cmp.Compare(a.holders, b.holders) })
}

func (c *comparison) readVector(vector []float32) {
	// Until a store has vectors of its own to go by, assume a model whose cosines run high.
	const assumed, assumedVectors = 0.7, 8
	c.vector = quantise(vector)
	var sets []*Vectors
	for _, source := range c.sources {
		sets = append(sets, source.Vectors)
	}
	average, count := averageOf(sets, c.vector)
	c.typical = (c.vector.dot(average)*float64(count) + assumed*assumedVectors) / float64(count+assumedVectors)
}

func (c *comparison) offer(best *best, p place, score float64) {
	ix := c.sources[p.scope].Index
	r := &ix.records[p.slot]
	entry := ranked{score, r, placeRef(p.scope, int(p.slot))}
	if ix.lengths[p.slot] != 0 && best.admits(entry) && (c.keep == nil || c.keep(r.meta())) {
		best.add(entry)
	}
}

// newest yields the slots of a list's last postings, the last first.
func newest(list postingList, count int) func(yield func(uint32) bool) {
	return func(yield func(uint32) bool) {
		for _, part := range [...][]posting{list[1], list[0]} {
			for _, p := range slices.Backward(part) {
				count--
				if count < 0 || !yield(p.slot()) {
					return
				}
			}
		}
	}
}

func (c *comparison) byWords() []ranked {
	shared := map[place]float64{}
	terms := c.terms[:min(len(c.terms), similarTerms)]
	budget := similarPostings
	for i, t := range terms {
		// Each term may take half of what is left, so that a common one leaves some for the rest.
		allowed := budget / min(len(terms)-i, 2)
		rarity := inverseFrequency(t.holders, c.notes)
		for scope, list := range t.lists {
			for slot := range newest(list, allowed) {
				shared[place{scope, slot}] += rarity
			}
		}
		budget -= min(t.holders, allowed)
	}
	best := newBest(c.limit)
	for p, score := range shared {
		c.offer(best, p, score/math.Sqrt(float64(c.distinct)+float64(c.sources[p.scope].Index.records[p.slot].distinct)))
	}
	return best.entries
}

func (c *comparison) byMeaning() []ranked {
	best := newBest(c.limit)
	for scope, source := range c.sources {
		if !source.Vectors.fits(c.vector) {
			continue
		}
		for slot := range newest(source.Index.postings.list(everyNote), similarVectors) {
			if cosine := c.cosine(place{scope, slot}); cosine > best.floor {
				c.offer(best, place{scope, slot}, cosine)
			}
		}
	}
	return best.entries
}

func (c *comparison) cosine(p place) float64 {
	source := c.sources[p.scope]
	return source.Vectors.cosine(c.vector, source.Index.records[p.slot].num)
}

func (c *comparison) compare(p place) memory.Score {
	shared := 0
	for _, t := range c.terms {
		if t.lists[p.scope].count(p.slot) > 0 {
			shared++
		}
	}
	theirs := int(c.sources[p.scope].Index.records[p.slot].distinct)
	score := memory.Score{Prior: 1, Freshness: 1}
	score.Words = min(2*float64(shared)/float64(max(c.distinct+theirs, 1)), 1)
	score.Meaning = min(max((c.cosine(p)-c.typical)/max(1-c.typical, 0.01), 0), 1)
	score.Total = max(score.Words, score.Meaning)
	score.Relevance = score.Total
	return score
}
