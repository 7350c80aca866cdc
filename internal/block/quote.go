package block

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// markup matches the start of whatever could end a block or pass for the host's or the model's
// own framing: our tag, a system tag, or a special token such as <|im_start|>.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[<＜]([\s\p{Cf}]*/?[\s\p{Cf}]*(?:` + tagName + `|system(?:[-_]reminder)?\s*>)|[|｜][\pL\pN_▁]+[|｜]>)`)
})

// Quote makes remembered text safe inside a block. Its later lines are indented, so none can
// pass for an entry, a heading or the closing line.
func Quote(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\r', r == '\v', r == '\f', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case r != '\t' && unicode.IsControl(r), r >= 0xE0000 && r <= 0xE007F:
			// Tag characters are invisible to a person who reviews the note, but a model reads them.
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	if strings.ContainsAny(text, "<＜") {
		text = markup().ReplaceAllString(text, "‹$1")
	}
	return strings.ReplaceAll(text, "\n", "\n    ")
}

// Inline is Quote on one line.
func Inline(text string) string { return strings.Join(strings.Fields(Quote(text)), " ") }
