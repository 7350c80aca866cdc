package statement

import (
	"regexp"
	"strings"
	"sync"

	"bowhead/internal/prose"
)

// pattern compiles an expression on first use.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// ownSentences returns the sentences that the user wrote. One that ends in a colon keeps the
// list under it, which holds its meaning.
func ownSentences(turn string, keepsList func(sentence string) bool) []string {
	var sentences []string
	lines := prose.OwnLines(turn)
	for i := 0; i < len(lines); i++ {
		own := prose.Sentences(turn[lines[i].Start:lines[i].End])
		if len(own) == 0 {
			continue
		}
		if last := own[len(own)-1]; endsInColon(last) && keepsList(last) {
			start := lines[i].End - len(last)
			for i+1 < len(lines) && lines[i+1].Listed && lines[i+1].Start-lines[i].End < 16 {
				i++
			}
			own[len(own)-1] = turn[start:lines[i].End]
		}
		sentences = append(sentences, own...)
	}
	return sentences
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// plain prepares a sentence for matching against patterns.
func plain(sentence string) string {
	return strings.ToLower(strings.ReplaceAll(normalise(sentence), "**", ""))
}
