package search

import (
	"slices"
	"strings"
	"unicode"
)

// Word is a word of a text that says something of its subject. An identifier or a path is one word.
type Word struct {
	Text string
	// Weight is 1 for a specific word, and less for a general one or a pair of characters.
	Weight float64
	// Name is true for an identifier, a file's name or a code.
	Name bool

	term  term
	parts []term
}

// Specific reports whether the word would not turn up in a request about anything.
func (w Word) Specific() bool { return w.Weight > generalInformation }

// pairInformation is the weight of two neighbouring characters, which are a word about half the time.
const pairInformation = 0.6

// Words returns the different words of a text, without grammar and chatter.
func Words(text string) []Word {
	var words []Word
	seen := map[term]bool{}
	add := func(w Word) {
		if w.Weight > 0 && !seen[w.term] {
			words, seen[w.term] = append(words, w), true
		}
	}
	foreign := isForeign(text)
	var spelled spelling
	for t := range tokens(normalise(text)) {
		switch t.kind {
		case tokenWord:
			addWord(t.text, &spelled, foreign, add)
		case tokenRun:
			addRun(t.text, add)
		}
	}
	return words
}

func addWord(text string, spelled *spelling, foreign bool, add func(Word)) {
	// A file is named with and without its folder.
	if base := text[strings.LastIndexAny(text, `/\`)+1:]; strings.Contains(base, ".") {
		text, _, _ = strings.Cut(base, ":")
	}
	spelled.read(text)
	isJoined := strings.ContainsAny(text, "-/'") && !strings.ContainsAny(text, "0123456789_.")
	if len(spelled.parts) > 1 && !isJoined && len(text) >= shortestIdentifier {
		whole := Word{Text: text, Weight: 1, Name: true, term: termOf(stem(spelled.wholes[len(spelled.wholes)-1].text))}
		for _, part := range spelled.parts {
			if !isStop(part) {
				whole.parts = append(whole.parts, termOf(stem(part)))
			}
		}
		add(whole)
		return
	}
	for _, part := range spelled.parts {
		add(Word{Text: part, Weight: classInQuery(part, text, foreign).information(), Name: isOpaque(part) && len(part) > 4, term: termOf(stem(part))})
	}
}

func addRun(run string, add func(Word)) {
	characters := classify(run)
	specific := func(i int) bool { return i >= 0 && i < len(characters) && characters[i].class == classSpecific }
	for i, c := range characters {
		switch text := run[c.start:c.end]; {
		case specific(i) && specific(i+1):
			text = run[c.start:characters[i+1].end]
			add(Word{Text: text, Weight: pairInformation, term: termOf(text)})
		case specific(i) && !specific(i-1) && unicode.In([]rune(text)[0], unicode.Han, unicode.Hangul):
			add(Word{Text: text, Weight: generalInformation, term: termOf(text)})
		}
	}
}

// Vocabulary is the terms of some text, to see which words it holds.
type Vocabulary struct{ terms []term }

// VocabularyOf reads texts as Analyse would.
func VocabularyOf(texts ...string) Vocabulary {
	var a analysis
	for _, text := range texts {
		a.read(text)
	}
	slices.Sort(a.found)
	return Vocabulary{a.found}
}

// Holds returns 1 if the text holds the word, a half if it holds all the parts of that name, and otherwise 0.
func (v Vocabulary) Holds(w Word) float64 {
	lacks := func(t term) bool {
		_, found := slices.BinarySearch(v.terms, t)
		return !found
	}
	switch {
	case !lacks(w.term):
		return 1
	case len(w.parts) > 1 && !slices.ContainsFunc(w.parts, lacks):
		return pieceDegree
	}
	return 0
}

// Spread says how many sessions there are, and how many of them hold each of some words.
type Spread struct {
	Sessions int
	Holders  []int
	// Own marks the words that the sessions of the asking conversation hold.
	Own []bool
}

// SpreadOf counts sessions and not turns, since one piece of work repeats its own words in every turn.
func SpreadOf(sources []Source, words []Word, own []SessionKey) Spread {
	spread := Spread{Holders: make([]int, len(words)), Own: make([]bool, len(words))}
	for _, source := range sources {
		ix := source.Index
		if ix == nil || ix.count == ix.noteCount {
			continue
		}
		spread.Sessions += ix.threadCount
		lastWord := make([]int32, len(ix.threads))
		for i, w := range words {
			for _, list := range ix.postings.list(w.term | turnBit) {
				for _, p := range list {
					slot := p.slot()
					thread := ix.threadOf[slot]
					if ix.lengths[slot] == 0 || thread != 0 && lastWord[thread] == int32(i+1) {
						continue
					}
					lastWord[thread] = int32(i + 1)
					if slices.Contains(own, ix.records[slot].session) {
						spread.Own[i] = true
					} else {
						spread.Holders[i]++
					}
				}
			}
		}
	}
	return spread
}
