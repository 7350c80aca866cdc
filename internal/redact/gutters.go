package redact

import "strings"

// maxGutter bounds, in bytes, what a log, a diff or a listing puts before each line.
const maxGutter = 128

// gutters returns a disguise for one pass over a text: the start that neighbouring lines have in
// common, such as "app-1  |", a time or a line number, and a diff's marks. It is read where a line starts.
func gutters() disguise {
	// model is the gutter of the present run of lines, and left counts those still to come.
	var model string
	var left int
	return func(text string) (length int, plain string) {
		newline := text[:prefixLength(text, "\n")]
		text = text[len(newline):]
		if left == 0 {
			model, left = sharedGutter(text)
		}
		if left > 0 {
			left--
			_, length = alike(model, text)
		}
		if rest := text[length:]; strings.HasPrefix(rest, "+") && !strings.HasPrefix(rest, "+-") || strings.HasPrefix(rest, "-  ") {
			return len(newline) + length + 1, newline + " "
		}
		if length == 0 {
			return 0, ""
		}
		return len(newline) + length, newline
	}
}

// sharedGutter returns the gutter of the lines that text starts with, and how many have it. It takes two.
func sharedGutter(text string) (gutter string, lines int) {
	first, rest, _ := strings.Cut(text, "\n")
	gutter = window(first, 0, maxGutter)
	for ; rest != ""; _, rest, _ = strings.Cut(rest, "\n") {
		shared, _ := alike(gutter, rest)
		shorter := upToSeparator(gutter[:shared])
		if shorter == "" {
			break
		}
		gutter, lines = shorter, max(lines, 1)+1
	}
	return gutter, lines
}

// alike returns how far two texts start alike in each, taking any number, with the spaces that align it, for any other.
func alike(a, b string) (i, j int) {
	pastNumber := func(text string, i int) int {
		start := skip(text, i, 8, func(c byte) bool { return c == ' ' })
		if end := skip(text, start, 20, isDigit); end > start {
			return end
		}
		return i
	}
	for i < len(a) && j < len(b) {
		switch x, y := pastNumber(a, i), pastNumber(b, j); {
		case x > i && y > j:
			i, j = x, y
		case a[i] == b[j]:
			i, j = i+1, j+1
		default:
			return i, j
		}
	}
	return i, j
}

// upToSeparator cuts off what follows a gutter's last sign or number, since that is the lines' own indentation or text.
func upToSeparator(start string) string {
	for ; start != ""; start = start[:len(start)-1] {
		last := start[len(start)-1]
		// After a time, capitals are its zone or the log's level.
		if oneOf(last, "|:]>#") || isDigit(last) || isUpper(last) && isDigit(start[0]) || strings.HasSuffix(start, "→") || strings.HasSuffix(start, "│") {
			break
		}
	}
	return start
}
