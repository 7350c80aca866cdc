package redact

import "strings"

// maxManifest is how far, in bytes, a Kubernetes object's kind may stand from its data.
const maxManifest = 8 << 10

// manifests finds the values of a Kubernetes Secret, in YAML or JSON, whatever they are called.
func (s *scan) manifests() {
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
		end := skip(s.text, start, maxValue, isDotted)
		colon := skip(s.text, end, 1, func(c byte) bool { return c == '"' })
		if end == start || at(s.text, colon) != ':' || !braces && indent(start) <= indent(field.start) {
			return
		}
		v := s.valueAt(skip(s.text, colon+1, maxName, isBlank), "")
		encoded := s.text[field.start] == 'd' && len(v.text) >= 4 && all(v.text, isBase64)
		if encoded || v.literal() && v.unwordly() && len(v.text) >= 6 && has(v.text, isLetter) && !isSlug(v.text) {
			s.remove(v, kindSecret)
		}
		i = skip(s.text, v.end, maxKeyBlock, func(c byte) bool { return c != '\n' && (!braces || !oneOf(c, ",}")) })
		if !braces {
			// A value may go on over lines that stand further in.
			for next := skip(s.text, i, maxName, isSpace); next > i && indent(next) > indent(start); next = skip(s.text, i, maxName, isSpace) {
				i = skip(s.text, next, maxKeyBlock, inLine)
			}
		}
	}
}
