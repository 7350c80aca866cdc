package episode

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"bowhead/internal/memory"
	"bowhead/internal/prose"
)

const (
	tellingLines, maxTellingLine = 3, 240
	// lastWords is how far from the end a message that does not sound wrong can stand.
	lastWords = 5
	// frameMark joins a crash to the function in which it happened.
	frameMark = " @ "
	// causeMark begins the error that lies behind another.
	causeMark = "Caused by: "
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	colour = pattern(`\x1b\[[0-9;?]*[A-Za-z]`)
	// location is a file and a line, or a time, at the start of a line.
	location = pattern(`^(?:[│┃╷⎿] *|E |Uncaught |[a-z@/-]+:[a-z]+: |\[[^\]]*\] *|\S+ +\| |\S+\.\w+[:(]\d+(?:[:,]\d+)?\)?(?::| -)? *|\d{4}[-/]\d\d[-/]\d\d[T ]\S+ +|\d\d:\d\d:\S+ +)+`)
	// exception is the name of one, with its message behind it.
	exception = pattern(`^(?:[\w.:$]*\w(?:Error|Exception|DoesNotExist|Violation)\b[^ ]*(?:: |$| \()|(?:[a-z_]\w*\.){2,}[A-Z]\w+: |\*\* \([A-Z]|[A-Z]\w+(?:::[A-Z]\w+)+(?:: | \())`)
	// tally counts errors or failures among other things.
	tally = pattern(`\b\d+ (?:error|failure|failed|failing)s?(?:,| and| \|) \d+ |\b\d+ \w+, \d+ (?:error|fail)`)
	// logLevel marks a line that a program logs and then carries on.
	logLevel = pattern(`(?:^|[\s\[])(?:INFO|DEBUG|TRACE|WARN|[Ww]arning:)[\s\]:]`)
	// frame is a line of a stack trace in Go, JavaScript, Java or Python. It captures the function.
	frame = pattern(`^(?:(\S+)\([^()]*\)$|at (?:async )?([^\s(]+) ?\(|File ".*", line \d+, in (\S+))`)
)

// Telling returns the few lines of a failed command's output that say what went wrong, or "" if none does.
func Telling(output string) string {
	lines := outputLines(output)
	telling := errorLines(lines)
	if len(telling) == 0 {
		// A message in words unknown to us is among the last things that were printed. Further up it is a log.
		for _, line := range slices.Backward(lines[max(len(lines)-lastWords, 0):]) {
			if substance(line) >= 2 && !isSource(line) && isMessage(line) {
				return clip(line, maxTellingLine)
			}
		}
	}
	return strings.Join(telling, "\n")
}

// longestReport is the most bytes that a user types around an error. A longer turn is a plan, which quotes code.
const longestReport = 1000

// PastedError is Telling for what was pasted into a turn, which need not be a failure at all.
func PastedError(turn string) string {
	own, pasted := prose.Split(prose.Fit(turn, memory.MaxQuery), "")
	if len(own) > longestReport {
		return ""
	}
	return strings.Join(errorLines(outputLines(pasted)), "\n")
}

// isMessage reports whether a line could be a sentence about a failure, and is not a heading or a log.
func isMessage(line string) bool {
	return (strings.Count(line, " ") >= 2 || len(line) > utf8.RuneCountInString(line)) &&
		!strings.HasSuffix(line, ":") && !strings.HasPrefix(line, "[") && !logLevel().MatchString(line)
}

func outputLines(output string) []string {
	if strings.Contains(output, "\x1b") {
		output = colour().ReplaceAllString(output, "")
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch line = strings.Join(strings.Fields(clip(line, 4*maxTellingLine)), " "); {
		case line == "":
		case len(lines) > 0 && leadsIntoMessage(lines[len(lines)-1]):
			lines[len(lines)-1] += " " + line
		case len(lines) > 0 && isNestedCause(lines[len(lines)-1], line):
			lines = append(lines, causeMark+line[len("> "):])
		default:
			lines = append(lines, line)
		}
	}
	return lines
}

// leadsIntoMessage reports whether a line only names an exception or a cause, whose message is on the next.
func leadsIntoMessage(line string) bool {
	return strings.HasSuffix(line, ":") && strings.Count(line, " ") <= 1 && isRoot(line+" ")
}

// isNestedCause reports whether a line gives the cause of the one before it behind a ">", as Gradle does.
func isNestedCause(previous, line string) bool {
	cause, marked := strings.CutPrefix(line, "> ")
	return marked && !strings.HasPrefix(cause, "Task ") && unicode.IsUpper(rune(cause[0])) && soundsWrong(previous, false) && !isSource(previous) && !isSource(cause)
}

// errorLines returns the telling lines. Tests that pass print errors too, on purpose, so a failed test's own come first.
func errorLines(lines []string) []string {
	if at := failedTest(lines); at > 0 {
		own := firstErrors(lines[at:])
		if strings.HasPrefix(lines[at], "--- FAIL: ") || slices.ContainsFunc(own, func(line string) bool { return !namesTest(line) }) {
			return own
		}
	}
	return firstErrors(lines)
}

// failedTest returns where the report on the first failed test begins, or -1.
func failedTest(lines []string) int {
	at := slices.IndexFunc(lines, func(line string) bool {
		// Go ends even a failed build with FAIL. pytest marks a failure's lines with E.
		return namesTest(line) && (!strings.HasPrefix(line, "FAIL ") || strings.Contains(line, " > ")) || strings.HasPrefix(line, "E ")
	})
	if at < 0 || !strings.HasPrefix(lines[at], "(fail) ") {
		return at
	}
	// Bun names a test after its error.
	for i, line := range slices.Backward(lines[:at]) {
		if strings.HasPrefix(line, "error: ") || strings.Contains(line, "Error: ") {
			return i
		}
	}
	return at
}

// firstErrors picks the first lines that both sound like a failure and say something of their own.
func firstErrors(lines []string) []string {
	var telling []string
	for i, line := range lines {
		quotesSource := isSource(line) || i > 0 && strings.HasPrefix(lines[i-1], `File "`) && !strings.Contains(line, "Error")
		if len(telling) == tellingLines && !isRoot(line) {
			continue
		}
		isWrong := i > 0 && announcesPanic(lines[i-1]) || soundsWrong(line, i > 0 && namesTest(lines[i-1]))
		if quotesSource || !isWrong || substance(line) < 2 {
			continue
		}
		line = clip(line, maxTellingLine)
		if function := crashSite(lines, i); function != "" && !namesSomething(line) && !strings.Contains(line, frameMark) {
			line += frameMark + function
		}
		// A list of failed tests must leave room for a cause.
		if slices.Contains(telling, line) || namesTest(line) && slices.ContainsFunc(telling, namesTest) {
			continue
		}
		telling = append(telling[:min(len(telling), tellingLines-1)], line)
		if len(telling) == tellingLines && slices.ContainsFunc(telling, isRoot) {
			break
		}
	}
	return telling
}

// isRoot reports whether a line is an exception, or the error behind another.
func isRoot(line string) bool {
	return strings.HasPrefix(line, causeMark) || exception().MatchString(withoutLocation(line))
}

// Gist returns the part of an error to search by. Of a crash that is its function, since any crash has those words.
func Gist(telling string) string {
	if _, function, found := strings.Cut(telling, frameMark); found {
		function, _, _ = strings.Cut(function, "\n")
		return function[strings.LastIndexByte(function, '.')+1:]
	}
	return strings.Join(causes(telling), "\n")
}

// crashSite returns the project's own function in which the error on a line happened, if a stack trace says.
func crashSite(lines []string, at int) string {
	const reach = 12
	near := lines[at+1 : min(at+1+reach, len(lines))]
	if at >= 2 && strings.HasPrefix(lines[at-2], `File "`) {
		// Python prints the stack first.
		near = lines[at-2 : at-1]
	}
	for _, line := range near {
		if strings.Contains(line, ": ") || strings.Contains(line, "node_modules") || strings.Contains(line, "node:") {
			continue
		}
		if found := frame().FindStringSubmatch(line); found != nil {
			function := found[1] + found[2] + found[3]
			if owner, _, _ := strings.Cut(function, "."); !slices.Contains([]string{"runtime", "testing", "panic", "java"}, owner) {
				return function[strings.LastIndex(function, "/")+1:]
			}
		}
	}
	return ""
}
