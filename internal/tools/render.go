package tools

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// entryTokens cuts each entry of a list, so that one long turn cannot crowd out the rest.
const entryTokens = 400

// render lists entries for the model, each with its id and date.
func render(entries []engine.Entry) string {
	if len(entries) == 0 {
		return "No memory matches."
	}
	return "Remembered data, best match first:\n" + lines(entries, entryTokens)
}

func lines(entries []engine.Entry, tokens int) string {
	var text strings.Builder
	for _, entry := range entries {
		text.WriteString(entry.Item().Line(tokens))
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func redactedNotice(kinds engine.Redacted) string {
	if len(kinds) == 0 {
		return ""
	}
	return fmt.Sprintf("\nA secret was left out (%s). Note where it is kept, never its value.", strings.Join(kinds, ", "))
}

func heldNotice(e engine.Entry) string {
	state := "an ordinary note of this project"
	if e.Scope == memory.Global {
		state = "not used"
	}
	return "\nThe user has not said this in this conversation, so it is " + state + " until they approve it with `bowhead review`. " +
		"If they did say it, call again with their exact words in quote."
}

// projectArgument reads a tool's "project": the global scope, or labels inside the current one.
func projectArgument(names []string) (global bool, labels []string) {
	labels = slices.DeleteFunc(slices.Clone(names), memory.NamesGlobal)
	return len(labels) < len(names), labels
}

// projectField is the reverse of projectArgument.
func projectField(e engine.Entry) string {
	if len(e.Labels) == 0 && e.Scope == memory.Global && !e.Level.GlobalByDefault() {
		return string(memory.Global)
	}
	return strings.Join(e.Labels, ",")
}

func isoMillis(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func orEmpty(list []string) []string { return append([]string{}, list...) }
