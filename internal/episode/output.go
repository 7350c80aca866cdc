package episode

import (
	"slices"
	"strings"
)

// isSource reports whether a line is a quotation of code, or a frame of a stack.
func isSource(line string) bool {
	number, _, numbered := strings.Cut(strings.TrimPrefix(line, "> "), " |")
	depth, function, _ := strings.Cut(line, ": ")
	isRustFrame := strings.Trim(depth, "0123456789") == "" && function != "" && !strings.Contains(function, " ")
	return isRustFrame || numbered && strings.Trim(number, "0123456789") == "" || strings.ContainsAny(line[len(line)-1:], "{;") && !isRoot(line) ||
		slices.ContainsFunc([]string{"| ", "> ", "+ ", "- ", "// ", "at ", "File \"", "Error Trace:", "Failure/Error:", "[signal ", "=== ", "$ "}, func(start string) bool {
			return strings.HasPrefix(line, start)
		}) || !strings.Contains(line, ": ") && frame().MatchString(line)
}

// namesTest reports whether a line says which test failed, and not why.
func namesTest(line string) bool {
	return strings.HasPrefix(line, "--- FAIL: ") && strings.Count(line, ": ") == 1 || strings.HasSuffix(line, " FAILED") ||
		strings.HasPrefix(line, "Failed ") && strings.HasSuffix(line, "s]") ||
		announcesPanic(line) ||
		slices.ContainsFunc([]string{"(fail) ", "FAIL ", "FAILED ", "FAILED: ", "✗ ", "✕ ", "● ", "not ok ", "[ FAILED ] "}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// announcesPanic reports whether a line is Rust's, whose message follows on the next.
func announcesPanic(line string) bool {
	return strings.HasPrefix(line, "thread '") && strings.HasSuffix(line, ":")
}

// soundsWrong reports whether a line has the form or the words of a failure. Whatever has a
// location counts, if it follows the name of a failed test or comes from a compiler.
func soundsWrong(line string, afterTest bool) bool {
	if strings.HasPrefix(line, "--- PASS") || strings.HasPrefix(line, "(pass)") || strings.HasPrefix(line, "✓") || strings.HasPrefix(line, "ok ") {
		return false
	}
	if logLevel().MatchString(line) {
		return false
	}
	if place, _, found := strings.Cut(line, ": "); found && !strings.Contains(place, " ") && strings.Contains(place, ".") {
		if colons := strings.Count(place, ":"); colons == 2 || colons == 1 && afterTest && !strings.Contains(line, "output:") {
			return true
		}
	}
	lower := strings.ToLower(line)
	return namesTest(line) || isRoot(line) || strings.HasPrefix(line, "× ") || slices.ContainsFunc([]string{
		"error", "fail", "panic", "fatal", "exception", "err!", "cannot ", "can't ", "could not", "unable to", "not found", "no such ",
		"undefined", "refused", "denied", "invalid", "expected", "missing", "timed out", "rejected", "conflict", "unknown ", "data race",
		"错误", "失败", "无法", "异常",
	}, func(cue string) bool { return strings.Contains(lower, cue) })
}

// substance counts the words of a line that are not a runner's way of saying that something failed.
func substance(line string) int {
	var count int
	for _, word := range words(withoutLocation(line)) {
		switch word {
		case "fail", "failed", "failure", "failures", "failing", "error", "errors", "err", "fatal", "warning", "exit", "exited", "code", "status",
			"command", "script", "task", "make", "npm", "pnpm", "elifecycle", "test", "tests", "pass", "passed", "skipped", "total", "build",
			"setup", "with", "in", "of", "s", "ms", "received", "unexpected", "trace", "found", "issues", "finished", "an", "exception", "what", "went", "wrong", "result", "#":
		default:
			count++
		}
	}
	if strings.HasPrefix(line, "--- FAIL: ") {
		return 2
	}
	if fields := strings.Fields(line); fields[0] == "FAIL" && len(fields) <= 4 || fields[0] == "#" || strings.HasPrefix(line, "Execution failed for task") || tally().MatchString(line) || strings.Contains(line, ": *** ") {
		return 0
	}
	return count
}

func withoutLocation(line string) string { return line[len(location().FindString(line)):] }

// namesSomething reports whether an error quotes a name or a code, and so is not one that any crash could print.
func namesSomething(line string) bool {
	return strings.ContainsAny(withoutLocation(line), "'\"`_/")
}
