package tokenizer

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2"
)

// splitter yields the words of a text, none of them empty, and returns false as soon as yield does.
type splitter func(text string, yield func(string) bool) bool

// byteLevelWords is what a ByteLevel step splits by, unless it is told not to.
const byteLevelWords = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`

func newSplitter(s step) (splitter, error) {
	switch {
	case s.Type == "" || s.Type == "Sequence":
		return splitInTurn(s.Splitters)
	case s.Type == "WhitespaceSplit":
		return splitAtSpaces, nil
	case s.Type == "BertPreTokenizer":
		return splitter(splitAtSpaces).then(splitAtPunctuation), nil
	case s.Type == "Metaspace" && s.Replacement != "" && s.PrependScheme != "first":
		return s.splitAtMetaspaces, nil
	case s.Type == "ByteLevel":
		return s.byteLevel(), nil
	case s.Type == "Split" && s.Behaviour == "Isolated" && !s.Invert:
		pattern, err := s.pattern()
		return isolate(pattern), err
	}
	return nil, errUnsupported("pre-tokenizer", s.Type)
}

func splitInTurn(steps []step) (splitter, error) {
	if len(steps) == 0 {
		return whole, nil
	}
	first, errFirst := newSplitter(steps[0])
	rest, errRest := splitInTurn(steps[1:])
	return first.then(rest), errors.Join(errFirst, errRest)
}

func (s splitter) then(next splitter) splitter {
	return func(text string, yield func(string) bool) bool {
		return s(text, func(word string) bool { return next(word, yield) })
	}
}

func whole(text string, yield func(string) bool) bool { return text == "" || yield(text) }

func splitAtSpaces(text string, yield func(string) bool) bool {
	for word := range strings.FieldsSeq(text) {
		if !yield(word) {
			return false
		}
	}
	return true
}

func splitAtPunctuation(text string, yield func(string) bool) bool {
	start := 0
	for at, r := range text {
		if unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) {
			if !whole(text[start:at], yield) || !yield(string(r)) {
				return false
			}
			start = at + utf8.RuneLen(r)
		}
	}
	return whole(text[start:], yield)
}

func (s step) splitAtMetaspaces(text string, yield func(string) bool) bool {
	text = strings.ReplaceAll(text, " ", s.Replacement)
	if unlessFalse(s.PrefixSpace) && s.PrependScheme != "never" && !strings.HasPrefix(text, s.Replacement) {
		text = s.Replacement + text
	}
	for unlessFalse(s.Split) {
		next := 1 + strings.Index(text[1:], s.Replacement)
		if next == 0 {
			break
		}
		if !yield(text[:next]) {
			return false
		}
		text = text[next:]
	}
	return yield(text)
}

// isolate makes a word of each match, and of what lies between matches.
func isolate(pattern *regexp2.Regexp) splitter {
	return func(text string, yield func(string) bool) bool {
		runes, done := []rune(text), 0
		// Matching fails only by a timeout, and there is none.
		for match, _ := pattern.FindRunesMatch(runes); match != nil; match, _ = pattern.FindNextMatch(match) {
			if !whole(string(runes[done:match.Index]), yield) || !whole(match.String(), yield) {
				return false
			}
			done = match.Index + match.Length
		}
		return whole(string(runes[done:]), yield)
	}
}

// byteLevel spells each byte as a visible character, as the vocabulary does.
func (s step) byteLevel() splitter {
	var letters [256]rune
	spare := rune(len(letters))
	for b := range letters {
		letters[b] = rune(b)
		if b == ' ' || !unicode.IsPrint(rune(b)) {
			letters[b] = spare
			spare++
		}
	}
	words := splitter(whole)
	if unlessFalse(s.UseRegex) {
		words = isolate(regexp2.MustCompile(byteLevelWords, regexp2.None))
	}
	return func(text string, yield func(string) bool) bool {
		if unlessFalse(s.PrefixSpace) && text[0] != ' ' {
			text = " " + text
		}
		return words(text, func(word string) bool {
			spelled := make([]rune, len(word))
			for i := range spelled {
				spelled[i] = letters[word[i]]
			}
			return yield(string(spelled))
		})
	}
}
