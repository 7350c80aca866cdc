package importer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"unicode/utf8"

	"bowhead/internal/memory"
)

func (r *reader) namedAsLines() bool { return r.extension() == ".jsonl" || r.extension() == ".ndjson" }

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

// formatOf returns an object's format. One that no importer knows is read as Bowhead's own,
// whose messages say what it lacks.
func formatOf(object *importer) Format {
	if object == nil {
		return Bowhead
	}
	return object.format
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
	read := ownEntries
	if object := r.objectImporter(f); object != nil {
		read = object.readObject
	}
	entries := read(r, f)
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
