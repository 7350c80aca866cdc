package agent

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/episode"
)

// Read is the call that showed the agent these lines. A relative path starts from dir.
func Read(dir, path, lines string) []episode.Call {
	if path == "" {
		return nil
	}
	return []episode.Call{{Kind: episode.Read, Path: Resolve(dir, path), Text: lines}}
}

// Edit is the call that wrote some text in place of another.
func Edit(dir, path, written, replaced string) []episode.Call {
	if path == "" {
		return nil
	}
	return []episode.Call{{Kind: episode.Edit, Path: Resolve(dir, path), Text: written, Replaced: replaced}}
}

// Diff is Edit for the hunks of a unified diff. Where an agent gives one it is the better source:
// it has whole lines, and only those that changed.
func Diff(dir, path, diff string) []episode.Call {
	if strings.HasPrefix(diff, "Index: ") || strings.HasPrefix(diff, "--- ") {
		_, diff, _ = strings.Cut(diff, "\n@@")
	}
	var written, replaced strings.Builder
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '+':
			written.WriteString(line[1:])
		case '-':
			replaced.WriteString(line[1:])
		}
	}
	return Edit(dir, path, written.String(), replaced.String())
}

// Patch returns an edit for each file of a patch in the form that OpenAI's models write.
func Patch(dir, patch string) []episode.Call {
	var calls []episode.Call
	var path string
	var hunks strings.Builder
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(line, "*** ")
		verb, name, named := strings.Cut(strings.TrimSpace(header), ": ")
		switch {
		case !isHeader:
			hunks.WriteString(line)
		case verb == "Move to":
			path = name
		case named && strings.HasSuffix(verb, " File"):
			calls, path = append(calls, Diff(dir, path, hunks.String())...), name
			hunks.Reset()
		}
	}
	return append(calls, Diff(dir, path, hunks.String())...)
}

// Command is the call that ran a command line. Only a failure's output is of use.
func Command(line string, failed bool, output string) []episode.Call {
	if line == "" {
		return nil
	}
	if !failed {
		output = ""
	}
	// A transcript may have Bowhead's own reminder at the output's end.
	return []episode.Call{{Kind: episode.Command, Command: line, Failed: failed, Text: block.Strip(output)}}
}

// Exited is Command for one that gives its exit code. Without a code it has not run to its end, and is no call.
func Exited(line string, code json.Number, output string) []episode.Call {
	value, err := code.Float64()
	if err != nil {
		return nil
	}
	return Command(line, value != 0, output)
}

// Resolve returns a path that starts from dir, unless it is absolute.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
