package search

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word is a word of a text that says something of its subject. An identifier or a path is one word.
type Word struct {
	Text string
	// Weight is 1 for a specific word, and less for a general one or a pair of characters.
	Weight float64
	// Name is true for an identifier, a file's name or a code.
	Name bool
	// Noun is true for a word that follows an article or a preposition, and so is something talked about.
	Noun bool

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
	var previous string
	add := func(w Word) {
		w.Noun = introducesNoun(strings.ToLower(previous))
		if w.Weight > 0 && !seen[w.term] {
			words, seen[w.term] = append(words, w), true
		}
	}
	foreign := isForeign(text)
	var spelled spelling
	for t := range tokens(normalise(text)) {
		switch t.kind {
		case tokenWord:
			// pytest names a test after its file.
			file, test, namesTest := strings.Cut(t.text, ".py::")
			if namesTest {
				addWord(file+".py", &spelled, foreign, add)
				t.text = test
			}
			addWord(t.text, &spelled, foreign, add)
		case tokenRun:
			addRun(t.text, add)
		}
		previous = t.text
	}
	return words
}

func introducesNoun(word string) bool {
	return slices.Contains([]string{"the", "a", "an", "any", "this", "that", "my", "our", "of", "for", "about", "in", "with", "use", "add"}, word)
}

func addWord(text string, spelled *spelling, foreign bool, add func(Word)) {
	// A file is named with and without its folder.
	if base := text[strings.LastIndexAny(text, `/\`)+1:]; strings.Contains(base, ".") {
		text, _, _ = strings.Cut(base, ":")
	}
	spelled.read(text)
	// "v1" and "s3" are too short to be rare names, but their parts say nothing.
	isLabel := len(text) < shortestName && unicode.IsLetter(rune(text[0])) && strings.ContainsAny(text, "0123456789")
	if len(spelled.parts) > 1 && (isName(text) || isLabel) {
		whole := Word{Text: text, Weight: 1, Name: !isLabel, term: termOf(stem(spelled.wholes[len(spelled.wholes)-1].text))}
		for _, part := range spelled.parts {
			if !isStop(part) {
				whole.parts = append(whole.parts, termOf(stem(part)))
			}
		}
		add(whole)
		return
	}
	for _, part := range spelled.parts {
		c := classInQuery(part, text, foreign)
		if tellsTime(part) {
			c = min(c, classGeneral)
		}
		add(Word{Text: part, Weight: c.information(), Name: isOpaque(part) && len(part) > 4, term: termOf(stem(part))})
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
type Vocabulary struct {
	// pieces are those that stand only inside a name, as "session" does in ResetSession.
	terms, pieces []term
}

// VocabularyOf reads texts as Analyse would.
func VocabularyOf(texts ...string) Vocabulary {
	var whole, inside analysis
	for _, text := range texts {
		for t := range tokens(normalise(text)) {
			switch {
			case t.kind == tokenRun:
				whole.readRun(t.text)
			case t.kind == tokenWord && isName(t.text):
				inside.readWord(t.text)
				for _, w := range inside.spelling.wholes {
					whole.found = append(whole.found, termOf(stem(w.text)))
				}
				if len(inside.spelling.parts) == 1 {
					whole.readWord(t.text)
				}
			case t.kind == tokenWord:
				whole.readWord(t.text)
			}
		}
	}
	slices.Sort(whole.found)
	slices.Sort(inside.found)
	return Vocabulary{whole.found, inside.found}
}

// shortestName keeps "v2" and "e.g" from counting as names.
const shortestName = 4

// isName reports whether a word token is written as code is. Words joined by hyphens or slashes are not.
func isName(token string) bool {
	return len(token) >= shortestName && (strings.ContainsAny(token, "0123456789_.") || strings.ToLower(token[1:]) != token[1:])
}

// Holds returns 1 if the text holds the word, a half if it holds it inside a name or holds all the parts
// of that name, and otherwise 0.
func (v Vocabulary) Holds(w Word) float64 {
	lacks := func(t term) bool {
		_, whole := slices.BinarySearch(v.terms, t)
		_, piece := slices.BinarySearch(v.pieces, t)
		return !whole && !piece
	}
	if _, whole := slices.BinarySearch(v.terms, w.term); whole {
		return 1
	}
	if !lacks(w.term) || len(w.parts) > 1 && !slices.ContainsFunc(w.parts, lacks) {
		return pieceDegree
	}
	return 0
}

// Repeats reports whether the text holds the word more than once, as it does what it is about.
func (v Vocabulary) Repeats(w Word) bool {
	var count int
	for _, terms := range [][]term{v.terms, v.pieces} {
		at, _ := slices.BinarySearch(terms, w.term)
		for ; at < len(terms) && terms[at] == w.term; at++ {
			count++
		}
	}
	return count > 1
}

// Spread says how many sessions there are, and how many of them hold each of some words.
type Spread struct {
	Sessions int
	Holders  []int
	// Own marks the words that the sessions of the asking conversation hold.
	Own []bool
}

// A word is worth nothing once commonSessions of the sessions hold it, and fewestSessions at least.
const commonSessions, fewestSessions = 0.25, 8

// Rarity is 1 for the word at this place if at most one session holds it, and 0 if it is common in the project.
func (s Spread) Rarity(word int) float64 {
	return max(0, 1-math.Log(float64(max(s.Holders[word], 1)))/math.Log(max(commonSessions*float64(s.Sessions), fewestSessions)))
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
		lastWord, isOwn := make([]int32, len(ix.threads)), make([]bool, len(ix.threads))
		for i, w := range words {
			for _, list := range ix.postings.list(w.term | turnBit) {
				for _, p := range list {
					slot := p.slot()
					thread := ix.threadOf[slot]
					if ix.lengths[slot] == 0 || thread != 0 && lastWord[thread] == int32(i+1) {
						continue
					}
					// A record is slow to reach, so each thread's is read once.
					if lastWord[thread] == 0 {
						isOwn[thread] = slices.Contains(own, ix.records[slot].session)
					}
					lastWord[thread] = int32(i + 1)
					if isOwn[thread] {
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

// Length counts a text's words, grammar included, and two characters of a run as one.
func Length(text string) (words float64) {
	for t := range tokens(normalise(text)) {
		switch t.kind {
		case tokenWord:
			words++
		case tokenRun:
			words += float64(utf8.RuneCountInString(t.text)) / 2
		}
	}
	return words
}

// Covers reports whether a text holds nearly all the specific words of another, which then adds nothing to it.
func Covers(text, other string) bool {
	const nearlyAll = 0.75
	vocabulary := VocabularyOf(text)
	var held, all float64
	for _, w := range Words(other) {
		if w.Specific() {
			held, all = held+vocabulary.Holds(w), all+1
		}
	}
	return held >= nearlyAll*all
}
