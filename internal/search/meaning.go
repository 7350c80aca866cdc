package search

import (
	"math"

	"bowhead/internal/simd"
)

// meaning is what a search knows from vectors.
//
// Ranking does not use cosines as they are, because each model has a range of its own, and some
// memories are close to every query. It takes most of the store's average vector out of the query,
// and measures each memory's closeness to the rest in standard deviations above the mean.
type meaning struct {
	// query is the query's own vector, and compared counts the vectors of its size.
	query    quantised
	compared int
	// typical is the query's mean cosine with them.
	typical float64
	// mean and deviation describe their closeness, and highest is the most that any stands out.
	mean, deviation, highest float64
}

func (m *meaning) hasMeaning() bool { return m.compared > 0 }

// compareVectors leaves each vector's closeness to the query in the scratch.
func (s *searcher) compareVectors() {
	s.query = quantise(s.Vector)
	if s.query.scale == 0 {
		return
	}
	var sets []*Vectors
	for i, sc := range s.scopes {
		if !sc.vectors.fits(s.query) {
			s.scopes[i].vectors = nil
		}
		sets = append(sets, sc.vectors)
	}
	var average []float64
	average, s.compared = averageOf(sets, s.query)
	if s.compared == 0 {
		return
	}
	s.typical = s.query.dot(average)
	// The average of a few vectors says more about those few than about the model.
	share := averageShare * float64(s.compared) / float64(s.compared+fewVectors)
	centred := make([]float32, len(average))
	for d, x := range s.query.values {
		centred[d] = float32(float64(x)*float64(s.query.scale) - share*average[d])
	}
	s.measureCloseness(quantise(centred))
}

func (s *searcher) measureCloseness(query quantised) {
	// Whole numbers add up to the same in any order, so the result does not depend on the rows'.
	const unit = 1 << 15
	var sum, squares int64
	highest := int32(math.MinInt32)
	for _, sc := range s.scopes {
		if sc.vectors == nil {
			continue
		}
		sc.closeness = zeroed(sc.closeness, sc.vectors.Len())
		simd.DotsInt8(query.values, sc.vectors.rows, sc.closeness)
		for row, product := range sc.closeness {
			closeness := int32(float32(product) * sc.vectors.scales[row] * (query.scale * unit))
			sc.closeness[row] = closeness
			sum, squares = sum+int64(closeness), squares+int64(closeness)*int64(closeness)
			highest = max(highest, closeness)
		}
	}
	s.mean = float64(sum) / float64(s.compared)
	s.deviation = math.Sqrt(max(float64(squares)/float64(s.compared)-s.mean*s.mean, 1))
	s.highest = (float64(highest) - s.mean) / s.deviation
}

// nearest returns the memories whose vectors are closest to the query.
func (s *searcher) nearest(count int) []ranked {
	best := newBest(count)
	for i, sc := range s.scopes {
		for row, closeness := range sc.closeness {
			if float64(closeness) < best.floor {
				continue
			}
			num := numOfKey(sc.vectors.nums[row])
			if closest, _ := sc.closestRow(num); int(closest) != row {
				continue
			}
			if slot, found := sc.slotOf(num); found {
				r := &sc.records[slot]
				if entry := (ranked{float64(closeness), r, placeRef(i, int(slot))}); best.admits(entry) && s.keeps(r) {
					best.add(entry)
				}
			}
		}
	}
	return best.entries
}

// closestRow returns the row of the memory's piece that is closest to the query.
func (sc scope) closestRow(num int64) (closest uint32, found bool) {
	for row := range sc.vectors.rowsOf(num) {
		if !found || sc.closeness[row] > sc.closeness[closest] {
			closest, found = row, true
		}
	}
	return closest, found
}

// standing returns by how many standard deviations a memory is closer to the query than the mean.
func (s *searcher) standing(p place) (standing float64, embedded bool) {
	sc := s.scopes[p.scope]
	if len(sc.closeness) == 0 {
		return 0, false
	}
	row, found := sc.closestRow(sc.records[p.slot].num)
	if !found {
		return 0, false
	}
	var least float64
	if s.compared < fewVectors {
		// Among so few, being no closer than the mean says nothing: a store's only note never is.
		least = leastStanding
	}
	return max((float64(sc.closeness[row])-s.mean)/s.deviation, least), true
}

// addMeaning scores the candidates by their vectors. coverage is the share of the query that the
// best match by words accounts for: the less it is, the more meaning counts.
func (s *searcher) addMeaning(candidates []candidate, coverage float64) {
	type threadKey struct {
		scope  int
		thread uint32
	}
	keyOf := func(c *candidate) threadKey { return threadKey{c.scope, s.scopes[c.scope].threadOf[c.slot]} }
	bestInThread := map[threadKey]float64{}
	for i := range candidates {
		c := &candidates[i]
		c.standing, c.embedded = s.standing(c.place)
		if !c.embedded {
			// A memory that waits for its vector must not lose to those that have one.
			c.standing = waitingStanding * c.score.Words * max(s.highest, 0)
		}
		bestInThread[keyOf(c)] = max(bestInThread[keyOf(c)], c.standing)
	}
	// No memory covers a long prompt, so there poor coverage says little against the words.
	missed := 1 - coverage
	missed *= missed * missed / float64(max(len(s.question.sentences), 1))
	weight := (meaningWeight + meaningForMisses*missed) / max(s.highest, lowestHighest)
	for i := range candidates {
		c := &candidates[i]
		standing := c.standing
		if c.record.isTurn() && keyOf(c).thread != 0 {
			standing += meaningFromThread * bestInThread[keyOf(c)]
			if i > 0 && candidates[i-1].row == c.row-1 {
				standing += meaningFromNeighbour * candidates[i-1].standing
			}
			if i+1 < len(candidates) && candidates[i+1].row == c.row+1 {
				standing += meaningFromNeighbour * candidates[i+1].standing
			}
		}
		c.score.Meaning = weight * standing
	}
}
