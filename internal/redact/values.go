package redact

import (
	"slices"
	"strings"
)

// maxValue bounds how much of one value is judged. A longer unquoted one is removed to its end.
const maxValue = 512

// value is the text that follows a name, a flag or a cue.
type value struct {
	text       string
	start, end int
	quoted     bool
	// cut is true when the value goes on past maxValue.
	cut bool
}

// valueAt reads a quoted string or a bare word at i. A bare word also ends at any of stops.
func (s *scan) valueAt(i int, stops string) value {
	if v, ok := s.quotedAt(i); ok {
		return v
	}
	if hint := strings.IndexAny(window(s.text, i, 80), ">\n"); at(s.text, i) == '<' && hint > 0 && s.text[i+hint] == '>' {
		return value{text: s.text[i : i+hint+1], start: i, end: i + hint + 1} // As in <paste it here>.
	}
	end := i
	for limit := min(i+maxValue, len(s.text)); end < limit && s.inBareValue(end, stops); {
		end++
	}
	if end-i == maxValue {
		return value{text: s.text[i:end], start: i, end: end, cut: true}
	}
	end = i + len(trimPunctuation(s.text[i:end]))
	return value{text: s.text[i:end], start: i, end: end}
}

func (s *scan) inBareValue(i int, stops string) bool {
	c, next := s.lower[i], at(s.lower, i+1)
	switch {
	case c <= ' ' || c >= 0x7f || c == '"' || c == '`' || oneOf(c, stops):
		return false
	case c == '\\':
		return !oneOf(next, `nrt"\`)
	case c == '\'':
		return isAlnum(next)
	case c == '<':
		return next != '/'
	case c == '&' && prefixLength(s.lower[i:], "&amp;", "&quot;", "&#3") > 0:
		return false
	case c == '&' || c == ';' || c == ',':
		// These part pairs, as in a query or a connection string, but may also be in a password.
		nameEnd := skip(s.lower, i+1, 32, func(c byte) bool { return isDotted(c) || c == ' ' })
		return next != '&' && (nameEnd == i+1 || at(s.lower, nameEnd) != '=')
	}
	return true
}

// trimPunctuation drops what belongs to the sentence or the brackets around a word.
func trimPunctuation(word string) string {
	opened := strings.ContainsAny(word, "([{<")
	for word != "" {
		last := word[len(word)-1]
		if !oneOf(last, ".,;:") && (opened || !oneOf(last, ")]}>")) {
			break
		}
		word = word[:len(word)-1]
	}
	return word
}

// quotedAt reads a string in any quotes, which may themselves be escaped inside JSON.
func (s *scan) quotedAt(i int) (value, bool) {
	rest := s.text[i:]
	for _, quotes := range [...][2]string{
		{`"""`, `"""`}, {`'''`, `'''`}, {`\\\"`, `\\\"`}, {`\"`, `\"`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"},
		{"“", "”"}, {"‘", "’"}, {"「", "」"}, {"『", "』"}, {"【", "】"}, {"**", "**"}, {"&quot;", "&quot;"},
	} {
		if !strings.HasPrefix(rest, quotes[0]) {
			continue
		}
		start := i + len(quotes[0])
		for end := start; end < min(start+maxValue, len(s.text)) && s.text[end] != '\n'; end++ {
			if strings.HasPrefix(s.text[end:], quotes[1]) {
				return value{text: s.text[start:end], start: start, end: end, quoted: true}, true
			}
			if s.text[end] == '\\' {
				end++
			}
		}
		if quotes[0] != "**" && s.inBareValueAt(start) { // Cut short, or longer than maxValue.
			return s.valueAt(start, "*'&"), true
		}
	}
	return value{}, false
}

func (s *scan) inBareValueAt(i int) bool {
	return isDotted(at(s.lower, i)) || oneOf(at(s.lower, i), "/$")
}

// remove marks v as a secret.
func (s *scan) remove(v value, kind string) {
	// A long run is followed to its end once, however many cues it holds.
	if v.cut && v.start >= s.longRunStart && v.end <= s.longRunEnd {
		v.end = s.longRunEnd
	} else if v.cut {
		for v.end < len(s.text) && s.inBareValue(v.end, "") {
			v.end++
		}
		s.longRunStart, s.longRunEnd = v.start, v.end
	}
	s.add(v.start, v.end, kind)
}

// literal reports whether v could be a secret itself, rather than stand for one.
func (v value) literal() bool {
	return v.text != "" && !isPlaceholder(v.text) && !isReference(v.text) && (v.quoted || !isCode(v.text))
}

// repeats reports whether v only spells its own name again, as a constant does.
func (v value) repeats(name string) bool {
	words := splitWords(name)
	return v.text == name || strings.HasSuffix(v.text, "."+name) || len(words) > 1 && slices.Equal(words, splitWords(v.text))
}

// unwordly reports whether v has digits or symbols where a word or a term would not.
func (v value) unwordly() bool {
	core := strings.TrimLeft(strings.TrimRight(v.text, "!?"), "*&_")
	odd := has(core, isDigit) || strings.ContainsAny(core, "!@#$%^&*+=~") || looksRandom(core)
	return len(v.text) >= 4 && odd && !isTerm(v.text) && !isEmail(v.text) && !strings.Contains(v.text, " ")
}

// generated reports whether v could be a token of at least this length.
func (v value) generated(length int) bool {
	if len(v.text) < length || !v.literal() || readsAsWords(v.text) || isTerm(v.text) || containsAny(v.text, " ", "://") || !all(v.text, func(c byte) bool { return c < 0x7f }) {
		return false
	}
	return looksRandom(v.text) || isUnspeakable(v.text) || longestRun(v.text, isAlnum) >= 12 && has(v.text, isDigit) && has(v.text, isLetter) && !isIdentifier(v.text)
}

// endsLine reports whether only a comment or closing punctuation follows i on its line.
func (s *scan) endsLine(i int) bool {
	i = skip(s.text, i, 16, func(c byte) bool { return isBlank(c) || oneOf(c, `.,;"'})`) })
	return oneOf(at(s.text, i), "\r\n#") || escapedSpace(s.text, i)
}

// endsClause reports whether the clause ends at i.
func (s *scan) endsClause(i int) bool {
	return s.endsLine(i) || oneOf(at(s.text, i), ".,;)") || prefixLength(s.lower[i:], "。", "，", "；", "！", "）", " (", " and ", " but ", " for ", " on ", " if ", " until ") > 0
}
