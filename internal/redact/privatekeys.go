package redact

import "strings"

const (
	// maxKeyBlock is above the size of a 16,384-bit RSA key.
	maxKeyBlock = 32 << 10
	// minKeyLine is the length from which a run of base64 is taken for a key's line, not a word.
	minKeyLine = 20
)

// privateKeys finds PEM, OpenSSH, PGP and PuTTY keys, whole or with either end cut off.
func (s *scan) privateKeys() {
	done := 0
	for i := range occurrences(s.lower, "private key") {
		if i < done {
			continue
		}
		start, label, end := s.keyFence(i)
		switch {
		case strings.HasPrefix(label, "begin "):
			if last := max(s.keyLinesAfter(end), s.loggedLinesAfter(end)); last > end {
				done = s.closingFence(last)
				s.add(start, done, kindPrivateKey)
			}
		case strings.HasPrefix(label, "end "):
			if first := min(s.keyLinesBefore(start, done), s.loggedLinesBefore(start, done)); first < start {
				done = end
				s.add(first, end, kindPrivateKey)
			}
		}
	}
	for i := range occurrences(s.lower, "private-lines:") {
		if i >= done {
			count := skip(s.lower, i+len("private-lines:"), 4, func(c byte) bool { return isBlank(c) || isDigit(c) })
			start := s.betweenKeyLines(count)
			done = s.keyLinesAfter(start)
			s.add(start, done, kindPrivateKey)
		}
	}
}

// keyFence reads the "-----BEGIN … PRIVATE KEY-----" around i. The label is empty if there is none.
func (s *scan) keyFence(i int) (start int, label string, end int) {
	isLabel := func(c byte) bool { return isAlnum(c) || c == ' ' }
	isDash := func(c byte) bool { return c == '-' }
	first, last := skipBack(s.lower, i, 32, isLabel), skip(s.lower, i, 24, isLabel)
	start, end = skipBack(s.lower, first, 5, isDash), skip(s.lower, last, 5, isDash)
	if start == first || end == last {
		return i, "", i
	}
	return start, strings.TrimSpace(s.lower[first:last]), end
}

// betweenKeyLines returns the offset after what parts a key's lines: white space, escaped
// newlines, the marks of a quotation, comment or box, and the quotes of concatenated strings.
func (s *scan) betweenKeyLines(i int) int {
	for limit := i + 128; i < min(limit, len(s.text)); {
		switch c := s.text[i]; {
		case escapedSpace(s.text, i):
			i += 2
		case strings.HasPrefix(s.text[i:], "│"):
			i += len("│")
		case isSpace(c) || oneOf(c, `\"',>#`), c == '+' && isSpace(at(s.text, i+1)):
			i++
		default:
			return i
		}
	}
	return i
}

// keyLinesAfter returns the end of the key's lines that follow i, or i if none do.
func (s *scan) keyLinesAfter(i int) int {
	end := i
	for {
		start := s.betweenKeyLines(end)
		if prefixLength(s.lower[start:], "proc-type:", "dek-info:", "version:", "comment:") > 0 {
			end = skip(s.lower, start, 128, func(c byte) bool { return c != '\n' && c != '\\' && c != masked })
			continue
		}
		next := skip(s.lower, start, maxKeyBlock, isBase64)
		line := s.text[start:next]
		short := len(line) < minKeyLine
		if line == "" || short && s.closingFence(next) == next && !isKeyFragment(line) {
			return end
		}
		end = next
	}
}

func isKeyFragment(line string) bool {
	return strings.HasPrefix(line, "MII") || strings.HasSuffix(line, "=") || len(line) >= 8 && looksRandom(line)
}

// closingFence returns the end of the END line that follows i, or i if none does.
func (s *scan) closingFence(i int) int {
	start := s.betweenKeyLines(skip(s.text, s.betweenKeyLines(i), 3, func(c byte) bool { return c == '.' }))
	if offset := strings.Index(window(s.lower, start, 48), "private key"); offset >= 0 {
		if first, label, end := s.keyFence(start + offset); first == start && strings.HasPrefix(label, "end ") {
			return end
		}
	}
	return i
}

// keyLinesBefore returns the start of the key's lines that end at i, no earlier than floor.
func (s *scan) keyLinesBefore(i, floor int) int {
	first := i
	for from, lines := i, 0; from > floor; lines++ {
		end := skipBack(s.lower, from, 64, isSpace)
		if escapedSpace(s.lower, end-2) {
			end -= 2
		}
		from = skipBack(s.lower, end, end-floor, isBase64)
		if escapedSpace(s.lower, from-1) {
			from++
		}
		if end-from >= minKeyLine {
			first = from
		} else if lines > 0 { // Only the last line may be short.
			break
		}
	}
	return first
}

// A log, a diff or a listing puts a prefix of its own before each line. Such a line is a key's if it ends in base64.
const (
	maxLoggedLine = 512
	// minLoggedRun is below the 64 characters of a full line, and above a commit's hash.
	minLoggedRun = 44
	// maxStrayLines allows for a key's headers, its short last line, and another writer of the log.
	maxStrayLines = 4
)

// loggedRun returns the last full line of a key in text[start:end], which is empty if there is none.
func (s *scan) loggedRun(start, end int) (from, to int) {
	for to = end; to-start >= minLoggedRun; to = from - 1 {
		if from = skipBack(s.lower, to, to-start, isBase64); to-from >= minLoggedRun && has(s.text[from:to], isUpper) && looksRandom(s.text[from:to]) {
			return from, to
		}
	}
	return end, end
}

// loggedLinesAfter is keyLinesAfter for lines with a prefix. It takes in the END line too.
func (s *scan) loggedLinesAfter(i int) int {
	last := i
	for end, stray := skip(s.text, i, maxLoggedLine, inLine), 0; at(s.text, end) == '\n' && end < len(s.text) && stray <= maxStrayLines; {
		start := end + 1
		end = skip(s.text, start, maxLoggedLine, inLine)
		if offset := strings.Index(s.lower[start:end], "private key"); offset >= 0 {
			if _, label, fenceEnd := s.keyFence(start + offset); last > i && strings.HasPrefix(label, "end ") {
				return fenceEnd
			}
			break
		}
		if strings.Contains(s.text[start:end], "-----") {
			break
		}
		stray++
		if from, to := s.loggedRun(start, end); from < to {
			last, stray = to, 0
		}
	}
	return last
}

// loggedLinesBefore is keyLinesBefore for lines with a prefix.
func (s *scan) loggedLinesBefore(i, floor int) int {
	first := i
	for start, lines := skipBack(s.text, i, maxLoggedLine, inLine), 0; start > floor && at(s.text, start-1) == '\n'; lines++ {
		end := start - 1
		start = skipBack(s.text, end, min(maxLoggedLine, end-floor), inLine)
		if from, to := s.loggedRun(start, end); from < to {
			first = from
		} else if lines > 0 { // Only the last line may be short.
			break
		}
	}
	return first
}
