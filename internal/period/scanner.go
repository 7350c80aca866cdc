package period

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// scanner reads text whose ASCII letters are in lower case.
type scanner struct {
	text string
	at   int
}

func newScanner(text string) scanner {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b | 0x20
		}
	}
	return scanner{text: string(lower)}
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b && b <= 'z' }

// after returns the next place where a period could start, which is never inside an identifier.
func (s *scanner) after(at int) int {
	if !isDigit(s.text[at]) && !isLetter(s.text[at]) {
		_, size := utf8.DecodeRuneInString(s.text[at:])
		return at + size
	}
	for at < len(s.text) && (isDigit(s.text[at]) || isLetter(s.text[at]) || strings.IndexByte("_-./:", s.text[at]) >= 0) {
		at++
	}
	return at
}

// next returns where the next word starts. Words of one period are at most two spaces apart.
func (s *scanner) next() int {
	at := s.at
	for at < min(len(s.text), s.at+2) && s.text[at] == ' ' {
		at++
	}
	return at
}

// peek returns the next English word, cut short if it is longer than any that matters.
func (s *scanner) peek() string {
	const longest = 16
	start := s.next()
	end := start
	for end < min(len(s.text), start+longest) && (isLetter(s.text[end]) || s.text[end] == '_') {
		end++
	}
	return s.text[start:end]
}

func (s *scanner) skipWord() { s.at = s.next() + len(s.peek()) }

// word reads one of these English words.
func (s *scanner) word(words ...string) bool {
	found := slices.Contains(words, s.peek())
	if found {
		s.skipWord()
	}
	return found
}

// sign reads one of these strings, wherever it ends.
func (s *scanner) sign(signs ...string) bool {
	start := s.at
	s.at = s.next()
	if s.touching(signs...) {
		return true
	}
	s.at = start
	return false
}

// touching is sign with no space before it.
func (s *scanner) touching(signs ...string) bool {
	for _, sign := range signs {
		if strings.HasPrefix(s.text[s.at:], sign) {
			s.at += len(sign)
			return true
		}
	}
	return false
}

// digits reads a number of up to four digits. Its width is 0 if there is none.
func (s *scanner) digits() (value, width int) {
	at := s.next()
	for ; at < len(s.text) && isDigit(s.text[at]); at++ {
		width++
		if width > 4 {
			return 0, 0
		}
		value = value*10 + int(s.text[at]-'0')
	}
	if width > 0 {
		s.at = at
	}
	return value, width
}

// atWordEnd reports whether what was read is not the start of an identifier or a longer number.
func (s *scanner) atWordEnd() bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(s.text[s.at:], "."), ":")
	return rest == "" || !isLetter(rest[0]) && !isDigit(rest[0]) && rest[0] != '_'
}

// beforeClockTime reports whether hours, minutes and seconds follow, as in a line of a log.
func (s *scanner) beforeClockTime() bool {
	rest := s.text[s.next():]
	return len(rest) >= len("12:00:00") && isDigit(rest[0]) && rest[2] == ':' && rest[5] == ':'
}
