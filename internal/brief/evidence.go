package brief

import (
	"math"
	"path"
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/search"
)

// How likely an episode is to help with a request, in log-odds. The weights come from a logistic
// regression; docs/episodes.md has the method.
const (
	baseOdds = -4.6
	// perMass is for the logarithm of the rare words that they share, and perCoverage for the share of the request.
	perMass, perCoverage = 4.3, 1.6
	// A word that is less prominent in the episode than this covers less of the request, down to half.
	prominent = 0.6
	// perName is for the rarest name that they share, and perFile for one that is a file which the episode changed.
	perName, perFile = 0.8, 0.6
	// perWorkaround is for the share of the request that stands in a command which once needed a workaround.
	perWorkaround = 3.8
	// corrected is for an episode in which the user objected or laid down a rule, and explained for a card that gives a reason.
	corrected, explained = 0.9, 0.2
	// Errors of all kinds share words, and a repeated order needs no account of the last time.
	lookingBack, quotingError, repeating = 0.6, -0.9, -2.2
	// answering was not fitted. It is for a question in mid-conversation that is about a dropped part of
	// that conversation or a rare name, or that the episode covers wholly, and for an order
	// that is little but a command with a workaround.
	answering, rareName, wholeQuestion, wholeCommand = 1.5, 0.6, 0.8, 0.7
	// loneWord is for a first prompt that shares one plain word and is mostly about something else. In
	// a project of a few sessions nearly any word is rare, and that prompt has the lowest bar.
	loneWord = -1.0
	// Chance matches grow with the sessions. Below fewSessions, a word that one holds may not be rare at all.
	perSessions, fewSessions, tooFewSessions = -0.55, 10, -0.8
	// They also grow with an episode's bytes and a request's words, past these usual lengths.
	perLength, usualLength, perWords, usualWords = -0.5, 1200, -0.7, 8
	// With an embedding model, a closeness of usualCloseness adds nothing.
	perCloseness, usualCloseness, mostCloseness = 0.3, 2.7, 8
)

// The odds from which an episode is shown. In mid-conversation most prompts are about that conversation.
const openingBar, lookingBackBar, followingBar = -2.1, -1.2, 0.5

// furtherBar is for a card that comes on top of another, or of a branch's handover.
const furtherBar = -1.2

func (r request) bar() float64 {
	switch {
	case r.opens:
		return openingBar
	case r.looksBack:
		return lookingBackBar
	}
	return followingBar
}

// evidence is what an episode has in common with a request.
type evidence struct {
	mass, coverage, name, file, workaround float64
	corrected, explains, repeats           bool
	// own is true for an episode of this conversation, which a compaction has taken out of view.
	own bool
	// closeness is that of their embeddings, less what is usual.
	closeness float64
	length    int
	matched   []string
}

func (r request) evidenceIn(e episode.Episode) evidence {
	wording, files := e.Wording(), e.Files()
	found := evidence{corrected: wording.Corrected, length: wording.Length}
	for i, w := range r.words {
		held, inWorkaround := wording.Holds(w), wording.InWorkaround(r.plain[i])
		prominence := wording.Prominence(w)
		found.mass += held * w.Weight * prominence
		found.coverage += held * r.shares[i] * min(max(prominence/prominent, 0.5), 1)
		if inWorkaround {
			found.workaround += r.shares[i]
		}
		if held > 0 && (w.Weight > 0 || inWorkaround) {
			found.matched = append(found.matched, w.Text)
		}
		if w.Name {
			found.name = max(found.name, held*w.Weight)
		}
		if slices.ContainsFunc(files, func(file string) bool { return strings.EqualFold(path.Base(file), w.Text) }) {
			found.file = max(found.file, w.Weight)
		}
	}
	return found
}

// restsOnOneWord reports whether one plain word is all there is. A correction is worth that risk.
func (e evidence) restsOnOneWord() bool {
	return len(e.matched) == 1 && !e.corrected && e.name+e.file+e.workaround == 0 && e.coverage < wholeQuestion && e.closeness < 1
}

// onCard returns as much of the evidence as a card bears out. The model sees nothing else of the episode.
func (r request) onCard(e evidence, text string) evidence {
	told := search.VocabularyOf(text)
	if !slices.ContainsFunc(r.plain, func(w search.Word) bool { return w.Specific() && told.Holds(w) > 0 }) {
		e.workaround = 0
	}
	e.mass = min(e.mass, r.massIn(text))
	return e
}

// mayConvince reports whether an episode with all the request's words would be shown, which otherwise spares the search.
func (r request) mayConvince(v *view) bool {
	best := evidence{own: v.compaction > 0, coverage: 1, corrected: true, explains: true}
	// Only a few words can stand mostly in one command.
	const commandWords = 4
	if len(r.words) <= commandWords {
		best.workaround = 1
	}
	for _, w := range r.words {
		best.mass += w.Weight
		if w.Name {
			best.name, best.file = max(best.name, w.Weight), max(best.file, w.Weight)
		}
	}
	return r.opens || r.odds(best) >= r.bar()
}

func (r request) odds(e evidence) float64 {
	sessions := float64(r.sessions) / fewSessions
	odds := baseOdds + perMass*math.Log1p(e.mass) + perCoverage*e.coverage + perName*e.name + perFile*e.file + perWorkaround*e.workaround +
		perSessions*math.Log(max(sessions, 1)) + tooFewSessions*max(1-sessions, 0) + perCloseness*e.closeness +
		perLength*math.Log(max(float64(e.length)/usualLength, 1)) + perWords*math.Log(max(float64(len(r.words))/usualWords, 1))
	for _, sign := range []struct {
		holds  bool
		weight float64
	}{
		{e.corrected, corrected}, {e.explains, explained}, {e.repeats, repeating}, {r.looksBack, lookingBack}, {r.quotes, quotingError},
		{r.asks && !r.opens && (e.own || e.name >= rareName || e.coverage >= wholeQuestion && e.mass >= 1), answering},
		{!r.opens && e.workaround >= wholeCommand, answering},
		{r.opens && e.restsOnOneWord(), loneWord},
	} {
		if sign.holds {
			odds += sign.weight
		}
	}
	return odds
}

// massIn adds up the request's rare words that a text holds.
func (r request) massIn(text string) (mass float64) {
	vocabulary := search.VocabularyOf(text)
	for _, w := range r.words {
		mass += w.Weight * vocabulary.Holds(w)
	}
	return mass
}
