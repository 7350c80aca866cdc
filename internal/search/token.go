package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tokenKind says how a token becomes terms.
type tokenKind uint8

const (
	// tokenWord is letters and digits, with the punctuation that joins an identifier or a path.
	tokenWord tokenKind = iota
	// tokenRun is text in a script that is matched by characters and pairs of them.
	tokenRun
	// tokenEnd is the punctuation or line break that ends a sentence.
	tokenEnd
)

// token is a slice of normalised text.
type token struct {
	kind  tokenKind
	text  string
	start int
}

// normalise unifies widths and ligatures and drops what people type inconsistently: accents
// and invisible characters. It keeps letter case, which shows the parts of an identifier.
func normalise(text string) string {
	if isASCII(text) {
		return text
	}
	accented := false
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case unicode.Is(unicode.Cf, r), unicode.Is(unicode.Variation_Selector, r):
			return -1
		case unicode.Is(unicode.Mn, r) && accented:
			return -1
		}
		// Marks in other scripts, such as a kana's voicing, make a different letter.
		accented = unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew)
		return r
	}, norm.NFKD.String(text))
	return norm.NFC.String(text)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// inRun reports whether r belongs to a script that spaces do not divide into bare words.
func inRun(r rune) bool {
	if r < 0xE00 {
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !inRun(r)
}

// tokens yields the tokens of normalised text.
func tokens(text string) func(yield func(token) bool) {
	return func(yield func(token) bool) {
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			kind, end := tokenEnd, at+size
			switch {
			case inWord(r):
				kind, end = tokenWord, wordEnd(text, at)
			case inRun(r):
				kind, end = tokenRun, skip(text, at, inRun)
			case !strings.ContainsRune(".?!;\n。", r):
				at = end
				continue
			}
			if !yield(token{kind, text[at:end], at}) {
				return
			}
			at = end
		}
	}
}

func skip(text string, at int, belongs func(rune) bool) int {
	for i, r := range text[at:] {
		if !belongs(r) {
			return at + i
		}
	}
	return len(text)
}

func isJoiner(r rune) bool {
	return r == '_' || r == '-' || r == '.' || r == '/' || r == '\\' || r == ':' || r == '\'' || r == '@'
}

func wordEnd(text string, at int) int {
	for {
		end := skip(text, at, inWord)
		next := skip(text, end, isJoiner)
		following, _ := utf8.DecodeRuneInString(text[next:])
		joint := text[end:next]
		if joint == "" || !inWord(following) || joint == "--" || strings.HasPrefix(joint, "..") {
			return end + languageSuffix(text[at:end], text[end:])
		}
		at = next
	}
}

// languageSuffix returns the length of the sign that makes C++, C# and F# words of their own.
func languageSuffix(word, rest string) int {
	switch {
	case len(word) != 1 || isDigit(word[0]):
		return 0
	case strings.HasPrefix(rest, "++"):
		return 2
	case strings.HasPrefix(rest, "#"):
		return 1
	}
	return 0
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// fold removes letter case, and the differences between letters that accents do not cover.
func fold(word string) string {
	word = strings.ToLower(word)
	if isASCII(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case 'ς':
			return 'σ'
		case 'ı':
			return 'i'
		case 'ø':
			return 'o'
		case 'ł':
			return 'l'
		case 'đ':
			return 'd'
		}
		return r
	}, strings.ReplaceAll(word, "ß", "ss"))
}
