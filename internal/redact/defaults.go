package redact

import "strings"

// maxDeclaration is how far, in bytes, a default may stand from the name that it is declared for.
const maxDeclaration = 320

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
