// Package statement holds the few things that can be told from words alone, in English and
// Chinese: whether two notes are the same, whether one surely replaces another, where a quote
// stands in a turn, and whether a note says more than its evidence.
//
// Judging language is a model's job. Where words are not enough, the answer is the one that
// changes least: a fact that stays too long is shown beside its successor, while one that is
// wrongly retired is gone from sight. Every function is pure.
package statement

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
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

// Same reports whether two texts make the same statement: they have one fingerprint, and differ
// in letter case only where that is a matter of typing.
func Same(a, b string) bool {
	typedSmall := a == strings.ToLower(a) || b == strings.ToLower(b)
	return a == b || Fingerprint(a) == Fingerprint(b) && slices.EqualFunc(read(a).spoken(), read(b).spoken(), func(x, y word) bool {
		return x.raw == y.raw || !x.code && !y.code && isProse(x.raw, typedSmall) && isProse(y.raw, typedSmall)
	})
}

var (
	proseWord = pattern(`^(?:\PL*\pL[\p{Ll}\pM\d'-]*|[\p{Lu}\pM\d']+)$`)
	brand     = pattern(`^\p{Lu}\pL+$`)
)

// isProse is false for an identifier, a path and a format such as YYYY. Someone who types no
// capitals at all means GitHub by github.
func isProse(raw string, typedSmall bool) bool {
	lower := strings.ToLower(raw)
	isFormat := len(raw) > 1 && strings.Trim(lower, lower[:1]) == ""
	return !isFormat && !strings.ContainsAny(raw, "%$") && (proseWord().MatchString(raw) || typedSmall && brand().MatchString(raw))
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
