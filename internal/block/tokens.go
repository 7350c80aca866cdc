package block

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	cutBefore = "… "
	cutAfter  = " … [cut; memory_read has the rest]"
)

// tenths estimates a character's cost in tenths of a token. DeepSeek gives 0.3 for English and 0.6
// for Chinese. Digits, signs and other scripts are counted higher, since a budget is a ceiling.
func tenths(r rune) int {
	switch {
	case r >= utf8.RuneSelf:
		return 3 * utf8.RuneLen(r)
	case r == ' ' || unicode.IsLetter(r):
		return 3
	}
	return 6
}

// Tokens estimates how many tokens a model needs for text.
func Tokens(text string) int {
	var sum int
	for _, r := range text {
		sum += tenths(r)
	}
	return (sum + 9) / 10
}

// Excerpt cuts text to so many tokens, around the place where most focus words stand, and marks the cuts.
func Excerpt(text string, focus []string, tokens int) string {
	if Tokens(text) <= tokens {
		return text
	}
	room := 10 * (tokens - Tokens(cutBefore) - Tokens(cutAfter))
	start := focusStart(text, focus, room/6)
	end := start
	for _, r := range text[start:] {
		room -= tenths(r)
		if room < 0 {
			break
		}
		end += utf8.RuneLen(r)
	}
	excerpt := strings.TrimSpace(text[start:end]) + cutAfter
	if start > 0 {
		excerpt = cutBefore + excerpt
	}
	return excerpt
}

// focusStart returns where the window of about width bytes with the most focus words begins.
func focusStart(text string, focus []string, width int) int {
	if width < 2 || len(focus) == 0 {
		return 0
	}
	best, bestCount := 0, 0
	for start := 0; start < len(text); start += width / 2 {
		window := strings.ToLower(text[start:min(start+width, len(text))])
		var count int
		for _, word := range focus {
			if strings.Contains(window, strings.ToLower(word)) {
				count++
			}
		}
		if count > bestCount {
			best, bestCount = start, count
		}
	}
	// Begin at a word's start where there are words, and never inside a character.
	from := max(0, best-24)
	if space := strings.LastIndexAny(text[from:best], " \n"); space >= 0 {
		return from + space + 1
	}
	for best > 0 && !utf8.RuneStart(text[best]) {
		best--
	}
	return best
}

// Shorten cuts text to so many characters, unless that is 0.
func Shorten(text string, characters int) string {
	if runes := []rune(text); characters > 0 && len(runes) > characters {
		return string(runes[:characters]) + "…"
	}
	return text
}
