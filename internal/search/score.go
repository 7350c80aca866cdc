package search

import (
	"cmp"
	"math"
	"slices"
	"time"

	"bowhead/internal/memory"
)

// candidate is a memory that the second pass scores.
type candidate struct {
	place
	record *record
	score  memory.Score
	// row is its place in the sheet.
	row int
	// standing is how far its vector stands out, or a guess if it is not embedded.
	standing float64
	embedded bool
}

// sheet lays out the seeds and the turns around them in rows. Neighbours in a thread are
// neighbours in the sheet, and blank rows part the stretches, so a turn lends to the rows near it.
type sheet struct {
	rows       []sheetRow
	candidates []candidate
	// base and perWord are the lengthTerms of the search.
	base, perWord float32
}

type sheetRow struct {
	// dampening is what BM25 adds to the row's count before dividing by it.
	dampening float32
	// toNext is the share of its counts that the row lends to the next, or 0 for a note.
	toNext float32
	// own and borrowed count one term.
	own, borrowed float32
	// words and withContext sum the terms' scores.
	words, withContext float32
}

// score is the second pass.
func (s *searcher) score(seeds []place) []candidate {
	sh := s.layOut(seeds)
	for i := range s.ranked {
		s.scoreTerm(sh.rows, &s.ranked[i])
	}
	var bestMatch, bestThread float32
	for _, c := range sh.candidates {
		bestMatch = max(bestMatch, sh.rows[c.row].withContext)
		bestThread = max(bestThread, s.threadScore(c.place))
	}
	for i := range sh.candidates {
		c := &sh.candidates[i]
		if row := sh.rows[c.row]; row.withContext > 0 {
			c.score.Words = float64(row.words / bestMatch)
			c.score.Context = float64((row.withContext - row.words) / bestMatch)
			if bestThread > 0 {
				c.score.Context += threadShare * float64(s.threadScore(c.place)/bestThread)
			}
		}
	}
	if s.hasMeaning() {
		s.addMeaning(sh.candidates, s.coverage(bestMatch))
	}
	for i := range sh.candidates {
		s.total(&sh.candidates[i])
	}
	return sh.candidates
}

// coverage returns the share of the query's weight that a BM25 score accounts for.
func (s *searcher) coverage(match float32) float64 {
	var whole float64
	for _, t := range s.question.terms {
		if !t.namesSpeaker {
			// A term that no memory holds would be as rare as any.
			whole += t.weight * inverseFrequency(max(t.holders, 1), s.count) / (1 + saturation)
		}
	}
	if whole == 0 {
		return 0
	}
	return min(float64(match)/whole, 1)
}

func (s *searcher) threadScore(p place) float32 {
	sc := s.scopes[p.scope]
	return sc.threadScores[sc.threadOf[p.slot]]
}

// seedAt is a seed with its place in its thread.
type seedAt struct {
	place
	thread uint32
	at     int
}

func (s *searcher) layOut(seeds []place) *sheet {
	located := make([]seedAt, len(seeds))
	for i, p := range seeds {
		sc := s.scopes[p.scope]
		located[i] = seedAt{p, sc.threadOf[p.slot], int(p.slot)}
		if thread := located[i].thread; thread != 0 {
			located[i].at = sc.placeInThread(&sc.threads[thread], p.slot)
		}
	}
	slices.SortFunc(located, func(a, b seedAt) int {
		return cmp.Or(a.scope-b.scope, int(a.thread)-int(b.thread), a.at-b.at)
	})
	located = slices.Compact(located)

	const margin = seedReach + reach
	sh := &s.scopes[0].sheet
	sh.rows, sh.candidates = zeroed(sh.rows, reach), sh.candidates[:0]
	sh.base, sh.perWord = lengthTerms(s.length, s.count)
	// laid and offered are how far into the present thread the rows and the candidates have come.
	laid, offered := 0, 0
	for i, seed := range located {
		if i == 0 || seed.scope != located[i-1].scope || seed.thread != located[i-1].thread {
			laid, offered = 0, 0
			sh.rows = append(sh.rows, make([]sheetRow, reach)...)
		}
		if seed.thread == 0 {
			s.addRow(sh, seed.place)
			s.addCandidate(sh, seed.place)
			continue
		}
		slots := s.scopes[seed.scope].threads[seed.thread].slots
		// No blank rows are needed inside a thread: the margins keep a gap out of a candidate's reach.
		for laid = max(laid, seed.at-margin); laid < min(seed.at+margin+1, len(slots)); laid++ {
			s.addRow(sh, place{seed.scope, slots[laid]})
		}
		for offered = max(offered, seed.at-seedReach); offered < min(seed.at+seedReach+1, len(slots)); offered++ {
			s.addCandidate(sh, place{seed.scope, slots[offered]})
		}
	}
	sh.rows = append(sh.rows, make([]sheetRow, reach)...)
	return sh
}

func (s *searcher) addRow(sh *sheet, p place) {
	sc := s.scopes[p.scope]
	row := sheetRow{dampening: sh.base + sh.perWord*float32(sc.lengths[p.slot])}
	switch {
	case sc.threadOf[p.slot] == 0:
	case sc.records[p.slot].form&formAsks != 0:
		row.toNext = float32(fromQuestion)
	default:
		row.toNext = float32(fromPrevious)
	}
	sc.rowOf[p.slot] = int32(len(sh.rows))
	sh.rows = append(sh.rows, row)
}

func (s *searcher) addCandidate(sh *sheet, p place) {
	sc := s.scopes[p.scope]
	sh.candidates = append(sh.candidates, candidate{place: p, record: &sc.records[p.slot], row: int(sc.rowOf[p.slot])})
}

// scoreTerm adds a term's BM25 score to each row. A turn borrows counts from its neighbours
// before they saturate, so an answer is found by the words of the question that it answers.
func (s *searcher) scoreTerm(rows []sheetRow, t *queryTerm) {
	for _, sc := range s.scopes {
		rowOf := sc.rowOf
		for _, list := range sc.lists(t) {
			for _, p := range list {
				if at := rowOf[p.slot()]; at != 0 {
					rows[at].own = float32(p.count())
				}
			}
		}
	}
	for at := range rows {
		if own := rows[at].own; own > 0 && rows[at].toNext > 0 {
			lent := [2*reach + 1]float32{
				float32(fromFar), float32(fromFar), float32(fromFar), float32(fromNext), 0,
				rows[at].toNext, float32(fromTwoBack), float32(fromFar), float32(fromFar),
			}
			for i, share := range lent {
				rows[at-reach+i].borrowed += own * share
			}
		}
	}
	weight := float32(t.weight * t.idf)
	for at := range rows {
		row := &rows[at]
		if count := row.own + row.borrowed; count > 0 {
			row.words += weight * row.own / (row.own + row.dampening)
			row.withContext += weight * count / (count + row.dampening)
			row.own, row.borrowed = 0, 0
		}
	}
}

// total completes a candidate's score.
func (s *searcher) total(c *candidate) {
	score := &c.score
	match := score.Words + score.Context + score.Meaning
	if s.inPeriods(c.record) {
		score.Date = (match+dateBonus)*dateFactor - match
	}
	score.Prior = s.prior(c)
	score.Freshness = 1
	if r := c.record; r.pinned == 0 && !levels()[r.level].Standing() {
		share := noteFreshness
		if r.isTurn() {
			share = turnFreshness
		}
		score.Freshness -= share * (1 - memory.Decay(s.Now.Sub(time.UnixMicro(r.used)), s.HalfLife))
	}
	score.Total = (match + score.Date) * score.Prior * score.Freshness
}

func (s *searcher) prior(c *candidate) float64 {
	r, prior := c.record, 1.0
	if s.question.asksWhen && r.form&formTellsTime != 0 {
		prior *= timePrior
	}
	if !r.isTurn() {
		return prior * notePrior * (1 + importancePrior*float64(min(r.importance, 5)))
	}
	if named := slices.Index(s.question.speakers, r.speaker); named == 0 {
		prior *= speakerPrior
	} else if named > 0 {
		prior *= laterSpeakerPrior
	}
	if r.form&formFirstPerson != 0 {
		prior *= firstPersonPrior
	}
	if s.scopes[c.scope].opensThread(c.slot) {
		prior *= openingPrior
	}
	if r.form&formEndsAsking != 0 {
		prior *= questionPrior
	}
	relative := float64(s.scopes[c.scope].lengths[c.slot]) * float64(s.count) / float64(s.length)
	return prior * math.Pow(min(relative, 3), lengthPrior)
}
