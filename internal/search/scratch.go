package search

import "slices"

// scratch is the working memory for one search of one index. Its arrays are as large as the
// index, so they are pooled.
type scratch struct {
	// rough is each slot's score in the first pass.
	rough []float32
	// rowOf is each slot's place among the candidates, or 0.
	rowOf []int32
	// threadScores and threadCounts are by thread, and counted lists the threads with a count.
	threadScores []float32
	threadCounts []uint32
	counted      []uint32
	// closeness is by row of the scope's vectors.
	closeness []int32
	// sheet serves the whole search, if this is its first scope.
	sheet sheet
}

func (ix *Index) borrowScratch() *scratch {
	s, _ := ix.scratches.Get().(*scratch)
	if s == nil {
		s = new(scratch)
	}
	s.rough = zeroed(s.rough, len(ix.records))
	s.rowOf = zeroed(s.rowOf, len(ix.records))
	s.threadScores = zeroed(s.threadScores, len(ix.threads))
	s.threadCounts = zeroed(s.threadCounts, len(ix.threads))
	s.counted, s.closeness = s.counted[:0], s.closeness[:0]
	return s
}

func (ix *Index) returnScratch(s *scratch) { ix.scratches.Put(s) }

func zeroed[T any](array []T, length int) []T {
	array = slices.Grow(array[:0], length)[:length]
	clear(array)
	return array
}
