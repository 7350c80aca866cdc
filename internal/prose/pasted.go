package prose

import (
	"slices"
	"strings"
	"unicode"

	"bowhead/internal/memory"
)

// alikeRun is how many lines of one shape in a row are a program's output, whatever they say.
const alikeRun = 4

// Split divides a turn into what the person typed and what they pasted. Each stretch of pasted
// lines leaves the line gap in own, unless gap is empty.
func Split(turn, gap string) (own, pasted string) {
	ownLines := OwnLines(turn)
	var lines []string
	var typed []bool
	at := 0
	for raw := range strings.Lines(turn) {
		at += len(raw)
		isOwn := len(ownLines) > 0 && ownLines[0].End <= at
		if isOwn {
			isOwn = !isMachineMade(turn[ownLines[0].Start:ownLines[0].End])
			ownLines = ownLines[1:]
		}
		lines, typed = append(lines, raw), append(typed, isOwn)
	}
	markRuns(lines, typed)

	var typedText, pastedText strings.Builder
	inPaste := false
	for i, line := range lines {
		switch {
		case typed[i]:
			typedText.WriteString(line)
			inPaste = false
		case strings.TrimSpace(line) != "":
			if !inPaste && gap != "" {
				typedText.WriteString(gap + "\n")
			}
			pastedText.WriteString(line)
			inPaste = true
		case !inPaste:
			typedText.WriteString(line)
		}
	}
	return strings.TrimSpace(typedText.String()), pastedText.String()
}

// markRuns unmarks the lines that repeat their neighbours' shape, and mere labels between two pasted lines.
func markRuns(lines []string, typed []bool) {
	shapes := make([]string, len(lines))
	for i, line := range lines {
		shapes[i] = shapeOf(line)
	}
	for from, to := 0, 0; from < len(lines); from = to {
		for to = from + 1; to < len(lines) && shapes[to] == shapes[from]; {
			to++
		}
		if shapes[from] != "" && to-from >= alikeRun {
			clear(typed[from:to])
		}
	}
	first, last := len(lines), 0
	for i, line := range lines {
		if !typed[i] && strings.TrimSpace(line) != "" {
			first, last = min(first, i), i
		}
	}
	// A log's first lines need not look like output, but they are capitalised and name code.
	for first > 0 && first < len(lines) && isLabel(lines[first-1], true) && unicode.IsUpper(rune(lines[first-1][0])) && strings.ContainsAny(lines[first-1], `#"`) {
		first--
		typed[first] = false
	}
	for i := first + 1; i < len(lines); i++ {
		touches := !typed[i-1] && strings.TrimSpace(lines[i-1]) != ""
		if typed[i] && (i < last || touches) && isLabel(lines[i], touches) {
			typed[i] = false
		}
	}
}

// isLabel reports whether a line among pasted ones is more like a program's than a person's: it asks
// nothing, and has figures or signs with hardly a word of grammar. One that stands apart must be short too.
func isLabel(line string, touches bool) bool {
	fields := strings.Fields(strings.ToLower(line))
	if !isASCII(line) || strings.Contains(line, "?") || !touches && len(fields) >= 4 || bullet().MatchString(line[:min(len(line), 16)]) && !touches {
		return false
	}
	return strings.ContainsAny(line, "0123456789[]():#") && !slices.ContainsFunc(fields, func(word string) bool {
		return slices.Contains([]string{"i", "we", "you", "me", "it", "this", "that", "the", "please", "don't", "dont", "never", "let's", "lets"}, word)
	})
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// shapeOf returns a line's first word with its digits masked. It is empty for what people repeat
// themselves: an item of a list, or a line of plain words.
func shapeOf(line string) string {
	line = strings.TrimSpace(line)
	if !strings.ContainsAny(line, "0123456789/\\=_") || bullet().MatchString(line[:min(len(line), 16)]) {
		return ""
	}
	first, _, _ := strings.Cut(line, " ")
	if strings.ContainsAny(first, "0123456789/\\") {
		return "#"
	}
	return first
}

// isMachineMade reports whether a line is a chain of wrapped errors, a place in a file, or more signs than words.
func isMachineMade(line string) bool {
	var letters, signs int
	for _, r := range line {
		if unicode.IsLetter(r) {
			letters++
		} else if !unicode.IsSpace(r) {
			signs++
		}
	}
	first, _, _ := strings.Cut(line, " ")
	isPath := first == line && strings.ContainsAny(line, "/\\") && strings.ContainsAny(line, ":(") && !strings.HasPrefix(line, "http")
	isChain := strings.Count(line, ": ") >= 2 && !strings.Contains(line, ". ") && !strings.HasSuffix(line, "?")
	// A program names the file that it complains about.
	where, _, complains := strings.Cut(line, ": ")
	isChain = isChain || complains && strings.Count(where, " ") <= 1 && strings.Contains(where, "/") && !strings.HasSuffix(line, "?")
	return isChain || isPath || signs > letters && signs > 8 || strings.Count(line, "0x") > 1
}

// Fit cuts a turn to limit bytes at the cost of what was pasted, so that a question between two logs is kept.
func Fit(turn string, limit int) string {
	if len(turn) <= limit {
		return turn
	}
	own, pasted := Split(turn, "")
	if own == "" || pasted == "" {
		return memory.Cut(turn, limit)
	}
	own = memory.Cut(own, limit*3/4)
	return own + "\n\n" + memory.Cut(pasted, limit-len(own)-2)
}
