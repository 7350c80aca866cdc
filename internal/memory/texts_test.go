package memory_test

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/memory/memorytest"
)

func TestEveryStringOfAMemoryIsInTheListOfTexts(t *testing.T) {
	listed := map[string]int{}
	for _, text := range memorytest.Filled(func(path string) string { return path }).Texts() {
		for _, value := range text.Values() {
			listed[value]++
		}
	}
	for _, path := range memorytest.Paths() {
		if listed[path] != 1 {
			t.Errorf("Memory.%s is listed %d times in Memory.Texts; list it once, so that it is limited, redacted and erased", path, listed[path])
		}
	}
	if len(listed) != len(memorytest.Paths()) {
		t.Errorf("Texts lists %q, but the strings are %q", slices.Sorted(maps.Keys(listed)), memorytest.Paths())
	}
}

func TestEveryTextHasALimit(t *testing.T) {
	if err := memory.Check(memorytest.With("", "")); err != nil {
		t.Fatal(err)
	}
	for _, path := range memorytest.Paths() {
		if err := memory.Check(memorytest.With(path, strings.Repeat("x", memory.MaxNote+1))); !errors.Is(err, memory.TooLarge) {
			t.Errorf("a long %s gave %v", path, err)
		}
	}
}

func TestRewritingACloneLeavesTheOriginal(t *testing.T) {
	m := memorytest.With("", "")
	before, _ := json.Marshal(m)
	for _, text := range m.Clone().Texts() {
		text.Rewrite(func(string) string { return "rewritten" })
	}
	if after, _ := json.Marshal(m); string(after) != string(before) {
		t.Errorf("Clone shares a field with its original: %s", after)
	}
}
