package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// term is the hash of a stem, a character or a pair of characters. Its lowest bit is clear:
// the index sets it to keep the postings of turns apart from those of notes.
type term uint32

// termOf is FNV-1a with a final mix. Rows store it, so changing it needs a new Analyser.
func termOf(text string) term {
	hash := hash64(text)
	return term((hash^hash>>32)*0x9E3779B97F4A7C15>>32) &^ 1
}

func hash64[T string | []byte](data T) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(data) {
		hash = (hash ^ uint64(data[i])) * 1099511628211
	}
	return hash
}

const (
	// shortHash is the length to which Git abbreviates a commit.
	shortHash = 7
	// longestStemmed keeps the stemmer away from encoded data.
	longestStemmed = 32
)

// spelling is a word token taken apart, so that every way to write an identifier meets the others.
type spelling struct {
	// parts are folded: max, retry and count for maxRetryCount.
	parts []string
	// wholes are runs of parts written together: each name, each segment of a path, and everything.
	wholes []whole
}

type whole struct {
	text string
	// from and to bound the parts that it stands for.
	from, to int
}

// read replaces s with the spelling of a word token.
func (s *spelling) read(word string) {
	s.parts, s.wholes = s.parts[:0], s.wholes[:0]
	word = withoutClitic(word)
	name, segment := 0, 0
	for at := 0; at < len(word); {
		end := skip(word, at, func(r rune) bool { return !isJoiner(r) })
		s.readPiece(word[at:end])
		at = skip(word, end, isJoiner)
		if joint := word[end:at]; joint == "" || strings.Trim(joint, "_-'") != "" {
			s.join(name)
			name = len(s.parts)
			if joint != "." {
				s.join(segment)
				segment = len(s.parts)
			}
		}
	}
	s.join(0)
}

// readPiece splits letters and digits at humps and between the two.
func (s *spelling) readPiece(piece string) {
	first := len(s.parts)
	if isOpaque(piece) {
		s.parts = append(s.parts, fold(piece))
		if len(piece) > shortHash && strings.Trim(s.parts[first], "0123456789abcdef") == "" {
			s.wholes = append(s.wholes, whole{s.parts[first][:shortHash], first, first + 1})
		}
		return
	}
	start, previous := 0, rune(0)
	for i, r := range piece {
		if i > 0 && startsPart(previous, r, piece[i+utf8.RuneLen(r):]) {
			s.parts = append(s.parts, fold(piece[start:i]))
			start = i
		}
		previous = r
	}
	s.parts = append(s.parts, fold(piece[start:]))
	s.join(first)
}

func startsPart(previous, r rune, rest string) bool {
	if unicode.IsDigit(previous) != unicode.IsDigit(r) {
		return true
	}
	if !unicode.IsUpper(r) {
		return false
	}
	// HTTPServer has a hump at the S, and URLs has none.
	next, _ := utf8.DecodeRuneInString(rest)
	return unicode.IsLower(previous) || unicode.IsLower(next) && rest != "s"
}

// isOpaque reports whether letters and digits alternate as in a hash, whose pieces mean nothing.
func isOpaque(piece string) bool {
	changes := 0
	for i := 1; i < len(piece); i++ {
		if isDigit(piece[i]) != isDigit(piece[i-1]) {
			changes++
		}
	}
	return changes > 2 || changes == 2 && len(piece) <= 4
}

// join adds the whole of the parts from this one on.
func (s *spelling) join(from int) {
	to := len(s.parts)
	if last := len(s.wholes) - 1; to-from < 2 || last >= 0 && s.wholes[last].from == from && s.wholes[last].to == to {
		return
	}
	var text []byte
	for _, part := range s.parts[from:to] {
		if len(text) > 0 && isDigit(text[len(text)-1]) && isDigit(part[0]) {
			text = append(text, '.') // 1.23 is not 12.3.
		}
		text = append(text, part...)
	}
	s.wholes = append(s.wholes, whole{string(text), from, to})
}

// withoutClitic drops the end of "Ada's" and "we'll", and all of "didn't".
func withoutClitic(word string) string {
	at := strings.LastIndexByte(word, '\'')
	if at < 0 {
		return word
	}
	switch strings.ToLower(word[at+1:]) {
	case "t":
		return ""
	case "s", "d", "m", "ll", "re", "ve":
		return word[:at]
	}
	return word
}

// stem returns the form that a folded English word shares with its inflections.
func stem(word string) string {
	word = regular(word)
	if len(word) < 3 || len(word) > longestStemmed || !isASCII(word) || isDigit(word[len(word)-1]) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
