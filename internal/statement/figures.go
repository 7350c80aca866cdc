package statement

import (
	"slices"
	"strings"
)

const (
	// longestRemark bounds, in bytes, a statement that is likely to be about one thing.
	longestRemark = 240
	// sameWording is the share of words from which Relate can tell by itself whether the subject is the same.
	sameWording = 0.6
)

func (w word) figure() bool { return w.numeric() && !w.unspaced() }

// GivesFigure reports whether a text is a short statement with a figure in it.
func GivesFigure(text string) bool {
	return len(text) <= longestRemark && slices.ContainsFunc(read(text), word.figure)
}

// OtherFigure reports whether two short statements, in different words or languages, each give one
// figure that the other does not. If they mean much the same, which only a model can tell, they conflict.
func OtherFigure(older, newer string) bool {
	if len(older) > longestRemark || len(newer) > longestRemark {
		return false
	}
	a, b := read(older), read(newer)
	if a.has(tentative) || b.has(tentative) || b.has(additive) || a.has(negation) != b.has(negation) {
		return false
	}
	isName := func(w word) bool { return !w.figure() && (w.literal() || w.capital) }
	if len(a.filter(isName).without(b)) > 0 && len(b.filter(isName).without(a)) > 0 {
		return false
	}
	was, is := a.filter(word.figure).without(b), b.filter(word.figure).without(a)
	isDate := func(w word) bool { return strings.Count(w.text, "-") > 1 }
	if len(was) != 1 || len(is) != 1 || isDate(was[0]) || isDate(is[0]) {
		return false
	}
	isWording := func(w word) bool { return !w.figure() }
	wordsA, wordsB := concepts(a.filter(isWording)), concepts(b.filter(isWording))
	return min(overlap(wordsA, wordsB), overlap(wordsB, wordsA)) < sameWording
}
