package search

import (
	"maps"
	"slices"
)

// posting says that the memory in a slot holds a term, and how often.
type posting uint32

const countBits = 5

func newPosting(slot uint32, count uint8) posting { return posting(slot<<countBits | uint32(count)) }

func (p posting) slot() uint32 { return uint32(p >> countBits) }
func (p posting) count() uint8 { return uint8(p & maxCount) }

// postingList is in order of slots: first the packed postings, then the added ones.
type postingList [2][]posting

func (l postingList) len() int { return len(l[0]) + len(l[1]) }

// count returns how often the memory in a slot holds the list's term.
func (l postingList) count(slot uint32) uint8 {
	part := l[0]
	if len(l[1]) > 0 && slot >= l[1][0].slot() {
		part = l[1]
	}
	at, _ := slices.BinarySearch(part, newPosting(slot, 0))
	if at < len(part) && part[at].slot() == slot {
		return part[at].count()
	}
	return 0
}

// postings maps terms to their lists. Most lie packed in three flat arrays, which a snapshot
// gives without decoding and which nothing writes to; later ones wait in a map.
type postings struct {
	terms []term
	// ends[i] is where the list of terms[i] ends in packed.
	ends   []uint32
	packed []posting

	added      map[term][]posting
	addedCount int
}

func (p *postings) add(t term, entry posting) {
	if p.added == nil {
		p.added = map[term][]posting{}
	}
	p.added[t] = append(p.added[t], entry)
	p.addedCount++
}

func (p *postings) list(t term) postingList {
	list := postingList{nil, p.added[t]}
	if at, found := slices.BinarySearch(p.terms, t); found {
		list[0] = p.packedAt(at)
	}
	return list
}

func (p *postings) packedAt(at int) []posting {
	if at == 0 {
		return p.packed[:p.ends[0]]
	}
	return p.packed[p.ends[at-1]:p.ends[at]]
}

// repacked returns the postings all packed, with each slot moved to moved[slot] or dropped.
func (p *postings) repacked(moved []uint32) postings {
	added := slices.Sorted(maps.Keys(p.added))
	out := postings{
		terms:  make([]term, 0, len(p.terms)+len(added)),
		ends:   make([]uint32, 0, len(p.terms)+len(added)),
		packed: make([]posting, 0, len(p.packed)+p.addedCount),
	}
	for at := 0; at < len(p.terms) || len(added) > 0; {
		var t term
		var list postingList
		if at < len(p.terms) && (len(added) == 0 || p.terms[at] <= added[0]) {
			t, list[0] = p.terms[at], p.packedAt(at)
			at++
		} else {
			t = added[0]
		}
		if len(added) > 0 && added[0] == t {
			list[1], added = p.added[t], added[1:]
		}
		start := len(out.packed)
		for _, part := range list {
			for _, entry := range part {
				if slot := moved[entry.slot()]; slot != noSlot {
					out.packed = append(out.packed, newPosting(slot, entry.count()))
				}
			}
		}
		if len(out.packed) > start {
			out.terms = append(out.terms, t)
			out.ends = append(out.ends, uint32(len(out.packed)))
		}
	}
	return out
}

func (p *postings) bytes() int {
	const mapEntry = 48
	return 8*len(p.terms) + 4*len(p.packed) + mapEntry*len(p.added) + 6*p.addedCount
}
