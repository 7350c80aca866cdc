package statement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Grounded reports whether a note could have been drawn from some quoted passages of an episode.
// Its names, numbers, paths and commands stand in the episode, and so do half the words of each
// sentence. It is about the passages, and neither turns one round nor takes a guess for a fact.
func Grounded(episode string, passages []string, note string) bool {
	const ofPassages = 0.2
	ws, there, quoted := read(note), read(episode).stems(), read(strings.Join(passages, "\n"))
	return drawnFrom(ws, there) && ws.stems().share(quoted.stems()) >= ofPassages && standIn(ws, episode) && !misquotes(quoted, ws, there) &&
		slices.ContainsFunc(passages, func(passage string) bool { return !guesses(passage, note) })
}

// Summarises reports whether an account of an episode keeps to its names, numbers, paths and commands, and mostly to its words.
func Summarises(episode, account string) bool {
	ws := read(account)
	return len(ws.stems()) > 2 && drawnFrom(ws, read(episode).stems()) && standIn(ws, episode)
}

// drawnFrom reports whether no sentence or clause of ws is mostly made of new words.
func drawnFrom(ws words, there set) bool {
	const ofEachSentence, ofEachClause = 0.5, 0.3
	for _, sentence := range ws.split(stop) {
		if about := sentence.stems(); len(about) > 1 && about.share(there) < ofEachSentence {
			return false
		}
	}
	for _, clause := range ws.split(pause) {
		if about := clause.stems(); len(about) > 2 && about.share(there) < ofEachClause {
			return false
		}
	}
	return true
}

// standIn reports whether a text has each name, number, path and command of ws.
func standIn(ws words, text string) bool {
	flat := strings.Join(strings.Fields(plain(text)), " ")
	return !slices.ContainsFunc(ws, func(w word) bool {
		wanted := strings.TrimSuffix(strings.Join(strings.Fields(w.text), " "), "/")
		if !w.literal() {
			wanted = strings.TrimSuffix(wanted, "s")
		}
		return w.specific() && !standsAlone(flat, wanted, w.literal())
	})
}

// standsAlone does not find 80 in 8080. A name may have an ending.
func standsAlone(text, part string, whole bool) bool {
	first, _ := utf8.DecodeRuneInString(part)
	last, _ := utf8.DecodeLastRuneInString(part)
	joins := func(a, b rune) bool {
		return unicode.IsDigit(a) && unicode.IsDigit(b) || a < utf8.RuneSelf && b < utf8.RuneSelf && unicode.IsLetter(a) && unicode.IsLetter(b)
	}
	for from := 0; part != ""; from++ {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(part):])
		if !joins(before, first) && (!whole || !joins(last, after)) {
			return true
		}
	}
	return true
}

// misquotes reports whether a clause of a note takes the words of a quoted clause, and denies them
// or gives them another value. A new word in the place of the last is another value.
func misquotes(quoted, note words, known set) bool {
	sources := clausesOf(quoted)
	return slices.ContainsFunc(clausesOf(note), func(clause words) bool {
		about, twisted := clause.stems(), false
		for _, source := range sources {
			from := source.stems()
			d := differ(source.terms(), clause.terms())
			swapped := len(d.before) > 0 && len(d.was) > 0 && len(d.is) > 0 &&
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
		for stem := range side(x, true) {
			if affirmedInY[stem] && !deniedInY[stem] && !affirmedInX[stem] && (len(deniedInY) == 0 || deniedInY.shared(affirmedInX) > 0) {
				return true
			}
		}
		return false
	}
	return against(a, b) || against(b, a)
}

var hedge = pattern(`\b(?:maybe|might|perhaps|i wonder|not sure|used to)\b|也许|或许|可能会`)

// guesses reports whether a passage only asks or guesses what a note states.
func guesses(passage, note string) bool {
	return isQuestion(plain(passage)) || hedge().MatchString(plain(passage)) && !hedge().MatchString(plain(note))
}

// Covers reports whether a text says all that a note says, in nearly its words.
func Covers(text, note string) bool {
	const nearlyAll = 0.85
	ws, all := read(note), read(text)
	there := all.stems()
	return ws.stems().share(there) >= nearlyAll && standIn(ws, text) && !opposes(all, ws) && !misquotes(all, ws, there) && Relate(text, note) < Conflicts
}

// Concludes reports whether a turn speaks of a topic other than to ask, guess or deny. Whether it
// says that the topic is finished is for a model to judge.
func Concludes(turn, topic string) bool {
	const aboutTopic = 0.25
	about, best, most := read(topic).stems(), "", 0.0
	for _, sentence := range statementsOf(turn) {
		if share := about.share(read(sentence).stems()); share >= aboutTopic && share > most {
			best, most = sentence, share
		}
	}
	return best != "" && !guesses(best, "") && !read(best).negative()
}

// States reports whether a turn states a fact of a note, value included, in any words and
// anywhere, tool calls too. It leans towards yes: its job is to keep a withdrawn fact out of sight.
func States(turn, note string) bool {
	// A turn may hold the text as a string of JSON.
	sentences := read(strings.NewReplacer(`\n`, "\n", `\"`, `"`, `":"`, "\n", `","`, "\n").Replace(turn)).split(stop)
	stems := make([]set, len(sentences))
	for i, sentence := range sentences {
		stems[i] = sentence.stems()
	}
	return slices.ContainsFunc(read(note).split(stop), func(fact words) bool {
		value := valueOf(fact)
		needed, whole := value.stems(), fact.stems()
		// A code gives the fact away by itself, as when it is the whole answer to a question.
		isCode := slices.ContainsFunc(value, func(w word) bool { return len(w.text) >= 6 && strings.ContainsAny(w.text, "0123456789") })
		for i, sentence := range sentences {
			if len(needed) == 0 || needed.share(stems[i]) < 1 || whole.share(stems[i]) < 1 && opposes(value, sentence) {
				continue
			}
			near := slices.Concat(sentences[max(i-1, 0):min(i+2, len(sentences))]...).stems()
			if share := whole.share(near); isCode || share >= 0.6 || share >= 0.5 && whole.shared(near) > len(needed) {
				return true
			}
		}
		return false
	})
}

// valueOf returns what a fact says of its subject: its figures and identifiers, else its last name, else its last word.
func valueOf(fact words) words {
	if at := slices.IndexFunc(fact, word.isCopula); at >= 0 {
		fact = fact[at:]
	}
	if literals := fact.filter(word.literal); len(literals) > 0 {
		return literals
	}
	terms, length := fact.filter(word.specific), 1
	if len(terms) == 0 {
		terms = fact.terms()
	}
	if len(terms) > 0 && terms[len(terms)-1].unspaced() {
		length = 4
	}
	return terms[max(len(terms)-length, 0):]
}
