package redact

import (
	"slices"
	"strings"
)

// assignment handles a name that a sign gives a value, as in an environment, JSON, YAML, TOML, XML,
// a query, a flag or code. It reports whether that settles the name: a colon may also be prose.
func (s *scan) assignment(n name) bool {
	i, sign := s.signAfter(n)
	if sign == "" {
		return false
	}
	stops := ""
	if oneOf(at(s.text, n.start-1), "?&") {
		stops = "&#"
	}
	if s.namesAccount(n) && s.userAndPassword(i, stops) {
		return true
	}
	v := s.valueAt(i, stops)
	if fallback := s.fallbackAfter(skip(s.text, i, maxName, func(c byte) bool { return !isSpace(c) })); fallback > 0 && !v.quoted {
		v, sign = s.valueAt(fallback, ""), " = "
	}
	if v.literal() && !v.quoted && s.isVariable(n, sign, v) {
		return true
	}
	if !s.holdsSecret(n, sign, v) {
		return sign != ":" && sign != "：" || s.text[n.start:n.end] == "PASS"
	}
	s.remove(v, n.kind)
	return true
}

// namesAccount reports whether a name stands for a user and a password together.
func (s *scan) namesAccount(n name) bool {
	return n.kind == kindSecret && n.vague || strings.HasSuffix(s.text[:n.end], "号密码") || strings.HasSuffix(s.text[:n.end], "_AUTH")
}

// signAfter returns the sign that follows a name, and the offset of the value. A flag's sign is
// " ", and that of a pair such as {"name": …, "value": …} is "=".
func (s *scan) signAfter(n name) (valueStart int, sign string) {
	blanks := func(i int) int { return skip(s.text, i, 32, isBlank) }
	closed := skip(s.text, n.end, 5, func(c byte) bool { return oneOf(c, "\"'`]*") || c == '\\' })
	if strings.HasSuffix(s.text[:closed], `\`) {
		closed--
	}
	i := s.pastHint(blanks(closed))
	if start := max(s.fallbackAfter(n.end), s.declaredDefault(n.end)); start > 0 {
		return start, " = "
	}
	if pair := s.pairedValue(closed); pair > 0 {
		return pair, "="
	}
	if length := prefixLength(s.text[i:], "==", "::", "://"); length > 0 {
		return 0, ""
	}
	if length := prefixLength(s.text[i:], ":=", "=>", "?=", "=", ":", "：", "＝"); length > 0 {
		sign, start := s.text[i:i+length], blanks(i+length)
		if strings.HasPrefix(s.text[start:], "** ") { // The end of a bold label.
			start += len("** ")
		}
		if sign == "=" && (i > closed || start > i+length) {
			if i == closed && !has(s.text[n.start:n.end], isLower) && !oneOf(at(s.text, start), `"'`) && at(s.text, skip(s.text, start, maxName, isWord)) == '=' {
				return i + length, sign // An empty variable before the next one.
			}
			sign = " = "
		}
		return s.pastDeclaration(start), sign
	}
	switch next := at(s.text, i); {
	case next == '>' && i == n.end && oneOf(at(s.text, n.start-1), "<:") && at(s.text, i+1) != '@':
		return i + 1, "="
	case prefixLength(s.text[i:], "› ", "? › ", "? … ") > 0, next == '>' && i == n.end && at(s.text, i+1) == ' ' && at(s.text, n.start-1) == '\n':
		// A program's question.
		return i + prefixLength(s.text[i:], "› ", "? › ", "? … ", "> "), ":"
	case next == '(' && i == n.end, next == ',' && closed > n.end && s.opensCall(n.start):
		if start := skip(s.text, i+1, maxName, isSpace); oneOf(at(s.text, start), `"'`) && !strings.HasPrefix(s.lower[n.start:], "get") {
			return start, "="
		}
	case i > closed && listed(s.text[n.start:n.end], " requirepass masterauth rootpw bindpw ") && s.endsLine(s.valueAt(i, "").end):
		return i, "="
	case i > closed && strings.HasSuffix(s.lower[:n.start], "#define "):
		return i, " = "
	case i > closed && strings.HasSuffix(s.lower[:n.start], " set "): // As in "config set NAME VALUE".
		return i + prefixLength(s.text[i:], "--body ", "-b ", "--value "), " "
	case i > closed && s.text[n.start] == '-' && next != '-' && !strings.HasPrefix(s.lower[n.start:], "--no-"):
		return i, " "
	}
	return 0, ""
}

// opensCall reports whether the quoted name at i is a call's first argument, as in setenv("A", "b").
func (s *scan) opensCall(i int) bool {
	quote := skipBack(s.text, i, maxName, isDotted) - 1
	return oneOf(at(s.text, quote), `"'`) && at(s.text, skipBack(s.text, max(quote, 0), maxName, isSpace)-1) == '('
}

// pairedValue returns the offset of the value in `name: X⏎ value: …`, `key="X" value="…"` and
// `<name>X</name><value>…`, or 0.
func (s *scan) pairedValue(i int) int {
	if closing := prefixLength(s.lower[i:], "</name>", "</key>"); closing > 0 {
		i = skip(s.text, i+closing, 48, isSpace)
		if opening := prefixLength(s.lower[i:], "<value>", "<string>"); opening > 0 {
			return i + opening
		}
		return 0
	}
	i = skip(s.text, i, 48, func(c byte) bool { return isSpace(c) || oneOf(c, `,"\`) })
	if !strings.HasPrefix(s.lower[i:], "value") {
		return 0
	}
	i = skip(s.text, i+len("value"), 4, func(c byte) bool { return oneOf(c, `"\ `) })
	if !oneOf(at(s.text, i), ":=") {
		return 0
	}
	return skip(s.text, i+1, 4, isBlank)
}

// pastDeclaration skips what may stand between a sign and its value: a type, as in `: str = `,
// a shell's default, as in `:-`, or the start of a YAML block.
func (s *scan) pastDeclaration(i int) int {
	if length := prefixLength(s.lower[i:], "str = ", "string = ", "&str = ", "|\n", "|-\n", ">\n", ">-\n", "|\r\n", "|-\r\n", ">-\r\n"); length > 0 {
		return skip(s.text, i+length, 32, isBlank)
	}
	if prefixLength(s.lower[i:], `b"`, "b'", `r"`, "r'", "n'") > 0 || at(s.text, i) == '-' && at(s.text, i-1) == ':' {
		return i + 1
	}
	return i
}

// holdsSecret judges the value that a sign gives a name.
func (s *scan) holdsSecret(n name, sign string, v value) bool {
	if !v.literal() || len(v.text) < 3 {
		return false
	}
	called := s.text[n.start:n.end]
	if v.repeats(called) && (n.kind != kindPassword || !v.unwordly()) {
		return false
	}
	variable := !has(called, isLower) && has(called, isUpper) && sign == "="
	switch {
	case n.vague && n.kind == kindPassword:
		return v.unwordly() && has(v.text, isLetter) && len(v.text) >= 6 && called != "PASS" || variable && !isOrdinaryWord(v.text) && !all(v.text, isDigit)
	case n.vague && n.kind == kindSecret:
		return v.generated(16)
	case n.vague:
		return v.generated(16) && (!isHashOrUUID(v.text) || variable || oneOf(at(s.text, n.start-1), "?&"))
	case n.kind != kindPassword:
		if v.generated(8) || v.unwordly() && len(v.text) >= 8 && has(v.text, isLetter) && !isSlug(v.text) {
			return true
		}
		chosen := n.kind == kindSecret || strings.Contains(s.lower[n.start:n.end], "secret")
		return len(v.text) >= 8 && (variable || v.quoted && chosen && len(called) > len("secret") && strings.Count(v.text, " ") < 4) && !isOrdinaryWord(v.text) && has(v.text, isLetter)
	}
	if !v.quoted && (!v.unwordly() || isIdentifier(v.text) && !has(v.text, isDigit)) && s.inCode(n, sign, v) {
		return false
	}
	return s.holdsPassword(called, sign, v)
}

// isVariable reports whether a bare value is a name in a program, even one with a number in it.
func (s *scan) isVariable(n name, sign string, v value) bool {
	if !all(v.text, func(c byte) bool { return isAlnum(c) || oneOf(c, "_.") }) || isDigit(v.text[0]) || longestRun(v.text, isDigit) > 1 || switches(v.text) > 2+len(v.text)/4 {
		return false
	}
	before := s.lower[skipBack(s.lower, n.start, maxName, inLine):n.start]
	next, words := at(s.text, v.end), splitWords(v.text)
	switch {
	case sign == " = " && strings.Contains(s.text[n.end:v.start], "]") && at(s.text, n.start-2) == '[' && isAlnum(at(s.text, n.start-3)):
		return !looksRandom(v.text) // An index is assigned to.
	case sign == ":" && isUpper(v.text[0]) && (n.kind != kindPassword || isLetter(v.text[len(v.text)-1])) && len(words) > 1 && (readsAsWords(v.text) || !looksRandom(v.text)):
		// A type.
		return next == ';' || strings.HasPrefix(s.text[v.end:], " | ") || n.kind != kindPassword && oneOf(next, ",)")
	case sign == "=" && oneOf(next, ",)") && all(v.text, isLower) && isLower(s.text[n.start]):
		// An argument is given by its name. A program that prints an object has capitals in the object's name.
		call, _, open := strings.Cut(before, "(")
		return open && call != "" && isWord(call[len(call)-1]) && isLower(at(s.text, skipBack(s.text, n.start-len(before)+len(call), maxName, isWord)))
	}
	// A name for a secret, as a field or where an expression ends. A password such as "MyPassword1" has a capital first.
	namesSecret := len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { kind, _ := classify("", word); return kind != "" && len(word) >= 3 })
	isField := strings.Contains(v.text, ".") && sign == " = "
	return namesSecret && (n.kind != kindPassword || isLower(v.text[0])) && (isField || oneOf(next, ";,") && s.endsLine(v.end) && sign != "=")
}

// inCode reports whether a plain word is a variable or a type here, by the syntax around it.
func (s *scan) inCode(n name, sign string, v value) bool {
	before := s.lower[skipBack(s.lower, n.start, maxName, inLine):n.start]
	switch sign {
	case ":=":
		return has(s.text[n.start:n.end], isLower) // A Makefile's variables are in capitals.
	case ":":
		return oneOf(at(s.text, v.end), ";)") || strings.HasSuffix(before, ":")
	case " = ", "=>":
		// A setting's name starts its line. Code declares it, indexes by it, or ends the statement.
		before = strings.TrimSpace(before)
		return at(s.text, v.end) == ';' || len(v.text) < 4 || strings.Contains(s.text[n.end:v.start], "]") || strings.HasSuffix(before, ",") ||
			listed(before, " const let var val $ @ ") || listed(before[strings.LastIndexByte(before, ' ')+1:], " self. this. ") || len(before) == 2 && before[1] == '.'
	}
	return false
}

func (s *scan) holdsPassword(called, sign string, v value) bool {
	if first, _, several := strings.Cut(v.text, "|"); several && isOrdinaryWord(first) || v.quoted && strings.HasSuffix(strings.TrimSpace(v.text), ":") {
		return false // A list of rules or types, or a question.
	}
	if v.unwordly() {
		return true
	}
	lower := strings.ToLower(v.text)
	// Prose may say "password: forgotten", but a setting's "password=fishing" means it.
	describes := listed(lower, ordinaryWords) || sign != "=" && !v.quoted && isOrdinaryWord(lower)
	if describes || listed(lower, " kennwort passwort senha wachtwoord ") || isTerm(v.text) || all(v.text, isDigit) || !has(v.text, isAlnum) || strings.EqualFold(called, "pin") {
		return false
	}
	if v.quoted && strings.HasPrefix(v.text, "+") {
		return false
	}
	if v.quoted { // A label or a message mentions the word; a password seldom does.
		return !strings.Contains(lower, " ") && v.text[0] < 0x80 || !containsAny(lower, "pass", "required", "must", "enter", "invalid") && v.text[0] < 0x80
	}
	if isIdentifier(v.text) && containsAny(lower, "pass", "pw") && has(called, isLower) && (sign != ":" || has(v.text, isUpper)) || listed(lower, " pwd pw ") {
		return false
	}
	switch sign {
	case "=":
		return true
	case " ":
		return strings.HasPrefix(called, "--") && (s.endsLine(v.end) || strings.HasPrefix(s.text[v.end:], " -"))
	case ":", "：":
		// A comma after a bare word ends a field of an object in code.
		return s.endsLine(v.end) && at(s.text, v.end) != ','
	}
	return s.endsLine(v.end) && !isIdentifier(v.text)
}

// isSlug reports whether text is words and numbers joined by signs, as resources are named.
func isSlug(text string) bool {
	return strings.ContainsAny(text, "-_/") && all(text, func(c byte) bool { return isDotted(c) || c == '/' }) && !has(text, isUpper) && switches(text) < 2
}

func isHashOrUUID(text string) bool {
	if len(text) == 36 && strings.Count(text, "-") == 4 {
		text = strings.ReplaceAll(text, "-", "")
		return all(text, isHex)
	}
	return len(text) == 40 && all(text, isHex)
}
