// Package prose tells what a person wrote from what they pasted, and divides it into sentences.
package prose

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
		`|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAIL|FAILED|FAILURE|BUILD|RUN|PASS|E\d*)\b(?:[\]:\s]|$)` +
		`|(?i:error|warning|fail|fatal|panic|hint|remote|npm err!|npm warn|traceback|caused by)(?:\[\w+\])?(?::| \(|! )` +
		`|npm (?:ERR|WARN|error|warn)|[\w.:$]*(?:Error|Exception|Warning|DoesNotExist)\b(?::| \()|(?:[a-z_]\w*\.){2,}[A-Z]\w+: |[A-Z]\w+::[A-Z]|#\d+ +0x|\*\*\* |\*\* \(|Uncaught |Execution failed for task |thread '|stack backtrace:|[─-╿⎯⎿❯✓✗✕×●]|at \S+ ?\(|File "|[\w./\\-]+\.\w+[:(]\d+` +
		`|(?:Tests|Test Suites|[Ff]ailures|test result):|Finished .*in \d|Running .*\(target/|\d+ \w+, \d+ fail|[$>|{}<]|\+\+\+|---|===|@@|diff --git|//|/\*|#!|#include|"[\w-]+":|\w+=\S+ \w+=` +
		`|(?:func|def|class|const|let|var|import|package|return) .*[{(=;:"])`)
	bullet = pattern(`^(?:[-*•+]|\d{1,3}[.)、]|#{1,6})\s+|^\d{1,3}、`)
)

// Line is a line that the user wrote, as offsets into the turn. It starts after any bullet.
type Line struct {
	Start, End int
	Listed     bool
}

// OwnLines returns the lines of a turn that are neither code, nor quotation, nor a program's output.
func OwnLines(turn string) []Line {
	var lines []Line
	fence, at, afterOutput, panicked := "", 0, false, false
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
		case afterOutput && (indented || panicked), isOutput(text):
			// A panic's message, in plain words, follows its place.
			afterOutput, panicked = true, strings.HasPrefix(text, "thread '")
		default:
			marker := len(bullet().FindString(text[:min(len(text), 16)]))
			lines = append(lines, Line{start + marker, start + len(text), marker > 0})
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
	return outputLine().MatchString(text[:min(len(text), 160)]) || strings.HasSuffix(text, "{") || strings.HasSuffix(text, ");") ||
		strings.HasSuffix(text, " FAILED")
}

// AllSentences is Sentences for each line of a text.
func AllSentences(text string) (sentences []string) {
	for line := range strings.Lines(text) {
		sentences = append(sentences, Sentences(strings.TrimSpace(line))...)
	}
	return sentences
}

// Sentences cuts one line into sentences, each a substring of it. Code spans and quotations stay whole.
func Sentences(text string) []string {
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
	if !strings.ContainsRune(".!?", r) || !unicode.IsSpace(next) && !unicode.In(next, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return false
	}
	for _, unfinished := range []string{"e.g", "i.e", " vs", " etc", " ", ".", "/"} {
		if r == '.' && strings.HasSuffix(before, unfinished) {
			return false
		}
	}
	return true
}
