package statement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// word is a word, a fixed phrase, a mark, or one character of a script without spaces.
type word struct {
	text string // in lower case
	stem string
	role role
	// capital is true for a capital letter that does not merely open the sentence.
	capital bool
	// code is true between backticks.
	code bool
}

type words []word

// read splits text into words and gives each its role.
func read(text string) words {
	l := loadLexicon()
	pieces := scan(normalise(text))
	result := make(words, 0, len(pieces))
	for i := 0; i < len(pieces); {
		w, length := l.longestPhrase(pieces[i:])
		w.stem = l.stem(w.text)
		if w.role == content && !w.code && l.verbs[w.stem] {
			w.role = verb
		}
		if len(result) == 0 || result[len(result)-1].role == stop {
			w.capital = false
		}
		result = append(result, w)
		i += length
	}
	return result
}

func (l *lexicon) longestPhrase(pieces words) (word, int) {
	best, length, key := pieces[0], 1, ""
	for i, piece := range pieces {
		if piece.code {
			break
		}
		key = extend(key, piece)
		if r, known := l.roles[key]; known {
			best.text, best.role, length = key, r, i+1
		}
		if !l.prefixes[key] {
			break
		}
	}
	return best, length
}

func extend(phrase string, next word) string {
	if phrase == "" || next.unspaced() {
		return phrase + next.text
	}
	return phrase + " " + next.text
}

func (l *lexicon) stem(text string) string {
	if stem, known := l.irregular[text]; known {
		return stem
	}
	if len(text) > 30 || strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	env := snowballstem.NewEnv(text)
	english.Stem(env)
	return env.Current()
}

// scan splits text into pieces. Paths, URLs, versions and options stay whole.
func scan(text string) words {
	var pieces words
	inCode := false
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == '`':
			inCode = !inCode && closesSoon(text[at+1:])
		case r == '\n':
			pieces = append(pieces, word{text: ";"})
		case isWordRune(r) || opensWord(text[at:]):
			size = wordLength(text[at:])
			pieces = appendWord(pieces, text[at:at+size], inCode)
		case r == '\'' && len(pieces) == 0 && len(text) <= 3:
			return words{{text: text}} // a contraction's tail, as the lexicon lists it
		case isUnspaced(r) || strings.ContainsRune(".,;:!?…—–()=&%<>|≤≥", r):
			pieces = append(pieces, word{text: string(r), code: inCode})
		}
		at += size
	}
	return pieces
}

func closesSoon(text string) bool {
	const longestSpan = 300
	end := strings.IndexAny(text[:min(len(text), longestSpan)], "`\n")
	return end > 0 && text[end] == '`'
}

func isWordRune(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_') && !isUnspaced(r)
}

// opensWord reports the marks that begin "--force", "./run", "~/.ssh", "#ops" or "$HOME".
func opensWord(text string) bool {
	head := text[:min(len(text), 8)]
	rest := strings.TrimLeft(head, "-./~#$@")
	next, _ := utf8.DecodeRuneInString(rest)
	return len(rest) < len(head) && rest != "" && isWordRune(next) && !strings.HasPrefix(head, "...")
}

func wordLength(text string) int {
	end, marks := 0, 0
	for at, r := range text {
		switch {
		case isWordRune(r):
			end, marks = at+utf8.RuneLen(r), 0
		case (r == '+' || r == '#') && at == end && end > 0 && end <= 2:
			end++ // C++, C#
		case strings.ContainsRune(`-./:@'\~#$+`, r) && marks < 8:
			marks++
		default:
			return max(end, 1)
		}
	}
	return max(end, 1)
}

func appendWord(pieces words, text string, inCode bool) words {
	lower := strings.ToLower(text)
	w := word{text: lower, capital: lower != text, code: inCode}
	if inCode || lower == "let's" || lower == "n't" || lower == "won't" {
		return append(pieces, w)
	}
	if lower == "can't" || lower == "dont" {
		return append(pieces, word{text: "not"})
	}
	for _, tail := range []string{"n't", "'s", "'re", "'ve", "'ll", "'m", "'d"} {
		if head, found := strings.CutSuffix(lower, tail); found && head != "" {
			w.text = head
			return append(pieces, w, word{text: expandTail(head, tail)})
		}
	}
	// "30s" and "30 s" are the same quantity.
	if unit := strings.TrimLeft(lower, "0123456789."); unit != lower && isUnitSuffix(unit) {
		return append(pieces, word{text: strings.TrimSuffix(lower, unit)}, word{text: unit})
	}
	return append(pieces, w)
}

func expandTail(head, tail string) string {
	if tail == "'re" || tail == "'m" || tail == "'s" && (head == "it" || head == "that") {
		return "is"
	}
	return tail
}

func isUnitSuffix(text string) bool {
	return slices.Contains([]string{"ms", "s", "min", "h", "d", "kb", "mb", "gb", "tb", "px", "am", "pm"}, text)
}

func (w word) unspaced() bool {
	r, _ := utf8.DecodeRuneInString(w.text)
	return isUnspaced(r)
}

// meaningful reports a word that carries a statement's matter rather than its grammar.
func (w word) meaningful() bool { return w.role == content || w.role == verb }

func (w word) numeric() bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(w.stem, "$v-"))
	return unicode.IsDigit(r) || strings.ContainsRune("零一二两三四五六七八九十百千万", r)
}

// literal reports a word that no paraphrase may change: a number, an identifier, a path or code.
func (w word) literal() bool {
	return w.role == content && (w.code || strings.HasPrefix(w.text, "-") || strings.ContainsAny(w.stem, `0123456789_./\@#$+<>|`))
}

func (ws words) has(r role) bool { return ws.index(r) >= 0 }

func (ws words) index(roles ...role) int {
	return slices.IndexFunc(ws, func(w word) bool { return slices.Contains(roles, w.role) })
}

func (ws words) filter(keep func(word) bool) words {
	var kept words
	for _, w := range ws {
		if keep(w) {
			kept = append(kept, w)
		}
	}
	return kept
}

func (ws words) stems() set {
	stems := make(set, len(ws))
	for _, w := range ws {
		stems[w.stem] = true
	}
	return stems
}

func (ws words) without(other words) words {
	stems := other.stems()
	return ws.filter(func(w word) bool { return !stems[w.stem] })
}

// split cuts ws after each word of these roles.
func (ws words) split(roles ...role) []words {
	var parts []words
	for len(ws) > 0 {
		end := ws.index(roles...) + 1
		if end == 0 {
			end = len(ws)
		}
		parts, ws = append(parts, ws[:end:end]), ws[end:]
	}
	return parts
}
