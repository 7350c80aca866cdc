package search

import (
	"slices"
	"time"

	"bowhead/internal/period"
)

const microsPerDay = secondsPerDay * 1e6

// window is a period that a query names, in microseconds.
type window struct {
	from, to int64
	// until is how late a memory may be stated and still count as within it.
	until int64
}

func (q *question) windows() []window {
	// People tell of things a little after they happen. Someone who asks only for a period
	// wants just that period.
	grace := graceDays * 24 * time.Hour
	if q.onlyNamesPeriod() {
		grace = 0
	}
	var windows []window
	for _, p := range q.periods {
		windows = append(windows, window{p.From.UnixMicro(), p.To.UnixMicro(), p.To.Add(grace).UnixMicro()})
	}
	return windows
}

// dropPassingPeriods keeps, of a longer prompt's periods, only those that it asks about. The
// "today" of "Today I tried it again. It failed. Why?" narrows nothing.
func (q *question) dropPassingPeriods() {
	if len(q.sentences) <= 2 {
		return
	}
	q.periods = slices.DeleteFunc(q.periods, func(p period.Period) bool {
		at := slices.IndexFunc(q.words, func(w queryWord) bool { return w.token.start+len(w.token.text) > p.Start })
		return at < 0 || !q.sentences[q.words[at].sentence].asks
	})
}

// onlyNamesPeriod reports whether the query is like "what did we do last week?".
func (q *question) onlyNamesPeriod() bool {
	return len(q.periods) > 0 && !slices.ContainsFunc(q.words, func(w queryWord) bool {
		return w.specific && !q.terms[w.term].namesSpeaker
	})
}

// looksBack tells "what did we do today?" from "good morning, let's get going today".
func (q *question) looksBack() bool {
	return !slices.ContainsFunc(q.words, func(w queryWord) bool { return w.chatter }) ||
		slices.ContainsFunc(q.sentences, func(s sentence) bool { return s.asks })
}

// toldNoons returns the first and last noon of the days that a memory tells of. The days are
// reckoned in UTC, and their noons fall on the same dates in nearly every time zone.
func (r *record) toldNoons() (first, last int64) {
	return int64(r.told.from)*microsPerDay + microsPerDay/2, int64(r.told.to)*microsPerDay - microsPerDay/2
}

// inPeriods reports whether a memory was stated in a period that the query names, or tells of it.
func (s *searcher) inPeriods(r *record) bool {
	for _, w := range s.windows {
		first, last := r.toldNoons()
		if w.from <= r.stated && r.stated < w.until || r.told.to > 0 && first < w.to && w.from <= last {
			return true
		}
	}
	return false
}

const eraSlots = 64

// era is the earliest and the latest date of some memories, or wider.
type era struct{ first, last int64 }

func (ix *Index) widenEra(slot uint32) {
	r := &ix.records[slot]
	if int(slot/eraSlots) == len(ix.eras) {
		ix.eras = append(ix.eras, era{r.stated, r.stated})
	}
	e := &ix.eras[slot/eraSlots]
	e.first, e.last = min(e.first, r.stated), max(e.last, r.stated)
	if r.told.to > 0 {
		first, last := r.toldNoons()
		e.first, e.last = min(e.first, first), max(e.last, last)
	}
}

func (s *searcher) meetsPeriods(e era) bool {
	return slices.ContainsFunc(s.windows, func(w window) bool { return e.first < w.until && w.from <= e.last })
}
