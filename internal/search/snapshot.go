package search

import (
	"cmp"
	"io"
	"slices"
)

// indexMagic names the layout of an index's snapshot. A change to it, to record or to Analyser
// needs a new one.
const indexMagic = "bhindex1"

// packedIndex is an index without empty slots, in flat arrays.
type packedIndex struct {
	records  []record
	lengths  []uint16
	byNum    []uint32
	postings postings
	// threadSlots holds each thread's slots in turn, and threadEnds where each thread ends.
	threadSlots, threadEnds []uint32
}

// WriteTo writes a snapshot for ReadIndex. It is a cache for this machine, not a format to exchange.
func (ix *Index) WriteTo(w io.Writer) (int64, error) {
	p := ix.pack()
	// Empty records follow, so that a reader catches up on recent writes without copying the largest array.
	return writeArrays(w, indexMagic,
		bytesOf(p.records[:cap(p.records)]), bytesOf(p.lengths), bytesOf(p.byNum), bytesOf(p.threadSlots), bytesOf(p.threadEnds),
		bytesOf(p.postings.terms), bytesOf(p.postings.ends), bytesOf(p.postings.packed))
}

// ReadIndex returns the index in a snapshot, or an error with the code memory.Damaged.
// The index takes data over, and writes to it.
func ReadIndex(data []byte) (*Index, error) {
	arrays, err := readArrays(data, indexMagic, 8)
	if err != nil {
		return nil, err
	}
	p := packedIndex{
		records:     arrayOf[record](arrays[0]),
		lengths:     arrayOf[uint16](arrays[1]),
		byNum:       arrayOf[uint32](arrays[2]),
		threadSlots: arrayOf[uint32](arrays[3]),
		threadEnds:  arrayOf[uint32](arrays[4]),
		postings: postings{
			terms:  arrayOf[term](arrays[5]),
			ends:   arrayOf[uint32](arrays[6]),
			packed: arrayOf[posting](arrays[7]),
		},
	}
	p.records = p.records[:min(len(p.records), len(p.lengths))]
	if !p.sound() {
		return nil, errDamaged()
	}
	ix := new(Index)
	ix.load(p)
	return ix, nil
}

func (ix *Index) pack() packedIndex {
	p := packedIndex{
		records: make([]record, 0, ix.count+ix.count/32),
		lengths: make([]uint16, 0, ix.count),
		byNum:   make([]uint32, 0, ix.count),
	}
	moved := make([]uint32, len(ix.records))
	for slot, length := range ix.lengths {
		moved[slot] = noSlot
		if length != 0 {
			moved[slot] = uint32(len(p.records))
			p.byNum = append(p.byNum, moved[slot])
			p.records = append(p.records, ix.records[slot])
			p.lengths = append(p.lengths, length)
		}
	}
	slices.SortFunc(p.byNum, func(a, b uint32) int { return cmp.Compare(p.records[a].num, p.records[b].num) })
	for _, t := range ix.threads {
		for _, slot := range t.slots {
			p.threadSlots = append(p.threadSlots, moved[slot])
		}
		if len(t.slots) > 0 {
			p.threadEnds = append(p.threadEnds, uint32(len(p.threadSlots)))
		}
	}
	p.postings = ix.postings.repacked(moved)
	return p
}

// load replaces the contents of the index.
func (ix *Index) load(p packedIndex) {
	ix.records, ix.lengths, ix.byNum, ix.postings = p.records, p.lengths, p.byNum, p.postings
	ix.addedSlots, ix.threadsByKey = nil, nil
	ix.totals = totals{count: len(p.records), threadCount: len(p.threadEnds)}
	ix.noteCount = p.postings.list(everyNote).len()
	for _, length := range p.lengths {
		ix.length += int(length)
	}
	ix.eras = nil
	for slot := range p.records {
		ix.widenEra(uint32(slot))
	}
	ix.threadOf = make([]uint32, len(p.records), cap(p.records))
	ix.threads = make([]thread, 1, 1+len(p.threadEnds))
	start := uint32(0)
	for _, end := range p.threadEnds {
		t := thread{slots: p.threadSlots[start:end:end]}
		for _, slot := range t.slots {
			ix.threadOf[slot] = uint32(len(ix.threads))
			t.length += int(p.lengths[slot])
		}
		ix.threads = append(ix.threads, t)
		ix.threadLength += t.length
		start = end
	}
}

// sound reports whether every reference stays in bounds, which a checksum alone cannot promise.
func (p *packedIndex) sound() bool {
	slots := uint32(len(p.records))
	if len(p.lengths) != len(p.records) || len(p.byNum) != len(p.records) || slices.Contains(p.lengths, 0) ||
		len(p.postings.terms) != len(p.postings.ends) ||
		!divides(p.postings.ends, len(p.postings.packed)) || !divides(p.threadEnds, len(p.threadSlots)) ||
		!allBelow(p.postings.packed, newPosting(slots, 0)) || !allBelow(p.byNum, slots) || !allBelow(p.threadSlots, slots) {
		return false
	}
	for i := range p.records {
		if r := &p.records[i]; r.level >= levelCount || r.status >= statusCount {
			return false
		}
	}
	threaded := make([]bool, slots)
	start := uint32(0)
	for _, end := range p.threadEnds {
		for at := start; at < end; at++ {
			slot := p.threadSlots[at]
			if threaded[slot] || at > start && compareTurns(&p.records[p.threadSlots[at-1]], &p.records[slot]) >= 0 {
				return false
			}
			threaded[slot] = true
		}
		start = end
	}
	return true
}

// divides reports whether ends cut an array of this length into pieces, none of them empty.
func divides(ends []uint32, length int) bool {
	start := uint32(0)
	for _, end := range ends {
		if end <= start {
			return false
		}
		start = end
	}
	return int(start) == length
}

func allBelow[T ~uint32](values []T, limit T) bool {
	// Millions of postings pass through here at each start, and four maxima do not wait for each other.
	var a, b, c, d T
	rest := values
	for ; len(rest) >= 4; rest = rest[4:] {
		a, b, c, d = max(a, rest[0]), max(b, rest[1]), max(c, rest[2]), max(d, rest[3])
	}
	for _, value := range rest {
		a = max(a, value)
	}
	return len(values) == 0 || max(a, b, c, d) < limit
}
