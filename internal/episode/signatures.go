package episode

import (
	"slices"
	"strings"
	"unicode"

	"bowhead/internal/memory"
	"bowhead/internal/search"
)

const (
	// fewestCauseWords is the length from which the end of a wrapped error is an error of its own.
	fewestCauseWords = 7
	mostWrappings    = 5
	// wordsBesideValues is how many telling words make an error the same whatever values it quotes.
	wordsBesideValues = 5
)

var (
	// oneOff is a UUID, or the value of a key if that has both letters and figures.
	oneOff         = pattern(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|=\w*\d+[a-z]\w{3,}`)
	quotedValue    = pattern(` '[^']*'| "[^"]*"`)
	stockException = pattern(`[\w.:]*(?:Assertion|Expectation|Comparison|FileNotFound|Type|Value|Runtime|OS|IO)\w*(?:Error|Exception|Failure)\b`)
)

// Signatures returns what an error is recognised by when it comes again with other paths, numbers or
// wrapping. A failed test's name stands in where no cause tells anything.
func Signatures(telling string) []memory.Clue {
	var signatures []memory.Clue
	lines := causes(telling)
	for _, line := range lines {
		if !namesTest(line) {
			signatures = append(signatures, signaturesOf(line)...)
		}
	}
	if len(signatures) == 0 && slices.ContainsFunc(lines, namesTest) {
		var all []string
		for _, line := range lines {
			all = append(all, words(withoutLocation(line))...)
		}
		return []memory.Clue{signature(all)}
	}
	return distinct(signatures, len(signatures))
}

// causes returns the failed test, and any exception or root cause, or else the first cause. The other
// telling lines announce those, follow from them or close the run.
func causes(telling string) (lines []string) {
	all := strings.Split(telling, "\n")
	caused := slices.ContainsFunc(all, func(line string) bool { return isRoot(line) && distinctive(line) > 1 })
	for _, line := range all {
		if line != "" && (namesTest(line) || !caused || isRoot(line)) {
			lines, caused = append(lines, line), caused || !namesTest(line)
		}
	}
	return lines
}

func signature(words []string) memory.Clue { return memory.ClueOf("error", strings.Join(words, " ")) }

func signaturesOf(line string) (signatures []memory.Clue) {
	isSlip := compilerLine().MatchString(line) || stockException().MatchString(line)
	line = withoutLocation(strings.TrimPrefix(line, causeMark))
	if distinctive(line) == 0 {
		return nil
	}
	parts := strings.Split(line, ": ")
	for i := range parts[:min(len(parts), mostWrappings)] {
		rest := strings.Join(parts[i:], ": ")
		if cause := words(rest); i == 0 || len(cause) >= fewestCauseWords && distinctive(rest) > 0 || isRoot(rest) && distinctive(rest) > 1 {
			signatures = append(signatures, signature(cause))
		}
	}
	// What follows an exception's message is detail, which people leave out when they paste it.
	if head := strings.Join(parts[:min(len(parts), 2)], ": "); isRoot(line) && distinctive(head) > 2 {
		signatures = append(signatures, signature(words(head)))
	}
	// An error that says enough without its file is the same error for any file.
	fields := strings.Fields(line)
	if bare := strings.Join(slices.DeleteFunc(slices.Clone(fields), isPath), " "); slices.ContainsFunc(fields, isPath) && distinctive(bare) > 1 {
		signatures = append(signatures, signature(words(bare)))
	}
	// So is one that says much without the values that it quotes, unless a compiler or a runtime says that of any code.
	if bare := quotedValue().ReplaceAllString(line, " "); bare != line && !isSlip && distinctive(bare) >= wordsBesideValues {
		signatures = append(signatures, signature(words(bare)))
	}
	return signatures
}

func isPath(field string) bool {
	return strings.Contains(strings.Trim(field, `/\`), "/") || strings.Contains(field, `:\`)
}

// distinctive counts the words of an error that could not stand in any failed assertion or missing file.
func distinctive(line string) (count int) {
	for _, w := range search.Words(stockException().ReplaceAllString(line, "")) {
		isStock := slices.ContainsFunc([]string{
			"assert", "expect", "actual", "receiv", "equal", "fail", "left", "true", "false", "errno", "director", "modul", "cannot", "unable", "exist", "load",
		}, func(start string) bool { return strings.HasPrefix(w.Text, start) })
		if w.Specific() && !isStock && (!isFigure(w.Text) || slices.Contains(words(line), w.Text)) {
			count++
		}
	}
	return count
}

// words returns a line's words in lower case. Folders are dropped, and a number or a hash becomes
// "#", except a port or a code such as TS2304, which tell one error from another.
func words(line string) []string {
	var found []string
	for field := range strings.FieldsSeq(oneOff().ReplaceAllString(strings.ToLower(line), " 0")) {
		field = field[strings.LastIndexAny(strings.TrimRight(field, `/\`), `/\`)+1:]
		host, _, _ := strings.Cut(field, ":")
		isAddress := strings.Count(host, ".") == 3 || strings.HasSuffix(host, "localhost") || host == "" || host == "["
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			isPort := isAddress && strings.Contains(field, ":"+word) && len(word) >= 2
			if !isPort && isFigure(word) {
				word = "#"
			}
			if word != "#" || len(found) == 0 || found[len(found)-1] != "#" {
				found = append(found, word)
			}
			// Chinese has no spaces, so a run of it counts as several words.
			if unicode.Is(unicode.Han, []rune(word)[0]) {
				found = append(found, word)
			}
		}
	}
	return found
}

// isFigure reports whether a word is a number, a piece of a time, or a hash.
func isFigure(word string) bool {
	if !strings.ContainsAny(word, "0123456789") {
		return false
	}
	isHex := strings.Trim(word, "0123456789abcdef") == ""
	return isHex && len(word) >= 6 || word[0] <= '9' && (isHex || strings.Trim(word, "0123456789msµntz") == "" || strings.HasPrefix(word, "0x"))
}
