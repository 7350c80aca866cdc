// Package statement reads English and Chinese statements without a model: whether two say the
// same, whether one changes another, and what a user's turn asks for.
//
// It knows a few hundred function words and no grammar beyond subject, verb and phrases. Where
// that is not enough it gives the answer that changes least: a fact that stays too long is
// shown beside its successor, while one that is wrongly retired is gone from sight.
// Every function is pure, safe for concurrent use, and linear in its input.
package statement

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Fingerprint returns a hex digest that is equal only for the same statement. It ignores letter
// case, spacing, character width and closing punctuation, and nothing else.
// Stores keep fingerprints, so the result for a text must never change.
func Fingerprint(text string) string {
	var canonical strings.Builder
	var last rune
	for field := range strings.FieldsSeq(trimClosing(normalise(text))) {
		first, _ := utf8.DecodeRuneInString(field)
		if canonical.Len() > 0 && spaceMatters(last, first) {
			canonical.WriteByte(' ')
		}
		if !isShortFlag(field) {
			field = strings.ToLower(field)
		}
		canonical.WriteString(field)
		last, _ = utf8.DecodeLastRuneInString(field)
	}
	sum := sha256.Sum256([]byte(canonical.String()))
	return hex.EncodeToString(sum[:16])
}

// normalise folds width and typographic marks. NFKC would also turn 10² into 102.
func normalise(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '\ufeff', '\u200b':
			return -1
		}
		return r
	}, norm.NFC.String(width.Fold.String(text)))
}

// trimClosing drops closing punctuation, but not the dots of "git add ." or "go test ./...".
func trimClosing(text string) string {
	text = strings.TrimSpace(text)
	body := strings.TrimRight(text, ".!?;,。…")
	isArgument := strings.HasPrefix(text[len(body):], ".") &&
		(strings.HasSuffix(body, " ") || strings.HasSuffix(text, "/..") || strings.HasSuffix(text, "/..."))
	if body == "" || isArgument {
		return text
	}
	return body
}

// spaceMatters is false where people type a space or not as they please. Elsewhere it can
// change the meaning: "/ tmp", "1, 500".
func spaceMatters(before, after rune) bool {
	if isUnspaced(before) || isUnspaced(after) {
		return false
	}
	if before == ',' || before == ';' {
		return unicode.IsDigit(after)
	}
	return after != ',' && after != ';'
}

// isShortFlag reports an option such as -R, whose case is its meaning.
func isShortFlag(field string) bool {
	field = strings.Trim(field, "`\"',")
	return len(field) == 2 && field[0] == '-'
}

// isUnspaced reports a character of a script that is written without spaces.
func isUnspaced(r rune) bool {
	return r >= 0x2e80 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("。、ー", r))
}
