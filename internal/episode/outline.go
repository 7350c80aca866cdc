package episode

import (
	"slices"
	"strings"

	"bowhead/internal/prose"
)

// The depths of lines that are no items. An item's depth is its indentation, and a heading's its rank less headingDepth.
const headingDepth, boldDepth, paragraphDepth = 10, -2, -1

// longestLead is the most, in bytes, that an item of a list brings along to make sense alone.
const longestLead = 160

// outline is the headings, paragraph and items that a line of Markdown stands under, the outermost first.
type outline []level

type level struct {
	depth int
	text  string
}

// above returns the levels that a line of some depth stands under.
func (o outline) above(depth int) outline {
	for len(o) > 0 && o[len(o)-1].depth >= depth {
		o = o[:len(o)-1]
	}
	return o
}

// depthOf takes what stands on a line before its words.
func depthOf(prefix string, isBold bool) int {
	marker := strings.TrimLeft(prefix, " \t")
	switch {
	case strings.HasPrefix(marker, "#"):
		return strings.Count(marker, "#") - headingDepth
	case prefix != "":
		return len(prefix) - len(marker)
	case isBold:
		return boldDepth
	}
	return paragraphDepth
}

// lead returns the words that an item at the end of the outline completes, or "".
func (o outline) lead() string {
	if len(o) == 0 {
		return ""
	}
	parent := o[len(o)-1]
	sentences := prose.Sentences(parent.text)
	if len(sentences) == 0 || parent.depth == paragraphDepth && !leadsOn(parent.text) {
		return ""
	}
	lead := strings.TrimRight(sentences[len(sentences)-1], ":：.")
	if len(lead) > longestLead || isFiller(lead) || announces(lead) {
		return ""
	}
	return lead
}

func leadsOn(text string) bool { return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") }

// fileIn returns whether a sentence speaks of a file, and whether of another of some files. One that names none speaks
// of those in the nearest line above it that does.
func (s sentence) fileIn(file string, files []string) (own, other bool) {
	for i := len(s.above); i >= 0 && !own && !other; i-- {
		text := s.text
		if i < len(s.above) {
			text = s.above[i].text
		}
		own, other = namesFile(text, file), slices.ContainsFunc(files, func(f string) bool { return f != file && namesFile(text, f) })
	}
	return own, other && !own
}

// namesFile reports whether a text has a file's path, or the end of it. "api/types.go" is not "web/types.go".
func namesFile(text, file string) bool {
	base := file[strings.LastIndexByte(file, '/')+1:]
	for base != "" {
		at := strings.Index(text, base)
		if at < 0 {
			break
		}
		named := text[strings.LastIndexFunc(text[:at], endsPath)+1 : at+len(base)]
		if strings.HasSuffix("/"+file, "/"+strings.TrimPrefix(named, "./")) || strings.HasSuffix(named, "/"+file) {
			return true
		}
		text = text[at+len(base):]
	}
	return false
}

func endsPath(r rune) bool { return r <= ' ' || strings.ContainsRune("`'\"([*@,", r) }
