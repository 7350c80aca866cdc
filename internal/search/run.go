package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// character is one of a run.
type character struct {
	start, end int
	class      class
	// phrase is where the listed word that it belongs to starts, or -1.
	phrase int
}

func (q *question) readRun(t token) {
	characters := classify(t.text)
	first := len(q.words)
	specific := func(i int) bool { return i >= 0 && i < len(characters) && characters[i].class == classSpecific }
	for i, c := range characters {
		word := queryWord{text: t.text[c.start:c.end], token: t, term: -1, chatter: c.class == classChatter}
		scale, dated := 1.0, q.inPeriod(t.start+c.start)
		if dated {
			scale = periodWordWeight
		} else {
			word.information, word.specific = characterInformation*c.class.information(), specific(i)
		}
		if r, _ := utf8.DecodeRuneInString(word.text); c.class != classGrammar || len(characters) == 1 && c.phrase < 0 {
			weight, degree := characterWeight*c.class.weight(), characterDegree
			if !unicode.In(r, unicode.Han, unicode.Hangul) {
				// A letter of a syllabary or an alphabet means nothing alone.
				weight, degree = letterWeight*weight, 0
				word.information *= letterInformation
			}
			if len(characters) == 1 || degree > 0 && specific(i) && !specific(i-1) && !specific(i+1) {
				degree = 1
				if len(characters) == 1 && !dated {
					word.information = c.class.information()
				}
			}
			word.term = q.look(word.text, scale*weight, probe{from: first + i, to: first + i + 1, degree: degree})
		}
		q.words = append(q.words, word)
		if i == 0 {
			continue
		}
		if weight := pairWeight(characters[i-1], c); weight > 0 {
			pair, degree := t.text[characters[i-1].start:c.end], 1.0
			if strings.ContainsAny(pair, particles) && c.phrase < 0 {
				degree = characterDegree
			}
			q.look(pair, scale*weight, probe{from: first + i - 1, to: first + i + 1, degree: degree})
		}
	}
}

// pairWeight is the weight of two neighbouring characters as one term.
func pairWeight(a, b character) float64 {
	switch {
	case a.phrase >= 0 && a.phrase == b.phrase:
		return a.class.weight()
	case a.phrase >= 0 && a.class == classGrammar, b.phrase >= 0 && b.class == classGrammar:
		return 0
	case a.class == classGrammar || b.class == classGrammar:
		return straddleWeight * max(a.class, b.class).weight()
	}
	return max(a.class, b.class).weight()
}

// classify divides a run into characters, and gives each the class of the word that it is in.
func classify(run string) []character {
	characters := make([]character, 0, len(run)/3)
	for at, r := range run {
		c := character{start: at, end: at + utf8.RuneLen(r), class: classSpecific, phrase: -1}
		switch {
		case strings.ContainsRune(grammarCharacters, r), strings.ContainsRune(particles, r):
			c.class = classGrammar
		case strings.ContainsRune(generalCharacters, r), unicode.Is(unicode.Hiragana, r):
			c.class = classGeneral
		}
		characters = append(characters, c)
	}
	for _, ending := range koreanEndings() {
		if len(run) > len(ending) && strings.HasSuffix(run, ending) {
			for i := len(characters) - utf8.RuneCountInString(ending); i < len(characters); i++ {
				characters[i].class = classGrammar
			}
			break
		}
	}
	for i := 0; i < len(characters); i++ {
		for end := min(i+longestPhrase, len(characters)); end > i+1; end-- {
			if c := classOfPhrase(run[characters[i].start:characters[end-1].end]); c != classSpecific {
				for j := i; j < end; j++ {
					characters[j].class, characters[j].phrase = c, i
				}
				i = end - 1
			}
		}
	}
	return characters
}
