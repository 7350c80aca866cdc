package search

import (
	"math"
	"slices"
)

// place is where a memory is: which of the search's scopes, and which slot.
type place struct {
	scope int
	slot  uint32
}

// placeRef packs a place into the ref of a ranked.
func placeRef(scope, slot int) int { return scope<<32 | slot }

func (r ranked) place() place { return place{r.ref >> 32, uint32(r.ref)} }

// seeds is the first pass. It also leaves each thread's score in the scratch.
func (s *searcher) seeds() []place {
	count := max(minSeeds, 2*s.Limit)
	// Common terms have most of the postings and little of the weight. As long as the others
	// find enough, these only reorder what the others find.
	var common []*queryTerm
	for i := range s.ranked {
		if t := &s.ranked[i]; t.holders > max(s.count/commonShare, fewestCommon) {
			common = append(common, t)
		} else {
			s.accumulate(t)
		}
	}
	for _, t := range common {
		s.reinforce(t)
	}
	s.favourSpeakers()
	found := s.bestRough(count, false)
	if len(found) < count && len(common) > 0 {
		for _, t := range common {
			s.accumulate(t)
		}
		s.favourSpeakers()
		found = append(found, s.bestRough(count, false)...)
	}
	if len(s.windows) > 0 {
		found = append(found, s.bestRough(count, true)...)
	}
	found = append(found, s.nearest(count/2)...)

	places := make([]place, len(found))
	for i, entry := range found {
		places[i] = entry.place()
	}
	return places
}

// accumulate adds a term's BM25 score to each memory that holds it, and to each thread.
func (s *searcher) accumulate(t *queryTerm) {
	weight := float32(t.weight * t.idf * (saturation + 1))
	base, perWord := lengthTerms(s.length, s.count)
	threads := 0
	for _, sc := range s.scopes {
		rough, lengths, threadOf, threadCounts := sc.rough, sc.lengths, sc.threadOf, sc.threadCounts
		for _, list := range sc.lists(t) {
			for _, p := range list {
				slot, count := p.slot(), float32(p.count())
				rough[slot] += weight * count / (count + base + perWord*float32(lengths[slot]))
				thread := threadOf[slot]
				if threadCounts[thread] == 0 && thread != 0 {
					sc.counted = append(sc.counted, thread)
				}
				threadCounts[thread] += uint32(p.count())
			}
		}
		threads += len(sc.counted)
	}

	weight = float32(t.weight * inverseFrequency(threads, s.threadCount))
	base, perWord = lengthTerms(s.threadLength, s.threadCount)
	for _, sc := range s.scopes {
		for _, thread := range sc.counted {
			count := float32(sc.threadCounts[thread])
			sc.threadScores[thread] += weight * count / (count + base + perWord*float32(sc.threads[thread].length))
			sc.threadCounts[thread] = 0
		}
		sc.counted = sc.counted[:0]
	}
}

// reinforce adds a term's BM25 score to the memories that already have one.
func (s *searcher) reinforce(t *queryTerm) {
	weight := float32(t.weight * t.idf * (saturation + 1))
	base, perWord := lengthTerms(s.length, s.count)
	for _, sc := range s.scopes {
		rough, lengths := sc.rough, sc.lengths
		for _, list := range sc.lists(t) {
			for _, p := range list {
				if slot := p.slot(); rough[slot] > 0 {
					count := float32(p.count())
					rough[slot] += weight * count / (count + base + perWord*float32(lengths[slot]))
				}
			}
		}
	}
}

// favourSpeakers raises the rough scores of the named speakers' turns, as the second pass will.
func (s *searcher) favourSpeakers() {
	for _, speaker := range s.question.speakers {
		for _, sc := range s.scopes {
			for _, part := range sc.postings.list(speaker | turnBit) {
				for _, p := range part {
					sc.rough[p.slot()] *= float32(laterSpeakerPrior)
				}
			}
		}
	}
}

// lengthTerms returns what BM25 adds to a count before dividing by it: base + perWord × length.
func lengthTerms(totalLength, count int) (base, perWord float32) {
	average := float64(max(totalLength, 1)) / float64(max(count, 1))
	return float32(saturation * (1 - lengthEffect)), float32(saturation * lengthEffect / average)
}

// bestRough returns the memories with the best rough scores: among those that match a term or,
// if dated, among all in the query's periods.
func (s *searcher) bestRough(count int, dated bool) []ranked {
	best := newBest(count)
	// A bar just above zero passes over the memories that match nothing.
	bar := float32(math.SmallestNonzeroFloat32)
	if dated {
		bar = 0
	}
	for i, sc := range s.scopes {
		// Later slots are mostly newer and win ties, so going backwards replaces fewer entries.
		for e, dates := range slices.Backward(sc.eras) {
			if dated && !s.meetsPeriods(dates) {
				continue
			}
			first := e * eraSlots
			scores := sc.rough[first:min(first+eraSlots, len(sc.rough))]
			for at := lastAtLeast(scores, bar); at >= 0; at = lastAtLeast(scores[:at], bar) {
				r := &sc.records[first+at]
				entry := ranked{float64(scores[at]), r, placeRef(i, first+at)}
				if sc.lengths[first+at] != 0 && best.admits(entry) && (!dated || s.inPeriods(r)) && s.keeps(r) {
					best.add(entry)
					bar = max(bar, float32(best.floor))
				}
			}
		}
	}
	return best.entries
}

// lastAtLeast is a function of its own so that the compiler keeps its loop in registers.
//
//go:noinline
func lastAtLeast(scores []float32, bar float32) int {
	at := len(scores) - 1
	for at >= 0 && scores[at] < bar {
		at--
	}
	return at
}
