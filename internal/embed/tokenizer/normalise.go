package tokenizer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode"

	"github.com/dlclark/regexp2"
	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
)

type normaliser func(string) string

func newNormaliser(s step) (normaliser, error) {
	switch s.Type {
	case "", "Sequence":
		return normaliseInTurn(s.Normalisers)
	case "NFC":
		return norm.NFC.String, nil
	case "NFKC":
		return norm.NFKC.String, nil
	case "Lowercase":
		return lower, nil
	case "BertNormalizer":
		return s.normaliseForBERT, nil
	case "Strip":
		return s.strip, nil
	case "Precompiled":
		return newCharmap(s.Charmap)
	case "Replace":
		pattern, err := s.pattern()
		return func(text string) string {
			// Matching fails only by a timeout, and there is none.
			text, _ = pattern.ReplaceFunc(text, func(regexp2.Match) string { return s.Content }, -1, -1)
			return text
		}, err
	}
	return nil, errUnsupported("normalizer", s.Type)
}

func normaliseInTurn(steps []step) (normaliser, error) {
	if len(steps) == 0 {
		return func(text string) string { return text }, nil
	}
	first, errFirst := newNormaliser(steps[0])
	rest, errRest := normaliseInTurn(steps[1:])
	return func(text string) string { return rest(first(text)) }, errors.Join(errFirst, errRest)
}

// lower spells out the one letter whose lower case is two characters.
func lower(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }

func (s step) strip(text string) string {
	if s.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if s.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

func (s step) normaliseForBERT(text string) string {
	var out strings.Builder
	for _, r := range text {
		control := r == '\uFFFD' || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && !strings.ContainsRune("\t\n\r", r)
		switch {
		case s.CleanText && control:
		case s.CleanText && unicode.IsSpace(r):
			out.WriteByte(' ')
		case s.SpaceChinese && isChineseForBERT(r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	text = out.String()
	if s.StripAccents == nil && s.Lowercase || s.StripAccents != nil && *s.StripAccents {
		text = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if s.Lowercase {
		return lower(text)
	}
	return text
}

// isChineseForBERT has the ranges that BERT was trained with, which are not quite unicode.Han.
func isChineseForBERT(r rune) bool {
	for _, span := range [...][2]rune{
		{0x3400, 0x4DBF}, {0x4E00, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x2A6DF},
		{0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
	} {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}

// charmap is SentencePiece's table of replacements: a double-array trie whose leaves point into
// strings that end with a zero.
type charmap struct{ trie, replacements []byte }

func newCharmap(data []byte) (normaliser, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, errors.New("the tokenizer's character map is cut short")
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return charmap{data[4:end], data[end:]}.normalise, nil
}

// normalise has the reference's quirk: a short grapheme is replaced whole if its start is in the map.
func (c charmap) normalise(text string) string {
	const longGrapheme = 6
	var out []byte
	for grapheme, state := "", -1; text != ""; {
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if replacement, found := c.find(grapheme); found && len(grapheme) < longGrapheme {
			out = append(out, replacement...)
			continue
		}
		for _, r := range grapheme {
			replacement, found := c.find(string(r))
			if !found {
				replacement = []byte(string(r))
			}
			out = append(out, replacement...)
		}
	}
	return strings.ToValidUTF8(string(out), "\uFFFD")
}

// find returns the replacement of the shortest start of key that has one.
func (c charmap) find(key string) ([]byte, bool) {
	const leafBit, valueBit = 1 << 8, 1 << 31
	unitAt := func(at uint32) uint32 {
		if at >= uint32(len(c.trie)/4) {
			return valueBit
		}
		return binary.LittleEndian.Uint32(c.trie[4*at:])
	}
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := offset(unitAt(0))
	for _, b := range []byte(key) {
		at ^= uint32(b)
		unit := unitAt(at)
		if b == 0 || unit&(valueBit|0xff) != uint32(b) {
			break
		}
		at ^= offset(unit)
		if unit&leafBit != 0 {
			start := min(int(unitAt(at)&^valueBit), len(c.replacements))
			replacement, _, _ := bytes.Cut(c.replacements[start:], []byte{0})
			return replacement, true
		}
	}
	return nil, false
}
