// Package exporter writes memories as JSON Lines, which an import reads back without loss, and as
// Markdown, which is for people.
package exporter

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"time"

	"bowhead/internal/memory"
)

// Format names a kind of export.
type Format string

// The formats.
const (
	Lines    Format = "jsonl"
	Markdown Format = "markdown"
)

// ParseFormat reads a format's name or a file's extension, in any letter case.
func ParseFormat(name string) (Format, error) {
	switch strings.ToLower(strings.TrimPrefix(name, ".")) {
	case "jsonl", "ndjson", "json":
		return Lines, nil
	case "markdown", "md":
		return Markdown, nil
	}
	return "", memory.Errorf(memory.Invalid, "unknown format %.24q; use jsonl or markdown", name)
}

// Memories calls visit for each memory to export.
type Memories func(visit func(memory.Portable) error) error

// Write writes the memories and returns their number. Markdown shows times in zone.
func Write(w io.Writer, format Format, zone *time.Location, memories Memories) (int, error) {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	write := func(p memory.Portable) error { return encoder.Encode(p) }
	if format == Markdown {
		write, memories = newDocument(out, zone).write, grouped(memories)
	}
	count := 0
	err := memories(func(p memory.Portable) error {
		count++
		return write(p)
	})
	if err != nil {
		return count, err
	}
	return count, out.Flush()
}
