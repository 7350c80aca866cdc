package settings

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// key is a setting's name, with that of its table first.
type key []string

func (k key) String() string { return strings.Join(k, ".") }

// within reports whether k is other or lies in that table. Letter case counts only in the folders of `projects`.
func (k key) within(other key) bool {
	for i, part := range other {
		isFolder := i > 0 && strings.EqualFold(other[0], "projects")
		if i >= len(k) || k[i] != part && (isFolder || !strings.EqualFold(k[i], part)) {
			return false
		}
	}
	return true
}

func (k key) is(other key) bool { return len(k) == len(other) && k.within(other) }

// statement is a table's header or a key with its value, and where it stands in the text.
type statement struct {
	key key
	// table is the header that it stands under, or that it is.
	table  key
	header bool
	// broken is true if it is not TOML. Its key is then whatever stands before its "=".
	broken bool
	// start and end enclose its whole lines, and valueStart and valueEnd its value.
	start, end, valueStart, valueEnd int
}

// statements reads the text of a settings file. It reads on after a mistake, so that the mistake can be replaced.
func statements(text string) (all []statement) {
	var table key
	for at := 0; at < len(text); {
		line := text[at:lineEnd(text, at)]
		if isRemark(line) {
			at += len(line)
			continue
		}
		s, ok := statementAt(text, at)
		if !ok {
			s = brokenAt(text, at)
		}
		if s.header {
			table = s.key
		} else {
			s.key = slices.Concat(table, s.key)
		}
		s.table = table
		all, at = append(all, s), s.end
	}
	return all
}

func statementAt(text string, at int) (s statement, ok bool) {
	var parser unstable.Parser
	parser.Reset([]byte(text[at:]))
	if !parser.NextExpression() {
		return s, false
	}
	node := parser.Expression()
	s = statement{start: at, header: node.Kind != unstable.KeyValue}
	for parts := node.Key(); parts.Next(); {
		s.key, s.valueEnd = append(s.key, string(parts.Node().Data)), at+int(parts.Node().Raw.Offset+parts.Node().Raw.Length)
	}
	if !s.header {
		s.valueStart = len(text) - len(strings.TrimLeft(text[s.valueEnd:], " \t="))
		s.valueEnd = at + int(node.Raw.Offset+node.Raw.Length)
	}
	s.end = lineEnd(text, s.valueEnd)
	return s, s.header || isRemark(text[s.valueEnd:s.end])
}

// brokenAt takes the line at an offset, and those after it that can only be the rest of its value.
func brokenAt(text string, at int) statement {
	s := statement{start: at, end: lineEnd(text, at), broken: true}
	name := strings.TrimSpace(text[at:s.end])
	if end := strings.IndexAny(name, "=: \t"); end > 0 {
		name = name[:end]
	}
	s.key = parseKey(name)
	for next := s.end; next < len(text); next = lineEnd(text, next) {
		line := strings.TrimSpace(text[next:lineEnd(text, next)])
		if isRemark(line) {
			continue
		}
		if _, ok := statementAt(text, next); ok || !strings.ContainsAny(line[:1], `"',]}~/`) {
			break
		}
		s.end = lineEnd(text, next)
	}
	return s
}

// parseKey reads a key as it is typed. One that is not TOML is taken whole.
func parseKey(typed string) key {
	if s, ok := statementAt(typed+" = 0", 0); ok && !s.header {
		return s.key
	}
	return key{typed}
}

// isRemark reports whether a line holds nothing, or only a comment.
func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// lineEnd returns the offset after the line that holds an offset.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

func lineNumber(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }
