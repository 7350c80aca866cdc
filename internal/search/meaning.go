package search

import "math"

// meaning is what a search knows from vectors.
type meaning struct {
	hasMeaning bool
	// mean and deviation describe the query's cosines with all the vectors.
	mean, deviation float64
}

func dots(query, rows []int8, out []int32) {
	for i := range out {
		var sum int32
		for j, x := range rows[i*len(query):][:len(query)] {
			sum += int32(x) * int32(query[j])
		}
		out[i] = sum
	}
}

// compareVectors leaves the query's cosine with each vector in the scratch.
func (s *searcher) compareVectors() {
	if len(s.Vector) == 0 {
		return
	}
	query, scale := splitScale(Quantise(s.Vector))
	var count, sum, squares float64
	for _, sc := range s.scopes {
		vs := sc.vectors
		if vs == nil || vs.dimensions != len(query) || scale == 0 {
			continue
		}
		products := make([]int32, vs.Len())
		dots(query, vs.rows, products)
		for row, product := range products {
			cosine := float32(product) * scale * vs.scales[row]
			sc.cosines = append(sc.cosines, cosine)
			count, sum, squares = count+1, sum+float64(cosine), squares+float64(cosine*cosine)
		}
	}
	if count > 0 {
		s.hasMeaning, s.mean = true, sum/count
		s.deviation = math.Sqrt(max(squares/count-s.mean*s.mean, 1e-4))
	}
}

func (s *searcher) nearest(count int) []ranked {
	best := newBest(count)
	for i, sc := range s.scopes {
		for row, cosine := range sc.cosines {
			if float64(cosine) < best.floor {
				continue
			}
			if slot, found := sc.slotOf(sc.vectors.nums[row]); found {
				r := &sc.records[slot]
				if entry := (ranked{float64(cosine), r, placeRef(i, int(slot))}); best.admits(entry) && s.keeps(r) {
					best.add(entry)
				}
			}
		}
	}
	return best.entries
}

func (s *searcher) cosine(c *candidate) (float64, bool) {
	sc := s.scopes[c.scope]
	if len(sc.cosines) == 0 {
		return 0, false
	}
	row, found := sc.vectors.rowOf[c.record.num]
	return float64(sc.cosines[row]), found
}

func (s *searcher) addMeaning(candidates []candidate) {
	for i := range candidates {
		if cosine, found := s.cosine(&candidates[i]); found {
			candidates[i].score.Meaning = meaningWeight * max((cosine-s.mean)/s.deviation-meaningFloor, 0)
		}
	}
}
