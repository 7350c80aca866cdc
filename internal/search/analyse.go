// Package search finds memories by their words, their dates and their meaning.
//
// Analyse turns a memory into hashed terms, which the store keeps with its row. An Index holds
// the terms of one scope, and Vectors its embeddings. Search ranks the memories of several
// scopes together. The package knows nothing of databases, so every store ranks alike.
package search

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"bowhead/internal/memory"
	"bowhead/internal/period"
)

// Analyser is the version of the analysis. Rows that another version analysed need analysing again.
const Analyser = 1

// form is what a memory's wording shows besides its terms.
type form uint8

const (
	// formAsks marks a question anywhere in the text, and formEndsAsking one at its end.
	formAsks form = 1 << iota
	formEndsAsking
	formTellsTime
	// formFirstPerson marks someone telling of themselves, which is where facts are.
	formFirstPerson
)

const (
	// An analysis is the form, then the length and the told days in two bytes each, then each
	// term with its count.
	analysisHeader = 7
	analysisEntry  = 5
	// maxCount is more than enough: the score of a term saturates long before.
	maxCount  = 1<<countBits - 1
	maxLength = 1<<16 - 1
	// fieldCount is how many times a word of a tag, keyword, key or title counts.
	fieldCount = 3
)

// Analyse returns m's terms in the form that Doc.Terms takes. It holds hashes, never text.
func Analyse(m *memory.Memory) []byte {
	a := analysis{found: make([]term, 0, len(m.Content)/4)}
	a.read(m.Content)
	wording := a.form
	a.read(m.Goal)
	for _, label := range m.Labels {
		a.read(label)
	}
	if m.Trace != nil {
		for _, step := range m.Trace.Steps {
			a.read(step.Error)
		}
	}
	plain := len(a.found)
	for _, field := range slices.Concat([]string{m.Title, m.Key}, m.Tags, m.Keywords) {
		a.read(field)
	}
	fields := a.found[plain:]
	for range fieldCount - 1 {
		a.found = append(a.found, fields...)
	}

	slices.Sort(a.found)
	data := make([]byte, 0, analysisHeader+analysisEntry*len(a.found))
	data = append(data, byte(wording))
	data = binary.LittleEndian.AppendUint16(data, uint16(min(a.length, maxLength)))
	told := toldDays(m)
	data = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(data, told.from), told.to)
	for i, t := range a.found {
		if i > 0 && t == a.found[i-1] {
			data[len(data)-1] = min(data[len(data)-1]+1, maxCount)
			continue
		}
		data = append(binary.LittleEndian.AppendUint32(data, uint32(t)), 1)
	}
	return data
}

// days is a range of days since 1970, without its end.
type days struct{ from, to uint16 }

const (
	secondsPerDay = 24 * 60 * 60
	// A period that a memory names counts if it is in the opening bytes, and no longer than a month.
	toldWithin  = 2 << 10
	longestTold = 31
)

// toldDays returns the first period that m's text names: "last week" is the week before it was said.
func toldDays(m *memory.Memory) days {
	if m.StatedAt.IsZero() {
		return days{}
	}
	for _, p := range period.Find(m.Content[:min(len(m.Content), toldWithin)], m.StatedAt.UTC()) {
		from, to := p.From.Unix()/secondsPerDay, p.To.Unix()/secondsPerDay
		if from > 0 && to <= math.MaxUint16 && to-from <= longestTold {
			return days{uint16(from), uint16(to)}
		}
	}
	return days{}
}

type analysis struct {
	found []term
	// length counts words, and two characters of a run as one.
	length   int
	form     form
	spelling spelling
}

func (a *analysis) read(text string) {
	for t := range tokens(normalise(text)) {
		a.form &^= formEndsAsking
		switch t.kind {
		case tokenWord:
			a.readWord(t.text)
		case tokenRun:
			a.readRun(t.text)
		case tokenEnd:
			if t.text == "?" {
				a.form |= formAsks | formEndsAsking
			}
		}
	}
}

func (a *analysis) readWord(word string) {
	a.spelling.read(word)
	for _, part := range a.spelling.parts {
		if tellsTime(part) {
			a.form |= formTellsTime
		}
		if part == "i" || part == "my" || part == "we" || part == "our" {
			a.form |= formFirstPerson
		}
		if !isStop(part) {
			a.found = append(a.found, termOf(stem(part)))
			a.length++
		}
	}
	for _, w := range a.spelling.wholes {
		a.found = append(a.found, termOf(stem(w.text)))
	}
}

func (a *analysis) readRun(run string) {
	if strings.ContainsAny(run, timeCharacters) {
		a.form |= formTellsTime
	}
	if strings.ContainsAny(run, "我私僕") {
		a.form |= formFirstPerson
	}
	previous, count := 0, 0
	for at, r := range run {
		end := at + utf8.RuneLen(r)
		a.found = append(a.found, termOf(run[at:end]))
		if at > 0 {
			a.found = append(a.found, termOf(run[previous:end]))
		}
		previous = at
		count++
	}
	a.length += (count + 1) / 2
}

// analysed reads what Analyse wrote. Damaged bytes give wrong terms, never a panic.
type analysed []byte

func (a analysed) form() form {
	if len(a) < analysisHeader {
		return 0
	}
	return form(a[0])
}

// length is at least 1.
func (a analysed) length() uint16 {
	if len(a) < analysisHeader {
		return 1
	}
	return max(binary.LittleEndian.Uint16(a[1:]), 1)
}

func (a analysed) told() days {
	if len(a) < analysisHeader {
		return days{}
	}
	return days{binary.LittleEndian.Uint16(a[3:]), binary.LittleEndian.Uint16(a[5:])}
}

func (a analysed) distinct() int { return max(len(a)-analysisHeader, 0) / analysisEntry }

// terms yields each term with its count.
func (a analysed) terms(yield func(term, uint8) bool) {
	for i := range a.distinct() {
		entry := a[analysisHeader+i*analysisEntry:]
		if !yield(term(binary.LittleEndian.Uint32(entry))&^1, min(entry[4], maxCount)) {
			return
		}
	}
}
