package redact

import "strings"

// maxDeclaration is how far, in bytes, a default may stand from the name that it is declared for.
const maxDeclaration = 480

// fallbackAfter returns the offset of the string that an expression ending at i falls back on,
// as in `env.X || "…"`, or 0.
func (s *scan) fallbackAfter(i int) int {
	if i = skip(s.text, i, 4, func(c byte) bool { return oneOf(c, `"')]`) }); oneOf(at(s.text, i-1), `"'`) {
		return 0 // One of several strings.
	}
	i = skip(s.text, i, 32, isSpace)
	operator := prefixLength(s.text[i:], "||=", "??=", "||", "??", "?:", "or ", ".unwrap_or(", ".orElse(", ".getOrElse(")
	if i = skip(s.text, i+operator, 32, isSpace); operator == 0 || !oneOf(at(s.text, i), "\"'`") {
		return 0
	}
	return i
}

// declaredDefault returns the offset of the default in a declaration whose quoted name ends at i,
// as in Terraform's `variable "X" { default = "…" }` and in `add_argument("--x", default="…")`, or 0.
func (s *scan) declaredDefault(i int) int {
	var closing string
	switch rest := s.text[i:]; {
	case strings.HasPrefix(rest, `" {`):
		closing = "}"
	case prefixLength(rest, `",`, `',`) > 0:
		closing = ")"
	default:
		return 0
	}
	body, _, _ := strings.Cut(window(s.lower, i, maxDeclaration), closing)
	for offset := range occurrences(body, "default") {
		sign := skip(s.text, i+offset+len("default"), 16, isBlank)
		if start := skip(s.text, sign+1, 4, isBlank); at(s.text, sign) == '=' && oneOf(at(s.text, start), `"'`) {
			return start
		}
	}
	return 0
}

// pastHint returns the offset of the colon in a program's question, such as "Secret Key [None]:", and otherwise i.
func (s *scan) pastHint(i int) int {
	if at(s.text, i) != '[' || at(s.text, i-1) != ' ' {
		return i
	}
	if end := skip(s.text, i, maxName, func(c byte) bool { return !oneOf(c, "]\n") }); strings.HasPrefix(s.text[end:], "]:") {
		return end + 1
	}
	return i
}

// fallback finds a secret that is not assigned to its name but stands further on in its declaration:
// a default, the last of several alternatives, or a value in the block under it. So far from the
// name, the value has to look like a secret by itself.
func (s *scan) fallback(n name) {
	end := s.declarationEnd(n)
	take := func(v value) {
		chosen := n.kind == kindPassword && len(v.text) >= 8 && v.literal() && v.unwordly() && has(v.text, isDigit) && has(v.text, isLetter) &&
			!isSlug(v.text) && !containsAny(v.text, "/", "\\", "[", "{")
		if v.start < end && (chosen || v.generated(16) && !isSlug(v.text)) {
			s.remove(v, n.kind)
		}
	}
	for _, cue := range [...]string{"default", "value", "||", "??", "unwrap_or", `" -> `} {
		for offset := range occurrences(s.lower[n.end:end], cue) {
			i := n.end + offset + len(cue)
			if isLetter(cue[0]) {
				i = skip(s.text, skip(s.text, i, 8, isWord), 1, func(c byte) bool { return c == '"' })
			}
			start := skip(s.text, i, 24, func(c byte) bool { return oneOf(c, " (:=|_") })
			// YAML needs no quotes, but gives the value a line of its own.
			if v := s.valueAt(start, ""); v.quoted || at(s.text, i) == ':' && oneOf(at(s.text, v.end), "\r\n") {
				take(v)
			}
		}
	}
	// A type may stand before the sign, and a call that reads a variable before what it falls back on.
	rest := window(s.text, n.end, min(maxName, end-n.end))
	if typed, _, found := strings.Cut(rest, " = "); found && all(typed, func(c byte) bool { return isDotted(c) || oneOf(c, " :[]<>|?&") }) && strings.Count(typed, " ") < 4 {
		if v := s.valueAt(n.end+len(typed)+len(" = "), ""); v.quoted {
			take(v)
		}
	}
	if length := prefixLength(rest, `"), `, `'), `, `") { `, `') { `); length > 0 {
		if v := s.valueAt(n.end+length, ""); v.quoted && at(s.text, v.end+1) != ':' {
			take(v)
		}
	}
}

// declarationEnd returns where what is said of a name ends: with its line and those that stand
// further in, or at the comma or bracket that ends its field.
func (s *scan) declarationEnd(n name) int {
	// Prose goes on with a word, where a declaration has a sign or a quote, or at most a type between.
	next := skip(s.text, skip(s.text, n.end, 1, isBlank), 16, isLetter)
	if next > n.end && !oneOf(at(s.text, next), "{=|?") && !strings.HasPrefix(s.text[next:], " = ") {
		return n.end
	}
	line := s.lineStart(n.start)
	indent, depth := skip(s.text, line, maxName, isBlank)-line, 0
	// A name that is an argument is declared by the rest of the call.
	if s.opensCall(n.start) {
		depth, indent = 1, -1
	}
	end := min(n.end+maxDeclaration, len(s.text))
	for i := n.end; i < end; i++ {
		switch c := s.text[i]; {
		case oneOf(c, "([{"):
			depth++
		case oneOf(c, ")]}"):
			if depth--; depth <= 0 && indent < 0 {
				indent = maxName
			}
		case oneOf(c, ";,") && depth == 0 && at(s.text, i-1) != ')', c == '\n' && skip(s.text, i+1, maxName, isBlank)-i-1 <= indent:
			return i
		}
	}
	return end
}
