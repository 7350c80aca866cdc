package statement

import (
	"slices"
	"strings"
	"unicode"
)

var (
	pleasantry = pattern(`^(?:(?:ok|okay|yes|yeah|yep|no|sure|please|thanks|thank you|great|good|nice|cool|perfect|hi|hello|and|now|then|just|` +
		`continue|carry on|go on|go ahead|keep going|keep it up|proceed|do it|try again|let's go|take care|take your time|` +
		`lgtm|thx|ty|k|kk|got it|(?:sounds|looks) (?:good|great|fine|right)|a lot|(?:so|very) much|awesome|cheers|right|fine|done|next|` +
		`never ?mind|no (?:problem|worries)|don'?t (?:worry|bother)(?: about (?:it|that))?|` +
		`收到|明白|知道|没问题|不错|很好|对|是的|多谢|感谢|好的?|行|可以|嗯|谢谢你?|请|继续|吧|了|麻烦你?|辛苦)[ ,.!。]*)*$`)
	progress = pattern(`\b(?:i(?:'ll| will| am going to|'m going to)|let me|(?:it|that|this|everything)(?:'s| is) (?:fine|ok|okay|good) now)\b` +
		`|我(?:会|将|来|这就|马上|先去)|让我|现在(?:好了|正常了|没问题了)`)
)

// Substantial reports whether the user wrote more than pleasantries and pasted text.
func Substantial(userTurn string) bool {
	return slices.ContainsFunc(ownSentences(userTurn, func(string) bool { return false }), func(sentence string) bool {
		return strings.ContainsFunc(sentence, unicode.IsLetter) && !isPleasantry(sentence)
	})
}

func isPleasantry(sentence string) bool {
	return pleasantry().MatchString(strings.TrimRightFunc(plain(sentence), func(r rune) bool { return !unicode.IsLetter(r) }))
}

// Passing reports whether a note is not worth keeping, whatever supports it: a question, a
// pleasantry, a promise, or too few words to stand alone. Small models propose all of these.
func Passing(note string) bool {
	text := plain(note)
	return pleasantry().MatchString(text) || question().MatchString(text) || progress().MatchString(text) ||
		len(read(note).spoken()) < 2 || len(read(note).stems()) == 0 || oneTask().MatchString(text)
}
