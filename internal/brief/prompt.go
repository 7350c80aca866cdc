package brief

import (
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/search"
)

// maxPrompt bounds what is read of a prompt, pastes included.
const maxPrompt = 512 << 10

// prompt is what the user sent, redacted and taken apart.
type prompt struct {
	// text is all of it, less as much of what was pasted as a query has no room for.
	text string
	// own is what the user typed, and failure the telling part of an error that they pasted.
	own, failure string
	hasPaste     bool
}

func readPrompt(tx *gate.Tx, raw string) prompt {
	// Secrets go before the cut, which could leave half of one unrecognisable.
	text := prose.Fit(tx.Redact(prose.Fit(strings.TrimSpace(block.Strip(raw)), maxPrompt)), memory.MaxQuery)
	own, pasted := prose.Split(text, "")
	return prompt{text: text, own: own, failure: episode.PastedError(text), hasPaste: pasted != ""}
}

// leansOn reports whether the prompt has no subject of its own, and so takes up the work that some
// text tells of. All that it names is in that work, and few of its other words could not be said of any.
func (p prompt) leansOn(told string) bool {
	const mostWords, grammarPerWord = 2.4, 2.5
	// What stands between backticks is a name, however common its words.
	for i, span := range strings.Split(p.own, "`") {
		if i%2 == 1 && !strings.Contains(told, span) {
			return false
		}
	}
	work := search.VocabularyOf(told)
	// A question is about its words, unless it asks after past or open work.
	recalls := prose.PointsBack(p.own) && !prose.AsksWhy(p.own)
	asks := prose.Asks(p.own) && !recalls && !episode.LeavesOpen(p.own)
	var fresh float64
	for _, w := range search.Words(p.own) {
		switch {
		case !w.Specific() || work.Holds(w) > 0:
		case w.Name || w.Noun && !recalls || asks:
			return false
		default:
			fresh++
		}
	}
	return !p.hasPaste && (recalls || fresh <= 1 && search.Length(p.own) <= 2 || fresh <= mostWords && fresh*grammarPerWord <= search.Length(p.own))
}

// isBrief reports whether the prompt could lean on anything at all, which spares loading that.
func (p prompt) isBrief() bool {
	const mostWords = 4
	return !p.hasPaste && len(specificWords(p.own)) <= mostWords
}
