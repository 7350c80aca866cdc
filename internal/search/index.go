package search

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"unsafe"
)

const (
	noSlot = math.MaxUint32
	// turnBit marks the postings of turns, so that work on notes never reads them.
	turnBit term = 1
	// everyNote is a term that each note holds.
	everyNote term = 2
	// repackAfter spares small indexes from repacking at all.
	repackAfter = 1024
)

// Index holds the terms and metadata of one scope's memories. Any number of searches and
// WriteTo calls may run at once; Put and Remove need it to themselves.
//
// Each memory has a slot. Removing one only empties its slot, and searches skip the postings
// of empty slots until there are enough to be worth repacking.
type Index struct {
	records []record
	// lengths and threadOf are apart from records because a search reads them for each posting.
	// An empty slot has length 0.
	lengths  []uint16
	threadOf []uint32
	postings postings
	// eras bound the dates of each eraSlots slots, so that a search for a period skips most.
	eras []era

	// byNum holds the packed slots in order of their numbers, and addedSlots the later ones.
	byNum      []uint32
	addedSlots map[int64]uint32

	// threads[0] stands for no thread. threadsByKey is made by the first Put that needs it.
	threads      []thread
	threadsByKey map[SessionKey]uint32

	totals
	scratches sync.Pool
}

// thread is the turns of one session, in order.
type thread struct {
	slots  []uint32
	length int
}

// totals are the statistics of the memories that are present.
type totals struct {
	count, length, noteCount  int
	threadCount, threadLength int
}

// NewIndex returns an empty index.
func NewIndex() *Index { return &Index{threads: make([]thread, 1)} }

// Len returns the number of memories.
func (ix *Index) Len() int { return ix.count }

// Bytes estimates the memory that the index takes.
func (ix *Index) Bytes() int {
	const perSlot, perEntry = int(unsafe.Sizeof(record{})) + 24, 32
	return perSlot*len(ix.records) + perEntry*(len(ix.addedSlots)+2*len(ix.threads)) + ix.postings.bytes()
}

// Put adds a memory, or replaces the one with its number.
func (ix *Index) Put(d Doc) {
	r := recordOf(d)
	if slot, found := ix.slotOf(d.Num); found {
		old := &ix.records[slot]
		sameTerms := old.digest == r.digest && old.speaker == r.speaker && old.isTurn() == r.isTurn()
		if sameTerms && (!r.isTurn() || old.session == r.session && compareTurns(old, &r) == 0) {
			*old = r
			ix.widenEra(slot)
			return
		}
		ix.Remove(d.Num)
	}

	slot, terms := uint32(len(ix.records)), analysed(d.Terms)
	ix.records = append(ix.records, r)
	ix.lengths = append(ix.lengths, terms.length())
	ix.threadOf = append(ix.threadOf, 0)
	ix.widenEra(slot)
	if ix.addedSlots == nil {
		ix.addedSlots = map[int64]uint32{}
	}
	ix.addedSlots[d.Num] = slot
	ix.count++
	ix.length += int(terms.length())

	var kind term
	if r.isTurn() {
		kind = turnBit
		ix.joinThread(slot)
		if r.speaker != 0 {
			ix.postings.add(r.speaker|turnBit, newPosting(slot, 1))
		}
	} else {
		ix.noteCount++
		ix.postings.add(everyNote, newPosting(slot, 1))
	}
	for t, count := range terms.terms {
		ix.postings.add(t|kind, newPosting(slot, count))
	}
}

// Remove drops the memory with this number, if it is there.
func (ix *Index) Remove(num int64) {
	slot, found := ix.slotOf(num)
	if !found {
		return
	}
	ix.leaveThread(slot)
	ix.count--
	if !ix.records[slot].isTurn() {
		ix.noteCount--
	}
	ix.length -= int(ix.lengths[slot])
	ix.lengths[slot] = 0
	delete(ix.addedSlots, num)
	if empty := len(ix.records) - ix.count; empty > repackAfter && empty > ix.count/4 {
		ix.Pack()
	}
}

// Pack makes the index as small as one read from a snapshot. Like Put it needs the index to itself.
func (ix *Index) Pack() { ix.load(ix.pack()) }

func (ix *Index) slotOf(num int64) (uint32, bool) {
	if slot, found := ix.addedSlots[num]; found {
		return slot, true
	}
	at, found := slices.BinarySearchFunc(ix.byNum, num, func(slot uint32, num int64) int {
		return cmp.Compare(ix.records[slot].num, num)
	})
	if !found || ix.lengths[ix.byNum[at]] == 0 {
		return 0, false
	}
	return ix.byNum[at], true
}

// present counts the postings of memories that have not been removed.
func (ix *Index) present(list []posting) int {
	if ix.count == len(ix.records) {
		return len(list)
	}
	count := 0
	for _, p := range list {
		if ix.lengths[p.slot()] != 0 {
			count++
		}
	}
	return count
}

func (ix *Index) holdsAny(list postingList) bool {
	isPresent := func(p posting) bool { return ix.lengths[p.slot()] != 0 }
	return slices.ContainsFunc(list[0], isPresent) || slices.ContainsFunc(list[1], isPresent)
}

// holds reports whether the memory in a slot holds a term.
func (ix *Index) holds(slot uint32, t term) bool {
	if ix.records[slot].isTurn() {
		t |= turnBit
	}
	return ix.postings.list(t).count(slot) > 0
}

// questionBefore returns the turn before this one, if that asks something.
func (ix *Index) questionBefore(slot uint32) (uint32, bool) {
	t := &ix.threads[ix.threadOf[slot]]
	at := ix.placeInThread(t, slot)
	if at == 0 || ix.records[t.slots[at-1]].form&formAsks == 0 {
		return 0, false
	}
	return t.slots[at-1], true
}

// opensThread reports whether a turn is in the first exchange of its session.
func (ix *Index) opensThread(slot uint32) bool {
	slots := ix.threads[ix.threadOf[slot]].slots
	return slices.Contains(slots[:min(len(slots), 2)], slot)
}

// placeInThread returns where a turn is, or belongs, in a thread.
func (ix *Index) placeInThread(t *thread, slot uint32) int {
	at, _ := slices.BinarySearchFunc(t.slots, slot, func(a, b uint32) int {
		return compareTurns(&ix.records[a], &ix.records[b])
	})
	return at
}

func (ix *Index) joinThread(slot uint32) {
	key := ix.records[slot].session
	if key == 0 {
		return
	}
	if ix.threadsByKey == nil {
		ix.threadsByKey = make(map[SessionKey]uint32, len(ix.threads))
		for id, t := range ix.threads {
			if len(t.slots) > 0 {
				ix.threadsByKey[ix.records[t.slots[0]].session] = uint32(id)
			}
		}
	}
	id, found := ix.threadsByKey[key]
	if !found {
		id = uint32(len(ix.threads))
		ix.threads = append(ix.threads, thread{})
		ix.threadsByKey[key] = id
	}
	t := &ix.threads[id]
	if len(t.slots) == 0 {
		ix.threadCount++
	}
	t.slots = slices.Insert(t.slots, ix.placeInThread(t, slot), slot)
	t.length += int(ix.lengths[slot])
	ix.threadLength += int(ix.lengths[slot])
	ix.threadOf[slot] = id
}

func (ix *Index) leaveThread(slot uint32) {
	if ix.threadOf[slot] == 0 {
		return
	}
	t := &ix.threads[ix.threadOf[slot]]
	at := ix.placeInThread(t, slot)
	t.slots = slices.Delete(t.slots, at, at+1)
	t.length -= int(ix.lengths[slot])
	ix.threadLength -= int(ix.lengths[slot])
	if len(t.slots) == 0 {
		ix.threadCount--
	}
	ix.threadOf[slot] = 0
}
