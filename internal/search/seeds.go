package search

import (
	"math"
	"slices"
	"time"
)

// place is where a memory is: which of the search's scopes, and which slot.
type place struct {
	scope int
	slot  uint32
}

func placeRef(scope, slot int) int { return slot<<8 | scope }

func (r ranked) place() place { return place{r.ref & 0xFF, uint32(r.ref >> 8)} }

// seeds is the first pass. It also leaves each thread's score in the scratch.
func (s *searcher) seeds() []place {
	for i := range s.ranked {
		s.accumulate(&s.ranked[i])
	}
	count := max(minSeeds, 2*s.Limit)
	found := s.nearest(count / 2)
	if len(s.question.periods) > 0 {
		found = append(found, s.bestRough(count, s.inPeriods)...)
	}
	found = append(found, s.bestRough(count, nil)...)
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

// lengthTerms returns what BM25 adds to a count before dividing by it: base + perWord × length.
func lengthTerms(totalLength, count int) (base, perWord float32) {
	average := float64(max(totalLength, 1)) / float64(max(count, 1))
	return float32(saturation * (1 - lengthEffect)), float32(saturation * lengthEffect / average)
}

// bestRough returns the memories with the best rough scores: among those that match a term,
// or, if within is not nil, among all that it accepts.
func (s *searcher) bestRough(count int, within func(*record) bool) []ranked {
	best := newBest(count)
	// A bar just above zero passes over the memories that match nothing.
	lowest := float32(math.SmallestNonzeroFloat32)
	if within != nil {
		lowest = 0
	}
	bar := lowest
	for i, sc := range s.scopes {
		// Later slots are mostly newer and win ties, so going backwards replaces fewer entries.
		for slot, score := range slices.Backward(sc.rough) {
			if score < bar || sc.lengths[slot] == 0 {
				continue
			}
			r := &sc.records[slot]
			if within != nil && !within(r) {
				continue
			}
			if entry := (ranked{float64(score), r, placeRef(i, slot)}); best.admits(entry) && s.keeps(r) {
				best.add(entry)
				bar = max(lowest, float32(best.floor))
			}
		}
	}
	return best.entries
}

// inPeriods reports whether a memory dates from a period that the query names. People tell of
// things a little after they happen, so the next day counts too, unless the period is all there is.
func (s *searcher) inPeriods(r *record) bool {
	for _, window := range s.windows {
		if window[0] <= r.stated && r.stated < window[1] {
			return true
		}
	}
	return false
}

func (q *question) windows() [][2]int64 {
	grace := 24 * time.Hour
	if q.onlyNamesPeriod() {
		grace = 0
	}
	var windows [][2]int64
	for _, p := range q.periods {
		windows = append(windows, [2]int64{p.From.UnixMicro(), p.To.Add(grace).UnixMicro()})
	}
	return windows
}
