package redact

import "strings"

// maxManifest is how far, in bytes, a Kubernetes object's kind may stand from its data.
const maxManifest = 8 << 10

// manifests finds the values of a Kubernetes Secret, in YAML or JSON, whatever they are called.
func (s *scan) manifests() {
	for i := range occurrences(s.text, "--from-literal") {
		key := skip(s.text, i+len("--from-literal"), 2, func(c byte) bool { return oneOf(c, `= "'`) })
		if sign := skip(s.text, key, maxName, isDotted); at(s.text, sign) == '=' && s.runs(i, "secret") {
			s.secretValue(s.valueAt(sign+1, ""), false)
		}
	}
	done := 0
	for i := range occurrences(s.text, "kind") {
		v := s.valueAt(skip(s.text, i+len("kind"), 3, func(c byte) bool { return oneOf(c, `": `) }), ",")
		if v.text != "Secret" || !strings.Contains(s.text[i:v.start], ":") {
			continue
		}
		start := max(done, i-maxManifest)
		if start > i {
			continue
		}
		// The object begins at its apiVersion or its document, and ends at the next.
		start += max(strings.LastIndex(s.text[start:i], "\n---"), strings.LastIndex(s.text[start:i], "apiVersion"), 0)
		rest := window(s.text, v.end, maxManifest)
		for _, next := range [...]string{"\n---", "- apiVersion", "\napiVersion", "kind:", `"kind"`} {
			if before, _, _ := strings.Cut(rest, next); strings.Contains(before, "\n  ") || next == "\n---" {
				rest = before
			}
		}
		done = v.end + len(rest)
		for offset := range occurrences(s.lower[start:done], "data") {
			if name := s.nameAround(start + offset); listed(s.text[name.start:name.end], " data stringData ") {
				s.secretData(name)
			}
		}
	}
}

// secretData handles the pairs under "data", which are base64, or under "stringData".
func (s *scan) secretData(field name) {
	indent := func(i int) int { return i - skipBack(s.text, i, maxName, func(c byte) bool { return c != '\n' }) }
	i := skip(s.text, field.end, 4, func(c byte) bool { return oneOf(c, `": `) })
	braces := at(s.text, i) == '{'
	for {
		start := skip(s.text, i, maxName, func(c byte) bool { return isSpace(c) || oneOf(c, `{,"'`) })
		if at(s.text, start) == '#' {
			i = skip(s.text, start, maxValue, inLine)
			continue
		}
		end := skip(s.text, start, maxValue, isDotted)
		colon := skip(s.text, end, 1, func(c byte) bool { return c == '"' })
		if end == start || at(s.text, colon) != ':' || !braces && indent(start) <= indent(field.start) {
			return
		}
		encoded := s.text[field.start] == 'd'
		v := s.valueAt(skip(s.text, colon+1, maxName, isBlank), "")
		s.secretValue(v, encoded)
		i = skip(s.text, v.end, maxKeyBlock, func(c byte) bool { return c != '\n' && (!braces || !oneOf(c, ",}")) })
		if !braces {
			// A value may go on over lines that stand further in.
			for next := skip(s.text, i, maxName, isSpace); next > i && indent(next) > indent(start); next = skip(s.text, i, maxName, isSpace) {
				if line := s.valueAt(next, ""); encoded {
					s.secretValue(line, encoded)
				}
				i = skip(s.text, next, maxKeyBlock, inLine)
			}
		}
	}
}

// secretValue judges one value of a Secret. One that is not encoded may be a user's name or a port.
func (s *scan) secretValue(v value, encoded bool) {
	if encoded && len(v.text) >= 4 && all(v.text, isBase64) || v.literal() && v.unwordly() && len(v.text) >= 6 && has(v.text, isLetter) && !isSlug(v.text) {
		s.remove(v, kindSecret)
	}
}
