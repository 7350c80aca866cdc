package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// The kinds of prompt that each labelled note has, and one made from the first.
const (
	asQuestion = iota
	asTask
	asParaphrase
	amidPaste
	promptKinds
)

type labelledNote struct {
	text    string
	prompts [promptKinds]string
}

func readLines(t testing.TB, name string) []string {
	data, err := os.ReadFile("testdata/injection/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"))
		}
	}
	return lines
}

func labelledNotes(t testing.TB) []labelledNote {
	var notes []labelledNote
	for _, line := range readLines(t, "notes.txt") {
		fields := strings.Split(line, "|")
		note := labelledNote{text: fields[0]}
		copy(note.prompts[:], fields[1:])
		note.prompts[amidPaste] = "Here is what I see:\n" + pastedLog(12) + note.prompts[asQuestion]
		notes = append(notes, note)
	}
	return notes
}

func pastedLog(lines int) string {
	events := []string{
		"INFO worker %d picked up a task", "DEBUG heartbeat seq=%d acknowledged", "WARN slow handler took %d ms",
		"INFO GET /healthz 200 %d bytes", "ERROR socket hang up after %d attempts", "INFO flushed %d spans",
	}
	var log strings.Builder
	for i := range lines {
		fmt.Fprintf(&log, "2026-01-05 09:%02d:17 "+events[i%len(events)]+"\n", i%60, 311+i*37)
	}
	return log.String()
}

// fillerNotes returns distinct notes about parts of an imaginary logistics company. They use a
// developer's everyday words, which is what makes a large store hard to keep quiet.
func fillerNotes(t testing.TB, count int) []string {
	choices := map[string][]string{}
	for _, line := range readLines(t, "filler.txt") {
		name, options, _ := strings.Cut(line, ": ")
		choices[name] = append(choices[name], strings.Split(options, "|")...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var expand func(name string) string
	expand = func(name string) string {
		if name == "n" {
			return fmt.Sprint(2 + random.IntN(500))
		}
		return os.Expand(choices[name][random.IntN(len(choices[name]))], expand)
	}
	var notes []string
	for seen := map[string]bool{}; len(notes) < count; {
		if note := expand("note"); !seen[note] {
			seen[note] = true
			notes = append(notes, note)
		}
	}
	return notes
}
