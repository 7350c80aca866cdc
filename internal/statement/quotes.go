package statement

import (
	"slices"
	"strings"
	"unicode"

	"bowhead/internal/prose"
)

// shortestQuote is the fewest bytes of letters and digits that point at one place.
const shortestQuote = 5

var (
	// omission parts the pieces of a quote, which are found one by one.
	omission = pattern(`\[?(?:\.\.\.|…)\]?|\n`)
	// addition opens a statement of its own in the middle of a sentence.
	addition  = pattern(`(?i); |；|[,，] ?(?:and also|but also|and|also|btw) |[,，](?:另外|还有)`)
	condition = pattern(`(?i)\b(?:if|when|whenever|unless|except|only|until|but)\b|如果|除非|除了|的话|但`)
)

// Pieces returns the parts of some quotes, each of which has to be found. One as short as "yes" proves nothing, and is left out.
func Pieces(quotes []string) []string {
	var pieces []string
	for _, quote := range quotes {
		pieces = append(pieces, slices.DeleteFunc(omission().Split(quote, -1), func(piece string) bool { return len(squeeze(piece)) < shortestQuote })...)
	}
	return pieces
}

// Passage returns the whole sentences of a text in which a quote stands, or "" if it is not there.
// Letter case, spacing and punctuation do not count. A sentence is never cut, since "push to main"
// stands in "never push to main".
func Passage(text, quote string) string {
	var sentences []string
	for line := range strings.Lines(text) {
		sentences = append(sentences, prose.Sentences(line)...)
	}
	return around(sentences, quote)
}

// Said is Passage for a user's own words, which leave out code blocks, quotations and pasted output.
func Said(userTurn, quote string) string { return around(statementsOf(userTurn), quote) }

func around(sentences []string, quote string) string {
	wanted := squeeze(quote)
	if len(wanted) < shortestQuote {
		return ""
	}
	var all strings.Builder
	ends := make([]int, len(sentences))
	for i, sentence := range sentences {
		all.WriteString(squeeze(sentence))
		ends[i] = all.Len()
	}
	at := strings.Index(all.String(), wanted)
	if at < 0 {
		return ""
	}
	first, _ := slices.BinarySearch(ends, at+1)
	last, _ := slices.BinarySearch(ends, at+len(wanted))
	return strings.Join(sentences[first:last+1], " ")
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, normalise(text))
}

// statementsOf returns what the user wrote, in the smallest parts that keep their meaning.
// A list stays with its heading, and a condition with all that it may govern.
func statementsOf(userTurn string) []string {
	var statements []string
	for _, sentence := range ownSentences(userTurn, func(string) bool { return true }) {
		for {
			at := addition().FindStringIndex(sentence)
			if at == nil || strings.ContainsAny(sentence[:at[0]], ":：`\"") || condition().MatchString(sentence[:at[0]]) ||
				oneTask().MatchString(plain(sentence[:at[0]])) || !Standing(sentence[at[1]:]) || len(statements) > mostStatements {
				break
			}
			statements, sentence = append(statements, sentence[:at[0]]), sentence[at[1]:]
		}
		statements = append(statements, sentence)
	}
	return statements
}

// mostStatements keeps a sentence of endless clauses from being read over and over.
const mostStatements = 200

// Source returns the user's statement that a note is a close wording of, or "".
func Source(userTurn, note string) string {
	const closeWording = 0.66
	ws := read(note)
	about, best, most := ws.stems(), "", 0.0
	for _, said := range statementsOf(userTurn) {
		if share := about.share(read(said).stems()); share >= closeWording && share > most {
			best, most = said, share
		}
	}
	if !standIn(ws, userTurn) || misquotes(read(best), ws, read(userTurn).stems()) || guesses(best, note) {
		return ""
	}
	return best
}
