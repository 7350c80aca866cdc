package episode

import (
	"math"
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// planDetails is how many sentences of a request can tell its purpose. The rest say how.
const planDetails = 8

// cardReach is how many exchanges on each side of its own a card is chosen from.
const cardReach = 2

func (e Episode) scoredSentences(key, askedAt int, focus Focus) []sentence {
	objection := e.lastObjection()
	asked := search.VocabularyOf(memory.Cut(e.Exchanges[askedAt].Request.Content, memory.MaxField))
	files := e.Files()
	var all []sentence
	for i, x := range e.Exchanges {
		if i != askedAt && i != objection && max(i-key, key-i) > cardReach || i < askedAt {
			continue
		}
		for side, sentences := range [][]sentence{requestSentences(x.Request), answerSentences(x.Answers)} {
			var chosen, left []option
			if side == 1 && i+1 < len(e.Exchanges) {
				chosen, left = chosenOptions(x, sentences, e.Exchanges[i+1].Request.Content)
			}
			told, section, subject := 0, 0.0, asked
			if side == 0 {
				// A plan's sentences are about it as far as they are about its title.
				subject = search.Vocabulary{}
				if at := slices.IndexFunc(sentences, func(s sentence) bool { return s.isHeading }); at >= 0 {
					subject = search.VocabularyOf(sentences[at].text)
				}
			}
			for place, s := range sentences {
				s.exchange, s.place, s.fromUser, s.words = i, place, side == 0, search.Words(s.text)
				wanted := s.wanted(focus)
				// What stands under a heading is about that heading.
				if s.opens || s.number != "" {
					section = wanted / 2
				}
				s.score = s.worth(told, max(wanted, section), subject, focus)
				if s.score > 0 && focus.File != "" {
					s.score += s.bearsOnRead(focus, files)
				}
				if focus.Failure && !s.fromUser && (tellsOfFailure(s.text) || place > 0 && tellsOfFailure(sentences[place-1].text)) {
					s.score += 0.8
				}
				if s.score > 0 {
					told++
				}
				switch {
				case i == key || i == objection || i == key+1 && s.fromUser && x.Objects() || i == askedAt && s.fromUser:
				case i > key && !s.fromUser && len(FilesOf(x.Trace().Steps)) > 0 && len(FilesOf(e.Exchanges[key].Trace().Steps)) == 0:
					// What was done once the user had assented.
				case i < key:
					// What the user then assented to.
					s.score -= 0.3
				default:
					s.score -= 0.9
				}
				holds := func(o option) bool { return o.from <= place && place < o.to }
				switch at := slices.IndexFunc(chosen, holds); {
				case at >= 0 && place == chosen[at].from:
					s.score, s.decides = s.score+2, true
				case at >= 0 && place == chosen[at].from+1:
					s.score += 0.8
				case len(focus.Words) == 0 && slices.ContainsFunc(left, holds):
					// Only someone who asks may want to know why not.
					s.score = min(s.score, 0)
				}
				all = append(all, s)
			}
		}
	}
	return all
}

// mainExchange is the last for whoever takes over, and otherwise the one in which most was changed.
func (e Episode) mainExchange(focus Focus) int {
	if focus.Open {
		return len(e.Exchanges) - 1
	}
	var main, most int
	for i, x := range e.Exchanges {
		if changed := len(FilesOf(x.Trace().Steps)); changed > most {
			main, most = i, changed
		}
	}
	return main
}

// wanted adds up the words of a sentence that the reader is after.
func (s sentence) wanted(focus Focus) (wanted float64) {
	if len(focus.Words) > 0 {
		own := search.VocabularyOf(s.text)
		for _, w := range focus.Words {
			wanted += w.Weight * own.Holds(w)
		}
	}
	return wanted
}

// worth scores a sentence. told is how many sentences of substance come before it in its turn.
func (s sentence) worth(told int, wanted float64, subject search.Vocabulary, focus Focus) float64 {
	open := focus.Open && !s.fromUser && LeavesOpen(s.text)
	idle := !s.fromUser && (announces(s.text) || strings.HasSuffix(s.text, "?") && !focus.Open || reportsStatus().MatchString(s.text) && !open && !givesReason(s.text))
	substance := substanceOf(s.words)
	if idle || substance < 1 && wanted == 0 && !open || substance < 2 && !s.fromUser && wanted == 0 && !open {
		return 0
	}
	score := 0.3 + 1/float64(1+told) + 1.6*math.Sqrt(wanted) + 0.05*min(substance, 6)
	// Deep in a plan, reasons and names belong to its details.
	if s.fromUser && told >= planDetails && wanted == 0 {
		return score - 0.5
	}
	if (s.underReason || givesReason(s.text)) && (!s.fromUser || told < planDetails) {
		score += 0.5
	}
	if s.fromUser && told == 0 {
		score += 0.7
	}
	if focus.File != "" && !s.fromUser && onlyLists(s.text) {
		score -= 0.6
	}
	if s.isFragment {
		score -= 0.45
	}
	if s.underReason && s.opens {
		score += 0.8
	}
	if s.opens && slices.ContainsFunc(s.words, func(w search.Word) bool { return w.Name }) {
		score += 0.4
	}
	if s.isTitle {
		score++
	}
	if strings.HasSuffix(s.text, ":") {
		// It leads into code or a table, which is left out.
		score -= 0.5
	}
	if open {
		score += 1.2
	}
	if slices.ContainsFunc(s.words, func(w search.Word) bool { return w.Specific() && subject.Holds(w) > 0 }) {
		score += 0.15
		if s.fromUser {
			score += 0.15
		}
	}
	return score - float64(max(block.Tokens(s.text)-45, 0))/100
}

// onlyLists reports whether a sentence is little but names in code, which the reader of a file has before them.
func onlyLists(text string) bool {
	const fewWords, muchCode = 3, 0.45
	if !strings.Contains(text, "`") {
		return false
	}
	var words, code int
	for i, part := range strings.Split(text, "`") {
		if i%2 == 0 {
			words += len(search.Words(part))
		} else {
			code += len(part) + len("``")
		}
	}
	return words <= fewWords && float64(code) >= muchCode*float64(len(text)) && !givesReason(text)
}

// bearsOnRead is what a sentence gains by speaking of the lines being read or of their file, and loses by speaking of another.
func (s sentence) bearsOnRead(focus Focus, files []string) (gain float64) {
	if len(focus.Names) > 0 {
		own := search.VocabularyOf(s.text)
		if slices.ContainsFunc(focus.Names, func(name search.Word) bool { return own.Holds(name) == 1 }) {
			gain = 1.2
		}
	}
	switch own, other := s.fileIn(focus.File, files); {
	case own && !s.fromUser:
		gain += 0.7
	case other && (!s.fromUser || len(s.above) > 0):
		gain -= 2
	}
	return gain
}
