package redact

import (
	"html"
	"sort"
	"strconv"
	"strings"
)

// reading is a text with one disguise taken off, and the way back to the original.
type reading struct {
	text string
	// under is the reading that this one was made from, or nil if that is the original.
	under   *reading
	changes []change
	// reach is how far from a change, in bytes, a secret that it hid may stand.
	reach int
}

// change is where a disguised form was, and where what it stands for now is.
type change struct{ was, is span }

// disguise reads the form that starts at text[0]. It returns its length, or 0 if there is none, and what it stands for.
type disguise func(text string) (length int, plain string)

// readings returns text with one more disguise taken off each time, as far as those differ.
func readings(text string) (all []*reading) {
	var under *reading
	for _, layer := range [...]struct {
		initials string
		read     disguise
		reach    int
	}{{"\x1b\\^#E[", colourCode, maxKeyBlock}, {"%&\\+", escapeCode(text), 0}, {"\n", gutters(), maxDeclaration}} {
		if plain, changes := without(text, layer.initials, layer.read); changes != nil {
			text, under = plain, &reading{plain, under, changes, layer.reach}
			all = append(all, under)
		}
	}
	return all
}

// without takes off a disguise whose forms start with one of initials.
func without(text, initials string, read disguise) (plain string, changes []change) {
	var out strings.Builder
	kept := 0
	for i := 0; ; {
		next := strings.IndexAny(text[i:], initials)
		if i == 0 && next > 0 && initials == "\n" { // The first of several lines has no newline before it.
			next = 0
		}
		if next < 0 {
			break
		}
		i += next
		length, stands := read(text[i:])
		if length > 0 {
			out.WriteString(text[kept:i])
			kept = i + length
			changes = append(changes, change{was: span{start: i, end: kept}, is: span{start: out.Len(), end: out.Len() + len(stands)}})
			out.WriteString(stands)
		}
		i += max(length, 1)
	}
	if changes != nil {
		out.WriteString(text[kept:])
	}
	return out.String(), changes
}

// news returns the runs of lines that are within reach of a change. The rest has been read already.
func (r *reading) news() (runs []span) {
	for _, c := range r.changes {
		from, to := max(c.is.start-r.reach, 0), min(c.is.end+r.reach, len(r.text))
		if last := len(runs) - 1; last < 0 || from > runs[last].end && strings.Count(r.text[runs[last].end:from], "\n") > 1 {
			runs = append(runs, span{start: strings.LastIndexByte(r.text[:from], '\n') + 1})
		}
		if last := &runs[len(runs)-1]; to >= last.end {
			last.end = skip(r.text, to, len(r.text), inLine)
		}
	}
	return runs
}

func (r *reading) original(s span) span {
	for ; r != nil; r = r.under {
		s.start, s.end = r.standsFor(s.start).start, r.standsFor(s.end-1).end
	}
	return s
}

// standsFor returns what the byte at i was before the disguise was taken off.
func (r *reading) standsFor(i int) span {
	if begun := sort.Search(len(r.changes), func(k int) bool { return r.changes[k].is.start > i }); begun > 0 {
		c := r.changes[begun-1]
		if i < c.is.end {
			return c.was
		}
		i += c.was.end - c.is.end
	}
	return span{start: i, end: i + 1}
}

// colourCode reads a terminal's control sequence, raw or as logs and JSON spell it.
func colourCode(text string) (length int, plain string) {
	start := prefixLength(text, "\x1b", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, `\e`, "^[", "#033", "ESC")
	if start > 0 && strings.HasPrefix(text[start:], "(B") {
		return start + len("(B"), ""
	}
	if at(text, start) != '[' {
		return 0, ""
	}
	end := skip(text, start+1, 32, func(c byte) bool { return isDigit(c) || oneOf(c, ";:?") })
	// A clipboard may drop the escape character, and then only a colour can be told from an index.
	if !isLetter(at(text, end)) || start == 0 && (text[end] != 'm' || end == 1) {
		return 0, ""
	}
	return end + 1, ""
}

// escapeCode returns the disguise of an ASCII character that a URL, a form, HTML or a JSON string has escaped.
func escapeCode(whole string) disguise {
	// Only a form writes a space as "+", and it shows itself by one after an escaped sign.
	inForm := containsAny(whole, "%3A+", "%3D+", "%2C+")
	return func(text string) (length int, plain string) {
		switch text[0] {
		case '+':
			if inForm {
				return 1, " "
			}
		case '&':
			entity := window(text, 0, 8)
			entity = entity[:strings.IndexByte(entity, ';')+1]
			if plain = html.UnescapeString(entity); len(plain) == 1 {
				return len(entity), plain
			}
		case '%':
			// A redirect may have escaped it again.
			if length, plain = hexCode(text, "%25"); length > 0 {
				return length, plain
			}
			return hexCode(text, "%")
		default:
			if i := strings.IndexByte(`n"\`, at(text, 1)); i >= 0 {
				return 2, "\n\"\\"[i : i+1]
			}
			return hexCode(text, `\u00`, `\x`)
		}
		return 0, ""
	}
}

// hexCode reads a character that is written as one of these starts and two hexadecimal digits.
func hexCode(text string, starts ...string) (length int, plain string) {
	start := prefixLength(text, starts...)
	if start == 0 || !isHex(at(text, start)) || !isHex(at(text, start+1)) {
		return 0, ""
	}
	code, _ := strconv.ParseUint(text[start:start+2], 16, 8)
	if code < ' ' && code != '\n' || code > '~' {
		return 0, ""
	}
	return start + 2, string(rune(code))
}
