package search

import "slices"

// ranked is a memory with a score. ref leads back to whatever its owner knows of it.
type ranked struct {
	score  float64
	record *record
	ref    int
}

// compareRanked orders the worse first.
func compareRanked(a, b ranked) int {
	switch {
	case a.score < b.score:
		return -1
	case a.score > b.score:
		return 1
	}
	return compareAge(a.record, b.record)
}

// best keeps the highest entries that it is given, in a heap with the worst on top.
// It does not use container/heap, which would allocate for each entry.
type best struct {
	entries []ranked
	limit   int
	// floor is a score below which nothing is admitted.
	floor float64
}

func newBest(limit int) *best {
	return &best{entries: make([]ranked, 0, min(limit, 1024)), limit: limit}
}

func (b *best) admits(entry ranked) bool {
	return len(b.entries) < b.limit || compareRanked(entry, b.entries[0]) > 0
}

// add takes an entry that b admits.
func (b *best) add(entry ranked) {
	if len(b.entries) < b.limit {
		b.entries = append(b.entries, entry)
		if len(b.entries) < b.limit {
			return
		}
		slices.SortFunc(b.entries, compareRanked) // A sorted slice is a heap.
	} else {
		b.replaceWorst(entry)
	}
	b.floor = b.entries[0].score
}

func (b *best) replaceWorst(entry ranked) {
	at := 0
	for child := 1; child < len(b.entries); child = 2*at + 1 {
		if child+1 < len(b.entries) && compareRanked(b.entries[child+1], b.entries[child]) < 0 {
			child++
		}
		if compareRanked(entry, b.entries[child]) <= 0 {
			break
		}
		b.entries[at], at = b.entries[child], child
	}
	b.entries[at] = entry
}

// sorted returns the entries, best first. Nothing may be added afterwards.
func (b *best) sorted() []ranked {
	slices.SortFunc(b.entries, func(x, y ranked) int { return compareRanked(y, x) })
	return b.entries
}
