package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The lists of classes know English and CJK. In any other language a word's length has to do:
// everywhere, the words that only do grammar's work are the shortest.
const longestForeignGrammar, longestForeignGeneral = 3, 4

// isForeign reports whether a text is a sentence in a language with spaces that is not English:
// it has next to no English grammar, but letters that English lacks or many short words.
func isForeign(text string) bool {
	const sample, fewestWords = 1 << 10, 3
	var count, english, short, accented int
	for word := range strings.FieldsSeq(text[:min(len(text), sample)]) {
		word = strings.TrimFunc(word, unicode.IsPunct)
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return inRun(r) || !unicode.IsLetter(r) && r != '\'' }) {
			continue
		}
		count++
		switch lower := strings.ToLower(word); {
		case !isASCII(word):
			accented++
		case classOfWord(withoutClitic(lower)) != classSpecific && len(word) > 2:
			english++
		case len(word) <= longestForeignGrammar && word != strings.ToUpper(word):
			short++
		}
	}
	return count >= fewestWords && english*5 <= count && (accented > english || short >= 2 && short*3 >= count && english == 0)
}

// classInQuery classifies a folded part of a word as it was typed.
func classInQuery(part, typed string, foreign bool) class {
	c := classOfWord(part)
	if part == "" {
		return classGrammar
	}
	if len(part) == 1 || len(part) == 2 && isDigit(part[0]) {
		c = min(c, classGeneral)
	}
	// An acronym or a number is short, and no grammar.
	if !foreign || typed == strings.ToUpper(typed) && len(typed) > 1 || isDigit(part[0]) {
		return c
	}
	switch length := utf8.RuneCountInString(part); {
	case length <= longestForeignGrammar:
		return min(c, classChatter)
	case length <= longestForeignGeneral:
		return min(c, classGeneral)
	}
	return c
}
