package redact

import "strings"

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return isBlank(c) || c == '\r' || c == '\n' }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// at returns text[i], or a newline outside the text, whose ends are ends of a line.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

// skip returns the offset after at most limit bytes from i that all pass.
func skip(text string, i, limit int, pass func(byte) bool) int {
	for end := min(len(text), i+limit); i < end && pass(text[i]); {
		i++
	}
	return i
}

// skipBack is skip towards the start of the text.
func skipBack(text string, i, limit int, pass func(byte) bool) int {
	for end := max(0, i-limit); i > end && pass(text[i-1]); {
		i--
	}
	return i
}

func all(text string, pass func(byte) bool) bool { return skip(text, 0, len(text), pass) == len(text) }

func has(text string, pass func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !pass(c) })
}

// window returns at most size bytes of text from i.
func window(text string, i, size int) string { return text[min(i, len(text)):min(i+size, len(text))] }

// prefixLength returns the length of the first of prefixes that starts text, or 0.
func prefixLength(text string, prefixes ...string) int {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return len(prefix)
		}
	}
	return 0
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// listed reports whether word is in a list that has a space before and after every word.
func listed(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// startsWord reports whether a word can start at i: after a separator, written plainly or escaped.
func startsWord(text string, i int) bool {
	return !isAlnum(at(text, i-1)) || escapedSpace(text, i-2) || at(text, i-3) == '%' && isHex(at(text, i-2))
}

// escapedSpace reports whether a JSON string's \n, \r or \t stands at i.
func escapedSpace(text string, i int) bool { return at(text, i) == '\\' && oneOf(at(text, i+1), "nrt") }
