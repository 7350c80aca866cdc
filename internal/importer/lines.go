package importer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"unicode/utf8"

	"bowhead/internal/memory"
)

// maxUnknownFields bounds the names that a report lists.
const maxUnknownFields = 10

func isLinesExtension(extension string) bool { return extension == ".jsonl" || extension == ".ndjson" }

// streamLines makes the source read JSON Lines each time that it is visited, one line in memory.
func (r *reader) streamLines(format Format) {
	r.Format = format
	r.stream = func(visit func(Entry) error) error {
		file, err := r.open()
		if err != nil {
			return unreadable(r.Path, err)
		}
		defer file.Close()
		lines := bufio.NewScanner(decoded(file))
		lines.Buffer(nil, memory.MaxImportLine+len("\r\n"))
		lines.Split(scanLines)
		number := 1
		for ; lines.Scan(); number++ {
			line := node{raw: bytes.TrimSpace(lines.Bytes()), line: number}
			if len(line.raw) == 0 {
				continue
			}
			if err := r.checkText(line); err != nil {
				return err
			}
			if !json.Valid(line.raw) {
				return r.syntaxError(line, json.Unmarshal(line.raw, new(json.RawMessage)))
			}
			if err := r.visitObject(line, visit); err != nil {
				return err
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return failAt(r.Path, lineAt(number), memory.Errorf(memory.TooLarge, "the line is over the limit of %d bytes; split it", memory.MaxImportLine))
		} else if lines.Err() != nil {
			return unreadable(r.Path, lines.Err())
		}
		return nil
	}
}

// scanLines also ends a line at a lone carriage return, which no JSON string holds.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && data[i] == '\r' && i+1 < len(data) && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// checkText refuses bytes that are not text. The JSON decoder would replace them silently.
func (r *reader) checkText(n node) error {
	if utf8.Valid(n.raw) && bytes.IndexByte(n.raw, 0) < 0 {
		return nil
	}
	number := n.line
	for line := range bytes.Lines(n.raw) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			break
		}
		number++
	}
	return r.damaged(lineAt(number), "the text is not UTF-8, or holds a zero byte; save the file as UTF-8")
}

// objectFormat tells which format a self-contained object is in.
func objectFormat(f *record) Format {
	switch {
	case f.has("content"):
	case f.has("memory") || f.has("hash") && f.has("id") && !f.has("text"):
		return Mem0
	case f.has("entityType") || f.has("relationType") || f.fields["type"] == "entity" || f.fields["type"] == "relation":
		return Reference
	}
	return Bowhead
}

// visitObject visits the entries of an object that stands by itself, on a line or in a list.
func (r *reader) visitObject(n node, visit func(Entry) error) error {
	f, isObject := decodeRecord(n.raw, r.Zone)
	if !isObject {
		return r.damaged(lineAt(n.line), `this is not a JSON object; write each memory like {"content": "…"}`)
	}
	if len(f.fields) == 0 { // An empty row of the table that the file was made from.
		return nil
	}
	var entries []Entry
	switch objectFormat(f) {
	case Mem0:
		entries = []Entry{foreign(mem0Entry(f, r.Now), Mem0)}
	case Reference:
		entries = referenceEntries(f)
	default:
		entries = []Entry{ownEntry(f)}
		for name := range f.fields {
			if len(r.unknownFields) < maxUnknownFields && len(name) <= 40 {
				r.unknownFields[name] = true
			}
		}
	}
	if f.err != nil {
		return failAt(r.Path, lineAt(n.line), f.err)
	}
	for _, entry := range entries {
		entry.Where = lineAt(n.line)
		if err := visit(entry); err != nil {
			return err
		}
	}
	return nil
}
