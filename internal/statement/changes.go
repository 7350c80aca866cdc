package statement

import (
	"slices"
	"strings"
)

// shifts tell of a change only when a number or a day follows: "pushed to Friday", but not "pushed to origin".
const shifts = ` pushed slipped postponed delayed brought dropped fell rose grew shrank jumped doubled tripled halved went gone `

// markChanges gives the role of a change to the words that have it only in this sentence.
func markChanges(sentence words) words {
	at := slices.IndexFunc(sentence, func(w word) bool { return !w.code && strings.Contains(shifts, " "+w.text+" ") })
	if at >= 0 && at+1 < len(sentence) {
		rest := sentence[at+1:]
		directed := slices.Contains([]string{"up", "up to", "down", "out", "forward", "from"}, rest[0].text)
		to := slices.IndexFunc(rest, func(w word) bool { return w.text == "to" || w.text == "up to" })
		if to >= 0 && to+1 < len(rest) && isMeasure(rest[to+1]) && (directed || sentence[at].text != "went" && sentence[at].text != "gone") {
			sentence = slices.Clone(sentence)
			sentence[at].role, sentence[at+1+to].stem = changed, "to"
			if sentence[at+1].role == content && directed {
				sentence[at+1].role = filler
			}
		}
	}
	// "不用 X 了" is "no longer uses X".
	if end := slices.IndexFunc(sentence, func(w word) bool { return w.role == stop || w.role == joiner }); len(sentence) > 2 {
		if end < 0 {
			end = len(sentence)
		}
		not := slices.IndexFunc(sentence[:end], func(w word) bool { return w.text == "不" })
		if not >= 0 && not+2 < end && sentence[not+1].role == verb && sentence[end-1].text == "了" {
			sentence = slices.Clone(sentence)
			sentence[not].role = ceased
		}
	}
	return sentence
}

func isMeasure(w word) bool {
	l := loadLexicon()
	return w.numeric() || l.state[w.stem] == l.state["monday"] || l.unit[w.stem] == l.unit["march"]
}

// takesBack reports a word by which a clause undoes the one before it.
func takesBack(w word) bool {
	return slices.Contains([]string{"reverted", "rolled back", "undid", "改回", "换回"}, w.text)
}
