package episode

import (
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// CallKind says what a tool call did.
type CallKind string

// The kinds of call that leave a trace or bring a reminder. A host leaves other tools out.
const (
	Read    CallKind = "read"
	Edit    CallKind = "edit"
	Command CallKind = "command"
)

const (
	// maxCommand bounds a traced command.
	maxCommand = 200
	// maxCallText bounds what is looked at of a file or of a command's output.
	maxCallText = 256 << 10
)

// Call is one of the agent's tool calls, whichever host made it. A failed read or edit is no call.
type Call struct {
	Kind CallKind `json:"kind"`
	// Path is the file that was read or edited: absolute, or relative to the project's top folder.
	Path string `json:"path,omitempty"`
	// Command is the command line, and Failed is true if it ended with an error.
	Command string `json:"command,omitempty"`
	Failed  bool   `json:"failed,omitempty"`

	// Text is the lines that were read, without line numbers, or those that were written, or all
	// the output of a failed command. Replaced is what an edit took out. Neither is ever encoded,
	// so code and output cannot reach a disk or a server.
	Text     string `json:"-"`
	Replaced string `json:"-"`

	// Lines and Error are what Reduce leaves of Text: a hash of each long line, or the telling part of a failure.
	Lines []memory.Clue `json:"lines,omitempty"`
	Error string        `json:"error,omitempty"`
}

// Reduce returns calls as they may be stored or sent: without code, bulk output or secrets, and with
// paths relative to root. It leaves out files outside root, and commands that the host did not let
// run. Reducing twice changes nothing.
func Reduce(calls []Call, root string, redact func(string) string) []Call {
	var reduced []Call
	for _, call := range calls {
		kept := Call{Kind: call.Kind}
		switch call.Kind {
		case Read, Edit:
			kept.Path = redact(ProjectPath(call.Path, root))
			if kept.Path == "" {
				continue
			}
			kept.Lines = call.Lines[:min(len(call.Lines), memory.MaxAnchors)]
			if call.Text != "" {
				kept.Lines = newLines(redact(memory.Cut(call.Text, maxCallText)), redact(memory.Cut(call.Replaced, maxCallText)))
			}
		case Command:
			// Secrets go before the cut, which could leave half of one unrecognisable.
			kept.Command = commandLine(redact(memory.Cut(call.Command, maxCallText)))
			if kept.Command == "" || neverRan(call.Text) {
				continue
			}
			kept.Failed = call.Failed
			if call.Failed {
				kept.Error = Telling(redact(memory.Cut(call.Text+call.Error, maxCallText)))
			}
		default:
			continue
		}
		reduced = append(reduced, kept)
	}
	return reduced
}

// ProjectPath returns a file's path from the project's top folder, or "" if it lies elsewhere.
func ProjectPath(file, root string) string {
	if filepath.IsAbs(file) {
		relative, err := filepath.Rel(root, file)
		if err != nil || !filepath.IsLocal(relative) {
			// The root has its links resolved, and the agent's path may not.
			folder, _ := filepath.EvalSymlinks(filepath.Dir(file))
			relative, _ = filepath.Rel(root, filepath.Join(folder, filepath.Base(file)))
		}
		file = relative
	}
	if !filepath.IsLocal(file) || len(file) > memory.MaxField {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(file))
}

// commandLine returns a command's first line. What follows it is mostly a script or a file's text.
func commandLine(command string) string {
	line, rest, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(command), "\\\n", " "), "\n")
	line = strings.Join(strings.Fields(line), " ")
	if rest != "" {
		line += " …"
	}
	return clip(line, maxCommand)
}

// clip cuts the end off a text of more than limit bytes.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

// neverRan reports whether a failure is the host's refusal, which says nothing about the project.
func neverRan(output string) bool {
	return slices.ContainsFunc([]string{
		"<tool_use_error>", "The user doesn't want", "[Request interrupted", "Permission to use", "Permission for this",
	}, func(start string) bool { return strings.HasPrefix(output, start) })
}

// Extend adds reduced calls to a trace. The trace's salt must be set if any of them is an edit.
func Extend(trace *memory.Trace, calls []Call) {
	for _, call := range calls {
		step := memory.Step{Command: call.Command, Failed: call.Failed, Error: call.Error, Signatures: Signatures(call.Error)}
		switch call.Kind {
		case Read:
			continue
		case Edit:
			step.File = call.Path
			trace.Anchors = slices.Concat(trace.Anchors, Anchors(call.Lines, trace.Salt))
		}
		if last := len(trace.Steps) - 1; last >= 0 && sameStep(trace.Steps[last], step) {
			continue
		}
		trace.Steps = append(trace.Steps, step)
		if len(trace.Steps) > memory.MaxSteps {
			i := leastTelling(trace.Steps)
			trace.Steps = slices.Delete(trace.Steps, i, i+1)
		}
	}
	trace.Anchors = distinct(trace.Anchors, memory.MaxAnchors)
}

func sameStep(a, b memory.Step) bool {
	return a.File == b.File && a.Command == b.Command && a.Failed == b.Failed && a.Error == b.Error
}

// leastTelling picks the step that a full trace can best do without: the first that a later one
// repeats, or else the first command that succeeded.
func leastTelling(steps []memory.Step) int {
	for i, step := range steps {
		if slices.ContainsFunc(steps[i+1:], func(later memory.Step) bool { return sameStep(step, later) }) {
			return i
		}
	}
	return max(slices.IndexFunc(steps, func(s memory.Step) bool { return s.Command != "" && !s.Failed }), 0)
}
