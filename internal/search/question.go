package search

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"bowhead/internal/memory"
	"bowhead/internal/period"
)

// question is an analysed query.
type question struct {
	text      string
	terms     []queryTerm
	placeOf   map[term]int
	words     []queryWord
	probes    []probe
	sentences []sentence
	periods   []period.Period
	// speakers are those that the query names.
	speakers []term
	asksWhen bool
}

type queryTerm struct {
	term term
	// weight scales the term's score.
	weight float64
	// real is false for a character that is only a piece of the query's words.
	real bool
	// namesSpeaker is true for a speaker's name, which every turn of theirs may start with.
	namesSpeaker bool
	// holders is how many memories hold the term, and idf the rarity that follows from it.
	holders int
	idf     float64
}

// queryWord is a word, a part of an identifier, or a character of a run.
type queryWord struct {
	text string
	// token is the text that it is part of.
	token token
	// information is how much a memory that lacks the word misses.
	information float64
	// specific is true for a word of classSpecific that names no period.
	specific bool
	// term is its own place in terms, or -1.
	term int
}

// probe says that a memory which holds a term matches some of the query's words, to some degree.
type probe struct {
	term     int
	from, to int
	degree   float64
	// exact is true for an identifier as a whole.
	exact bool
}

// sentence is a range of words.
type sentence struct {
	from, to int
	asks     bool
}

// ask analyses a query. isSpeaker reports whether some turn has this speaker.
func ask(text string, now time.Time, isSpeaker func(term) bool) *question {
	if len(text) > memory.MaxQuery {
		text = strings.ToValidUTF8(text[:memory.MaxQuery], "")
	}
	q := &question{text: normalise(text), placeOf: map[term]int{}}
	if !now.IsZero() {
		q.periods = period.Find(q.text, now)
		q.periods = q.periods[:min(len(q.periods), maxPeriods)]
	}
	q.asksWhen = asksWhen(q.text)
	var spelled spelling
	for t := range tokens(q.text) {
		switch t.kind {
		case tokenWord:
			spelled.read(t.text)
			q.readWord(t, &spelled, isSpeaker)
		case tokenRun:
			q.readRun(t)
		case tokenEnd:
			q.endSentence(t.text == "?")
		}
	}
	q.endSentence(false)
	return q
}

func asksWhen(text string) bool {
	opening := strings.ToLower(strings.TrimSpace(text[:min(len(text), 16)]))
	return strings.HasPrefix(opening, "when ") || strings.HasPrefix(opening, "how long ") ||
		slices.ContainsFunc([]string{"什么时候", "何时", "哪天", "哪一年", "哪年", "いつ"}, func(phrase string) bool {
			return strings.Contains(text, phrase)
		})
}

func (q *question) endSentence(asks bool) {
	from := 0
	if len(q.sentences) > 0 {
		from = q.sentences[len(q.sentences)-1].to
	}
	if from < len(q.words) {
		q.sentences = append(q.sentences, sentence{from, len(q.words), asks})
	}
}

func (q *question) inPeriod(at int) bool {
	return slices.ContainsFunc(q.periods, func(p period.Period) bool { return p.Start <= at && at < p.End })
}

// look adds a probe for a term, and returns the term's place.
func (q *question) look(text string, weight float64, p probe) int {
	t := termOf(text)
	place, found := q.placeOf[t]
	if !found {
		place = len(q.terms)
		q.placeOf[t] = place
		q.terms = append(q.terms, queryTerm{term: t})
	}
	known := &q.terms[place]
	known.weight = max(known.weight, weight) + repeatWeight*min(known.weight, weight)/max(known.weight, 1)
	known.real = known.real || p.degree == 1
	p.term = place
	q.probes = append(q.probes, p)
	return place
}

func (q *question) readWord(t token, spelled *spelling, isSpeaker func(term) bool) {
	first, dated := len(q.words), q.inPeriod(t.start)
	scale := 1.0
	if dated {
		scale = periodWordWeight
	}
	if len(spelled.parts) > 1 {
		scale *= partWeight
	}
	for i, part := range spelled.parts {
		word := queryWord{text: part, token: t, term: -1}
		if c := classOfWord(part); c != classGrammar {
			if len(part) == 1 || len(part) == 2 && isDigit(part[0]) {
				c = min(c, classGeneral)
			}
			word.term = q.look(stem(part), scale*c.weight(), probe{from: first + i, to: first + i + 1, degree: 1})
			if !dated {
				word.information, word.specific = c.information(), c == classSpecific
			}
		}
		q.words = append(q.words, word)
	}
	for _, w := range spelled.wholes {
		q.look(stem(w.text), scale, probe{from: first + w.from, to: first + w.to, degree: 1, exact: !dated})
	}
	if len(spelled.parts) == 1 && q.words[first].term >= 0 {
		q.noticeSpeaker(&q.words[first], isSpeaker)
	}
}

func (q *question) noticeSpeaker(word *queryWord, isSpeaker func(term) bool) {
	// In a coding agent's conversations, "user" and "assistant" are ordinary words.
	if word.text == memory.SpeakerUser || word.text == memory.SpeakerAssistant {
		return
	}
	if speaker := termOfSpeaker(word.text); !q.terms[word.term].namesSpeaker && isSpeaker(speaker) {
		q.terms[word.term].namesSpeaker = true
		q.speakers = append(q.speakers, speaker)
	}
}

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
		word := queryWord{text: t.text[c.start:c.end], token: t, term: -1}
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
			}
			word.term = q.look(word.text, scale*weight, probe{from: first + i, to: first + i + 1, degree: degree})
		}
		q.words = append(q.words, word)
		if i == 0 {
			continue
		}
		if weight := pairWeight(characters[i-1], c); weight > 0 {
			q.look(t.text[characters[i-1].start:c.end], scale*weight, probe{from: first + i - 1, to: first + i + 1, degree: 1})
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
		case strings.ContainsRune(grammarCharacters, r), strings.ContainsRune("はがをにのでともかへやね", r):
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

// stressAsked gives more weight to the terms of the sentences that ask, since the rest of a long
// prompt is often pasted.
func (q *question) stressAsked() {
	if len(q.sentences) < 2 {
		return
	}
	stressed := make([]bool, len(q.terms))
	at := 0
	for _, p := range q.probes {
		for p.from >= q.sentences[at].to {
			at++
		}
		if q.sentences[at].asks && !stressed[p.term] {
			stressed[p.term] = true
			q.terms[p.term].weight *= askedWeight
		}
	}
}

// onlyNamesPeriod reports whether the query is like "what did we do last week?".
func (q *question) onlyNamesPeriod() bool {
	return len(q.periods) > 0 && !slices.ContainsFunc(q.words, func(w queryWord) bool {
		return w.specific && !q.terms[w.term].namesSpeaker
	})
}
