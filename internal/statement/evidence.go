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
	ws, all, quoted := read(note), read(episode), read(strings.Join(passages, "\n"))
	there := all.stems()
	return drawnFrom(ws, there) && ws.stems().share(quoted.stems()) >= ofPassages && standIn(ws, episode) && !misquotes(quoted, ws, there) &&
		!unsourced(all, quoted, ws) && slices.ContainsFunc(passages, func(passage string) bool { return !guesses(passage, note) })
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
