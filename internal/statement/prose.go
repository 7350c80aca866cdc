package statement

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// pattern compiles an expression on first use.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	// outputLine matches how the lines of logs, stack traces, diffs, shells and source code begin.
	outputLine = pattern(`^(?:\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d|\[?\d\d?:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:` +
		`|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAIL|PASS|E\d*)\b[\]: ]` +
		`|(?i:error|warning|fatal|panic|hint|remote|npm err!|npm warn|traceback|caused by)(?:\[\w+\])?(?::| \(|! )` +
		`|npm (?:ERR|WARN|error|warn)|[\w.]*(?:Error|Exception|Warning)\b:|at \S+ ?\(|File "|[\w./\\-]+\.\w+[:(]\d+` +
		`|[$>|{}<]|\+\+\+|---|===|@@|diff --git|//|/\*|#!|#include|"[\w-]+":|\w+=\S+ \w+=` +
		`|(?:func|def|class|const|let|var|import|package|return) .*[{(=;:"])`)
	bullet = pattern(`^(?:[-*•+]|\d{1,3}[.)、]|#{1,6})\s+|^\d{1,3}、`)
)

// line is a line that the user wrote, as offsets into the turn.
type line struct {
	start, end int
	listed     bool
}

// ownLines returns the lines of a turn that are neither code, nor quotation, nor a program's output.
func ownLines(turn string) []line {
	var lines []line
	fence, at, afterOutput := "", 0, false
	for raw := range strings.Lines(turn) {
		text := strings.TrimSpace(strings.TrimPrefix(raw, "\ufeff"))
		start := at + strings.Index(raw, text)
		at += len(raw)
		indented := strings.HasPrefix(raw, "  ") || strings.HasPrefix(raw, "\t")
		switch {
		case fence != "":
			if strings.HasSuffix(text, fence) || strings.HasPrefix(text, fence) {
				fence = ""
			}
		case opensFence(text) != "":
			fence = opensFence(text)
		case text == "":
			afterOutput = false
		case afterOutput && indented, isOutput(text):
			afterOutput = true
		default:
			marker := len(bullet().FindString(text[:min(len(text), 16)]))
			lines = append(lines, line{start + marker, start + len(text), marker > 0})
			afterOutput = false
		}
	}
	return lines
}

func opensFence(text string) string {
	for _, fence := range []string{"```", "~~~", `"""`} {
		if strings.HasPrefix(text, fence) && strings.Count(text, fence) == 1 {
			return fence
		}
	}
	return ""
}

func isOutput(text string) bool {
	return outputLine().MatchString(text[:min(len(text), 160)]) || strings.HasSuffix(text, "{") || strings.HasSuffix(text, ");")
}

// sentencesOf cuts one line into sentences, each a substring of it. Code spans and quotations stay whole.
func sentencesOf(text string) []string {
	var sentences []string
	start, skipTo := 0, 0
	for at, r := range text {
		if at < skipTo {
			continue
		}
		end := at + utf8.RuneLen(r)
		if r == utf8.RuneError {
			continue
		}
		if length := quotedLength(r, text[end:]); length > 0 {
			skipTo = end + length
		} else if endsSentence(text[start:at], r, text[end:]) {
			sentences = append(sentences, strings.TrimSpace(text[start:end]))
			start = end
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}

// quotedLength returns how much of rest belongs to a quotation that r opens.
func quotedLength(r rune, rest string) int {
	var closing string
	switch r {
	case '`', '"':
		closing = string(r)
	case '“':
		closing = "”"
	case '「':
		closing = "」"
	default:
		return 0
	}
	const longestQuotation = 400
	if at := strings.Index(rest[:min(len(rest), longestQuotation)], closing); at >= 0 {
		return at + len(closing)
	}
	return 0
}

func endsSentence(before string, r rune, after string) bool {
	if strings.ContainsRune("。！？", r) {
		return true
	}
	next, _ := utf8.DecodeRuneInString(after)
	if !strings.ContainsRune(".!?", r) || !unicode.IsSpace(next) && !isUnspaced(next) {
		return false
	}
	for _, unfinished := range []string{"e.g", "i.e", " vs", " etc", " ", ".", "/"} {
		if r == '.' && strings.HasSuffix(before, unfinished) {
			return false
		}
	}
	return true
}

// ownSentences returns the sentences that the user wrote. One that ends in a colon keeps the
// list under it, which holds its meaning.
func ownSentences(turn string, keepsList func(sentence string) bool) []string {
	var sentences []string
	lines := ownLines(turn)
	for i := 0; i < len(lines); i++ {
		own := sentencesOf(turn[lines[i].start:lines[i].end])
		if len(own) == 0 {
			continue
		}
		if last := own[len(own)-1]; endsInColon(last) && keepsList(last) {
			start := lines[i].end - len(last)
			for i+1 < len(lines) && lines[i+1].listed && lines[i+1].start-lines[i].end < 16 {
				i++
			}
			own[len(own)-1] = turn[start:lines[i].end]
		}
		sentences = append(sentences, own...)
	}
	return sentences
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// plain prepares a sentence for matching against patterns.
func plain(sentence string) string {
	return strings.ToLower(strings.ReplaceAll(normalise(sentence), "**", ""))
}
