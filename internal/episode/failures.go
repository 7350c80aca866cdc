package episode

import (
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// Failure is a command that failed, with what came of it.
type Failure struct {
	Command string `json:"command"`
	Error   string `json:"error,omitempty"`
	// Passed is the later run that succeeded, and empty if none did. Files were changed between the
	// two, and Ran are the other commands that succeeded there and can have changed something.
	Passed string   `json:"passed,omitempty"`
	Files  []string `json:"files,omitempty"`
	Ran    []string `json:"ran,omitempty"`

	// WorkedOn is true if a file was changed or the command was run again, with whatever result.
	WorkedOn   bool          `json:"-"`
	Signatures []memory.Clue `json:"-"`
}

// mostRan bounds Failure.Ran to the commands just before the success.
const mostRan = 2

// Failures returns the different failures among some steps, in order.
func Failures(steps []memory.Step) []Failure {
	failures := []Failure{}
	for i, step := range steps {
		if !step.Failed || slices.ContainsFunc(failures, func(f Failure) bool { return f.Command == step.Command && f.Error == step.Error }) {
			continue
		}
		f := Failure{Command: step.Command, Error: step.Error, Signatures: step.Signatures}
		f.WorkedOn = slices.ContainsFunc(steps[i+1:], func(later memory.Step) bool {
			unpiped, _, _ := strings.Cut(later.Command, "|")
			return later.File != "" || !later.Failed && reruns(unpiped, step.Command)
		})
		end := i + 1 + slices.IndexFunc(steps[i+1:], func(later memory.Step) bool { return !later.Failed && reruns(later.Command, step.Command) })
		if end > i {
			f.Passed, f.Files = steps[end].Command, FilesOf(steps[i:end])
			for _, between := range steps[i:end] {
				if between.Command != "" && !between.Failed && !OnlyLooks(between.Command) && !strings.Contains(between.Command, "|") {
					f.Ran = append(f.Ran, between.Command)
				}
			}
			f.Ran = f.Ran[max(0, len(f.Ran)-mostRan):]
		}
		failures = append(failures, f)
	}
	return failures
}

// reruns reports whether a command does again what an earlier one tried, perhaps with another
// variable or flag, or after another command. A run whose result is piped away, or that is
// told to skip the check, succeeds whatever happens.
func reruns(later, earlier string) bool {
	before, added := operands(earlier), addedTo(earlier, later)
	if len(before) == 0 || strings.Count(later, "|") > strings.Count(earlier, "|") || slices.ContainsFunc(added, skipsCheck) {
		return false
	}
	after := operands(withoutNewValues(later, added))
	for start := range max(len(after)-len(before)+1, 0) {
		if slices.Equal(after[start:start+len(before)], before) {
			return true
		}
	}
	return false
}

// withoutNewValues drops the values of the flags that a later command adds, such as the 1 of "-p 1".
// A flag that picks tests keeps its value, since that run may pass by leaving the failure out.
func withoutNewValues(later string, added []string) string {
	words := strings.Fields(later)
	for i := len(words) - 1; i > 0; i-- {
		if flag := words[i-1]; flag[0] == '-' && !picksTests().MatchString(flag) && slices.Contains(added, flag) && slices.Contains(added, words[i]) {
			words = slices.Delete(words, i, i+1)
		}
	}
	return strings.Join(words, " ")
}

var picksTests = pattern(`^-[kmt]$|run|skip|test|grep|filter|ignore|exclude`)

// addedTo returns the words of a later command that an earlier one lacks.
func addedTo(earlier, later string) []string {
	before := arguments(earlier)
	return slices.DeleteFunc(arguments(later), func(word string) bool { return slices.Contains(before, word) })
}

func skipsCheck(word string) bool {
	return word == "--no-verify" || word == "HUSKY=0" || strings.HasPrefix(word, "SKIP=") || strings.Contains(strings.ToLower(strings.ReplaceAll(word, "-", "")), "skiptest")
}

// operands returns the words of a command without its variables, flags, redirections and changes of folder.
func operands(command string) []string {
	return slices.DeleteFunc(arguments(command), func(word string) bool { return word[0] == '-' || strings.Contains(word, "=") })
}

func arguments(command string) []string {
	var kept []string
	for part := range strings.SplitSeq(command, "&&") {
		if fields := strings.Fields(part); len(fields) > 0 && fields[0] != "cd" {
			kept = append(kept, slices.DeleteFunc(fields, func(word string) bool { return strings.Contains(word, ">") })...)
		}
	}
	return kept
}

// OnlyLooks reports whether a command is one of those with which an agent finds its way. They change
// nothing, and their failures are no news.
func OnlyLooks(command string) bool {
	words := operands(command)
	if len(words) == 0 {
		return true
	}
	if words[0] == "git" && len(words) > 1 {
		return slices.Contains([]string{"status", "diff", "log", "show", "branch", "grep", "ls-files", "ls-tree", "rev-parse", "blame"}, words[1])
	}
	return slices.Contains([]string{
		"ls", "cat", "head", "tail", "grep", "rg", "find", "wc", "which", "echo", "pwd", "stat", "file", "diff", "test", "ps", "ss", "lsof", "tree", "jq", "sed",
	}, words[0])
}

// Account is the command with the first cause that it printed.
func (f Failure) Account() string {
	const longestCommand, longestError = 90, 180
	cause := firstCause(f.Error)
	return strings.TrimSuffix("`"+clip(f.Command, longestCommand)+"` → "+clip(cause, longestError), " → ")
}

// Lines tells of the failure and of what made it pass. Each line begins with its line break.
func (f Failure) Lines() string {
	failed := "\nFailed: " + f.Account()
	if f.Passed == "" {
		return failed
	}
	var after []string
	if len(f.Files) > 0 {
		after = append(after, "changing "+shortNames(f.Files, cardFiles))
	}
	for _, command := range f.Ran {
		after = append(after, "`"+command+"`")
	}
	line := failed + "\nPassed"
	if len(after) > 0 {
		line += " after " + strings.Join(after, ", then ")
	}
	if f.passedOtherwise() {
		line += " as `" + f.Passed + "`"
	}
	return line
}
