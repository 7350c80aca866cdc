package redact

import (
	"strconv"
	"strings"
)

// reading is a text with one disguise taken off, and the way back to the original.
type reading struct {
	text string
	// starts and ends hold, for each byte, what it stands for in the original. They are nil in the original itself.
	starts, ends []int32
}

// disguise reads the form that starts at text[0]. It returns its length, or 0 if there is none, and what it stands for.
type disguise func(text string) (length int, plain string)

// readings returns text as it is, then as a terminal shows it, then percent-decoded, as far as those differ.
func readings(text string) []reading {
	all := []reading{{text: text}}
	if plain, changed := all[0].without("\x1b\\^", colourCode); changed {
		all = append(all, plain)
	}
	if plain, changed := all[len(all)-1].without("%", percentCode); changed {
		all = append(all, plain)
	}
	return all
}

// without takes off a disguise whose forms start with one of initials.
func (r reading) without(initials string, read disguise) (plain reading, changed bool) {
	var text strings.Builder
	kept := 0
	keep := func(end int) {
		text.WriteString(r.text[kept:end])
		for ; kept < end; kept++ {
			plain.standsFor(r.original(span{start: kept, end: kept + 1}))
		}
	}
	for i := 0; ; {
		next := strings.IndexAny(r.text[i:], initials)
		if next < 0 {
			break
		}
		i += next
		length, stands := read(r.text[i:])
		if length > 0 {
			keep(i)
			text.WriteString(stands)
			if stands != "" {
				plain.standsFor(r.original(span{start: i, end: i + length}))
			}
			kept, changed = i+length, true
		}
		i += max(length, 1)
	}
	if changed {
		keep(len(r.text))
	}
	plain.text = text.String()
	return plain, changed
}

func (r *reading) standsFor(s span) {
	r.starts, r.ends = append(r.starts, int32(s.start)), append(r.ends, int32(s.end))
}

func (r reading) original(s span) span {
	if r.starts != nil {
		s.start, s.end = int(r.starts[s.start]), int(r.ends[s.end-1])
	}
	return s
}

// colourCode reads a terminal's control sequence, raw or as logs and JSON spell it.
func colourCode(text string) (length int, plain string) {
	start := prefixLength(text, "\x1b", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, `\e`, "^[")
	if start > 0 && strings.HasPrefix(text[start:], "(B") {
		return start + len("(B"), ""
	}
	if start == 0 || at(text, start) != '[' {
		return 0, ""
	}
	end := skip(text, start+1, 32, func(c byte) bool { return isDigit(c) || oneOf(c, ";:?") })
	if !isLetter(at(text, end)) {
		return 0, ""
	}
	return end + 1, ""
}

// percentCode reads an escaped ASCII character of a URL, which a redirect may have escaped again.
func percentCode(text string) (length int, plain string) {
	start := 1
	if strings.HasPrefix(text, "%25") && isHex(at(text, 3)) && isHex(at(text, 4)) {
		start = len("%25")
	}
	if !isHex(at(text, start)) || !isHex(at(text, start+1)) {
		return 0, ""
	}
	code, _ := strconv.ParseUint(text[start:start+2], 16, 8)
	if code < ' ' && code != '\n' || code > '~' {
		return 0, ""
	}
	return start + 2, string(rune(code))
}
