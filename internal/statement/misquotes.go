package statement

import (
	"slices"
	"strings"
)

// The ways in which a note can take a quote's words and say something else.

// misquotes reports whether a clause of a note takes the words of a quoted clause, and denies them
// or gives them another value. A new word in the place of the last is another value.
func misquotes(quoted, note words, known set) bool {
	sources := clausesOf(quoted)
	return dropsDenial(quoted, note) || swapsValue(quoted, note) || slices.ContainsFunc(clausesOf(note), func(clause words) bool {
		about, twisted := clause.stems(), false
		for _, source := range sources {
			from := source.stems()
			d := differ(source.terms(), clause.terms())
			// Leaving out the second of two values swaps nothing.
			swapped := len(d.before) > 0 && len(d.was) > 0 && len(d.is) > 0 && !d.shortens() &&
				(d.kind() != "" && d.kind() != kindWord || len(d.was)+len(d.is) == 2 && len(d.after) == 0 && !known[d.is[0].stem])
			switch {
			case swapped:
				twisted = true
			case about.share(from) < 0.75 || from.share(about) < 0.5:
			case opposes(source, clause):
				twisted = true
			default:
				return false
			}
		}
		return twisted
	})
}

// unsourced reports whether a note has a number that the quoted text lacks, or denies a word that it affirms,
// though no sentence of the episode on the same matter does. A long episode has most numbers somewhere.
func unsourced(episode, quoted, note words) bool {
	sentences, affirmed := episode.split(stop), quoted.filter(func(w word) bool { return !w.denied }).stems()
	for _, clause := range note.split(stop) {
		about, spoken := clause.stems(), clause.filter(func(w word) bool { return w.role != grammar })
		for i, w := range spoken {
			counts := w.role == term && w.figure() && w.stem != "1" && !w.unspaced()
			denies := i > 0 && spoken[i-1].flatDenial() && affirmed[w.stem]
			has := func(ws words) bool {
				return slices.ContainsFunc(ws, func(other word) bool {
					return denies && other.denied && other.stem == w.stem || !denies && strings.Contains(other.stem, w.stem)
				})
			}
			if (counts || denies) && !has(quoted) && !slices.ContainsFunc(sentences, func(s words) bool { return has(s) && s.stems().shared(about) >= 3 }) {
				return true
			}
		}
	}
	return false
}

// dropsDenial reports whether a sentence that denies nothing has a word that the quoted text has only
// after a "not", and is otherwise much like the sentence that denies it.
func dropsDenial(quoted, note words) bool {
	const alike = 0.5
	affirmed := quoted.filter(func(w word) bool { return !w.denied }).stems()
	for _, source := range quoted.split(stop) {
		said := source.filter(func(w word) bool { return w.role != grammar })
		for i := 1; i < len(said); i++ {
			if said[i-1].flatDenial() && !affirmed[said[i].stem] && slices.ContainsFunc(note.split(stop), func(sentence words) bool {
				about := sentence.stems()
				return !sentence.negative() && about[said[i].stem] && about.share(source.stems()) >= alike
			}) {
				return true
			}
		}
	}
	return false
}

// swapsValue reports whether a note puts a number, a letter or an assigned value beside a word where the
// quoted text has another, and never this one. The episode may well have it, for something else.
func swapsValue(quoted, note words) bool {
	type slot struct{ beside, kind string }
	slots := func(ws words) map[slot]set {
		found := map[slot]set{}
		fill := func(at slot, value word) {
			if found[at] == nil {
				found[at] = set{}
			}
			found[at][value.stem] = true
		}
		for i := 1; i < len(ws); i++ {
			var at slot
			switch w, last := ws[i], ws[i-1]; {
			case w.role != term || last.role != term || w.unspaced():
				continue
			case last.text == "=" && i > 1:
				at = slot{ws[i-2].stem, "assigned"}
			case w.figure():
				at = slot{last.stem, kindNumber}
			case w.capital && len(w.text) == 1:
				at = slot{last.stem, "letter"}
			default:
				continue
			}
			fill(at, ws[i])
		}
		for i := 1; i < len(ws); i++ {
			if w, next := ws[i-1], ws[i]; w.figure() && !w.unspaced() && next.role == term {
				fill(slot{next.stem, "count"}, w)
			}
		}
		return found
	}
	there, all := slots(quoted), quoted.stems()
	for at, values := range slots(note) {
		// "One" is as often an article as a number.
		if delete(values, "1"); len(values) > 0 && there[at] != nil && values.shared(there[at]) == 0 && values.shared(all) == 0 {
			return true
		}
	}
	return false
}

// clausesOf also cuts at an "and" between two statements with "is".
func clausesOf(ws words) []words {
	var clauses []words
	for _, clause := range ws.split(pause) {
		at := slices.IndexFunc(clause, func(w word) bool { return w.text == "and" })
		if at > 0 && slices.ContainsFunc(clause[:at], word.isCopula) && slices.ContainsFunc(clause[at:], word.isCopula) {
			clauses, clause = append(clauses, clause[:at]), clause[at:]
		}
		clauses = append(clauses, clause)
	}
	return clauses
}

// opposes reports whether one clause only denies a word that the other only affirms.
func opposes(a, b words) bool {
	side := func(ws words, denied bool) set {
		return ws.filter(func(w word) bool { return w.denied == denied }).stems()
	}
	against := func(x, y words) bool {
		affirmedInX, deniedInY, affirmedInY := side(x, false), side(y, true), side(y, false)
		// People run on without commas, so only the first words after a denial are sure to be under it.
		denied := x.terms().filter(func(w word) bool { return w.denied })
		for stem := range denied[:min(len(denied), 2)].stems() {
			if affirmedInY[stem] && !deniedInY[stem] && !affirmedInX[stem] && (len(deniedInY) == 0 || deniedInY.shared(affirmedInX) > 0) {
				return true
			}
		}
		return false
	}
	return against(a, b) || against(b, a)
}
