package episode

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// shortestLine is in bytes, without whitespace. Shorter lines, such as "return nil, err", stand everywhere.
const shortestLine = 24

// LineHash returns the hash of one line of code, whatever its whitespace, and false if it is too short to have one.
// Stores hold what is made of these, so it must never change.
func LineHash(line string) (memory.Clue, bool) {
	bare := make([]byte, 0, 256)
	for i := range len(line) {
		if line[i] > ' ' {
			bare = append(bare, line[i])
		}
	}
	if len(bare) < shortestLine {
		return 0, false
	}
	return clueOf(bare), true
}

// LineHashes returns the hash of every line of a text that has one.
func LineHashes(text string) (hashes []memory.Clue) {
	for line := range strings.Lines(text) {
		if hash, ok := LineHash(line); ok {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// newLines returns the different hashes of a text's lines, up to the most that a trace holds, without
// those that were there before. An edit quotes its surroundings, and did not write them.
func newLines(text, before string) []memory.Clue {
	old := map[memory.Clue]bool{}
	for _, hash := range LineHashes(before) {
		old[hash] = true
	}
	return distinct(slices.DeleteFunc(LineHashes(text), func(hash memory.Clue) bool { return old[hash] }), memory.MaxAnchors)
}

// NamesIn returns the identifiers on those of a text's lines that have one of some hashes.
func NamesIn(text string, hashes []memory.Clue) []search.Word {
	const mostNames = 40
	var names []search.Word
	for line := range strings.Lines(memory.Cut(text, maxCallText)) {
		if hash, ok := LineHash(line); ok && len(names) < mostNames && slices.Contains(hashes, hash) {
			for _, w := range search.Words(strings.ReplaceAll(memory.Cut(line, memory.MaxField), ".", " ")) {
				if w.Name && !slices.ContainsFunc(names, func(name search.Word) bool { return name.Text == w.Text }) {
					names = append(names, w)
				}
			}
		}
	}
	return names
}

// Anchors salts the hashes of lines, in their order, so that a table of known code does not tell what a store has seen.
func Anchors(lines []memory.Clue, salt string) []memory.Clue {
	anchors := make([]memory.Clue, len(lines))
	salted := append(make([]byte, 0, len(salt)+8), salt...)
	for i, line := range lines {
		anchors[i] = clueOf(binary.BigEndian.AppendUint64(salted, uint64(line)))
	}
	return anchors
}

func clueOf(data []byte) memory.Clue {
	sum := sha256.Sum256(data)
	return memory.ClueFrom(binary.BigEndian.Uint64(sum[:]))
}

// distinct returns the first so many different values, in their order.
func distinct[T comparable](values []T, limit int) []T {
	seen := make(map[T]bool, len(values))
	values = slices.DeleteFunc(values, func(value T) bool {
		defer func() { seen[value] = true }()
		return seen[value]
	})
	return values[:min(len(values), limit)]
}
