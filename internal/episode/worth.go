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
	objection, files := e.lastObjection(), e.Files()
	asked := search.VocabularyOf(memory.Cut(e.Exchanges[askedAt].Request.Content, memory.MaxField))
	var all []sentence
	for i, x := range e.Exchanges {
		if i != askedAt && i != objection && max(i-key, key-i) > cardReach || i < askedAt {
			continue
		}
		request, answer := requestSentences(x.Request), answerSentences(x.Answers)
		// A plan's sentences are about it as far as they are about its title.
		var title search.Vocabulary
		if at := slices.IndexFunc(request, func(s sentence) bool { return s.isHeading }); at >= 0 {
			title = search.VocabularyOf(request[at].text)
		}
		scoreTurn(request, true, title, focus, files)
		scoreTurn(answer, false, asked, focus, files)

		// What came before is what the user then assented to.
		aside := 0.9
		if i < key {
			aside = 0.3
		}
		if i != key && i != objection && i != askedAt && (i != key+1 || !x.Objects()) {
			lower(request, aside)
		}
		carriesOut := i > key && len(FilesOf(x.Trace().Steps)) > 0 && len(FilesOf(e.Exchanges[key].Trace().Steps)) == 0
		if i != key && i != objection && !carriesOut {
			lower(answer, aside)
		}
		if i+1 < len(e.Exchanges) {
			favourChosen(x, answer, e.Exchanges[i+1].Request.Content, focus)
		}
		for _, s := range slices.Concat(request, answer) {
			s.exchange = i
			all = append(all, s)
		}
	}
	return all
}

// scoreTurn scores the sentences of one turn. subject has the words that it is about.
func scoreTurn(sentences []sentence, fromUser bool, subject search.Vocabulary, focus Focus, files []string) {
	told, section := 0, 0.0
	for place := range sentences {
		s := &sentences[place]
		s.place, s.fromUser, s.words = place, fromUser, search.Words(s.text)
		wanted := s.wanted(focus)
		// What stands under a heading is about that heading.
		if s.opens || s.number != "" {
			section = wanted / 2
		}
		s.score = s.worth(told, max(wanted, section), subject, focus)
		if s.score > 0 && focus.File != "" {
			s.score += s.bearsOnRead(focus, files)
		}
		if focus.Failure && !fromUser && (tellsOfFailure(s.text) || place > 0 && tellsOfFailure(sentences[place-1].text)) {
			s.score += 0.8
		}
		if focus.Figures && strings.ContainsAny(s.text, "0123456789") {
			s.score += 0.8
		}
		if s.score > 0 {
			told++
		}
	}
}

func lower(sentences []sentence, by float64) {
	for i := range sentences {
		sentences[i].score -= by
	}
}

// favourChosen raises the options of an answer that a reply picks.
func favourChosen(x Exchange, answer []sentence, reply string, focus Focus) {
	chosen, left := chosenOptions(x, answer, reply)
	// Only someone who asks may want to know why not.
	if len(focus.Words) == 0 {
		for _, o := range left {
			for i := o.from; i < o.to; i++ {
				answer[i].score = min(answer[i].score, 0)
			}
		}
	}
	for _, o := range chosen {
		answer[o.from].score += 2
		answer[o.from].decides = true
		if o.from+1 < o.to {
			answer[o.from+1].score += 0.8
		}
	}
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
	if s.breaksOff {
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
