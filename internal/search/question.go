package search

import (
	"slices"
	"strings"
	"time"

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
	speakers       []term
	asksWhen       bool
	foreign        bool
	typedSentences int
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
	holders, noteHolders int
	idf                  float64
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
	chatter  bool
	// term is its own place in terms, or -1.
	term     int
	sentence int
}

// probe says that a memory which holds a term matches some of the query's words, to some degree.
type probe struct {
	term     int
	from, to int
	degree   float64
	weight   float64
	// exact is true for an identifier as a whole.
	exact bool
}

// ask analyses a query. isSpeaker reports whether some turn has this speaker, and isKnown
// whether some memory holds a stem.
func ask(text string, now time.Time, isSpeaker func(term) bool, isKnown func(stem string) bool) *question {
	if half := memory.MaxQuery / 2; len(text) > memory.MaxQuery {
		// The question comes before or after what is pasted.
		text = strings.ToValidUTF8(text[:half]+"\n"+text[len(text)-half:], "")
	}
	q := &question{text: normalise(text), placeOf: map[term]int{}, foreign: isForeign(text)}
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
	q.markPasted()
	q.dropPassingPeriods()
	q.respace(isKnown)
	q.weighProbes()
	return q
}

func asksWhen(text string) bool {
	opening := strings.ToLower(strings.TrimSpace(text[:min(len(text), 16)]))
	return strings.HasPrefix(opening, "when ") || strings.HasPrefix(opening, "how long ") ||
		slices.ContainsFunc([]string{"什么时候", "何时", "哪天", "哪一年", "哪年", "いつ"}, func(phrase string) bool {
			return strings.Contains(text, phrase)
		})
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
	p.term, p.weight = place, weight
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
	identifier, share := isIdentifier(t.text, len(spelled.parts)), 1.0
	if !identifier && !strings.Contains(t.text, "-") {
		share /= float64(len(spelled.parts)) // JavaScript is one word.
	}
	for i, part := range spelled.parts {
		word := queryWord{text: part, token: t, term: -1}
		if c := classInQuery(part, t.text, q.foreign && len(spelled.parts) == 1); c != classGrammar {
			word.chatter = c == classChatter
			word.term = q.look(stem(part), scale*c.weight(), probe{from: first + i, to: first + i + 1, degree: 1, exact: isOpaque(part) && len(part) >= shortHash})
			if !dated {
				word.information, word.specific = share*c.information(), c == classSpecific
			}
		}
		q.words = append(q.words, word)
	}
	for _, w := range spelled.wholes {
		q.look(stem(w.text), scale, probe{from: first + w.from, to: first + w.to, degree: 1, exact: identifier && !dated && len(w.text) >= shortestIdentifier})
	}
	if len(spelled.parts) == 1 && q.words[first].term >= 0 {
		q.noticeSpeaker(&q.words[first], isSpeaker)
	}
}

// shortestIdentifier keeps "v2" and "e.g." from counting as identifiers.
const shortestIdentifier = 5

// isIdentifier reports whether a word names one thing in a program, as "GitHub" and "read-only" do not.
func isIdentifier(word string, parts int) bool {
	digits := 0
	for i := range len(word) {
		if isDigit(word[i]) {
			digits++
		}
	}
	return digits >= 3 || strings.ContainsAny(word, `_./\`) || parts >= 3 && !strings.Contains(word, "-")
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

// respace looks for "road trip" where the query has "roadtrip", and the other way round.
func (q *question) respace(isKnown func(stem string) bool) {
	const shortestHalf, mostWords = 3, 64
	if len(q.words) > mostWords {
		return
	}
	for i, w := range q.words {
		if w.token.kind != tokenWord || w.term < 0 || len(w.text) != len(w.token.text) || len(w.text) > longestStemmed {
			continue
		}
		if i > 0 && q.words[i-1].term >= 0 && q.words[i-1].token.start+len(q.words[i-1].text)+1 == w.token.start {
			if joined := stem(q.words[i-1].text + w.text); isKnown(joined) {
				q.look(joined, respacedWeight, probe{from: i - 1, to: i + 1, degree: 1})
			}
		}
		if isKnown(stem(w.text)) {
			continue
		}
		for at := shortestHalf; at <= len(w.text)-shortestHalf; at++ {
			if first, second := stem(w.text[:at]), stem(w.text[at:]); isKnown(first) && isKnown(second) {
				q.look(first, respacedWeight/2, probe{from: i, to: i + 1, degree: 0.5})
				q.look(second, respacedWeight/2, probe{from: i, to: i + 1, degree: 0.5})
			}
		}
	}
}
