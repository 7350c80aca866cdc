package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// node is a JSON value and the line that it starts on.
type node struct {
	// name is the value's key, if it is in an object.
	name string
	raw  []byte
	line int
}

// readJSON tells JSON Lines from a document by the start of the file.
func (r *reader) readJSON(head []byte, text io.Reader) error {
	top := topFields(bytes.TrimPrefix(head, []byte("[")))
	isStore := head[0] == '{' && r.storeImporter(top) != nil
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	_, startsWhole := decodeRecord(firstLine, r.Zone)
	// In a file that is named as JSON Lines, a damaged first line still shows what was meant.
	isLines := !isStore && head[0] == '{' && (json.Valid(firstLine) || !startsWhole && r.namedAsLines() && len(bytes.TrimSpace(firstLine)) > 1)
	object := r.objectImporter(top)
	switch {
	case isPromptHistory(top):
		return r.unrecognised("it is Codex's list of prompts, which are not facts; `bowhead import --found` brings in its sessions")
	case isTranscriptRow(top):
		return r.unrecognised("it looks like an agent's transcript; give the path of the file as the agent wrote it, with a row on each line")
	case r.strict && !isStore && !showsMemories(object, top, isLines):
		return r.unrecognised("")
	case isLines && (r.extension() != ".json" || len(firstLine) < len(head)):
		r.streamLines(formatOf(object))
		return nil
	}
	data, err := r.readAll(text)
	if err != nil {
		return err
	}
	return r.readDocument(node{raw: data, line: 1})
}

// isPromptHistory knows a line of Codex's history.jsonl, whose "text" would pass for a note.
func isPromptHistory(f *record) bool {
	return f.has("session_id") && f.has("ts") && f.has("text") && !f.has("level")
}

// isTranscriptRow knows the first row of an agent's transcript, some of which have a "content".
func isTranscriptRow(f *record) bool {
	marked := f.has("operation") || f.has("projectHash") || f.has("type") && !f.has("content")
	return f.has("sessionId") && marked || f.has("payload") && f.has("type") && !f.has("content")
}

// showsMemories reports whether a file that nobody named is surely a source, going by its first
// object. Much JSON has a field called "content" or "memory".
func showsMemories(object *importer, top *record, isLines bool) bool {
	switch {
	case object == nil:
		return false
	case object.format == Bowhead:
		_, isText := top.fields["content"].(string)
		return isLines && isText
	}
	return isLines || top.has("id")
}

// topFields returns the fields of the object that starts head, as far as it is sound. It is for
// recognising a format: a text keeps its value, and any other value stays undecoded.
func topFields(head []byte) *record {
	top := &record{fields: map[string]any{}}
	decoder := json.NewDecoder(bytes.NewReader(head))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return top
	}
	for {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return top
		}
		var value json.RawMessage
		var text string // A value that is cut short counts as an empty text.
		if err := decoder.Decode(&value); err != nil {
			top.fields[fold(key)] = text
			return top
		}
		top.fields[fold(key)] = value
		if value[0] == '"' && json.Unmarshal(value, &text) == nil {
			top.fields[fold(key)] = text
		}
	}
}

// values splits a file into the JSON values that it holds, one after the other.
func (r *reader) values(file node) ([]node, error) {
	if err := r.checkText(file); err != nil {
		return nil, err
	}
	values, err := split(file, json.NewDecoder(bytes.NewReader(file.raw)), false)
	if err != nil {
		return nil, r.syntaxError(file, err)
	}
	return values, nil
}

// readDocument reads a store, a list of objects, or objects that span several lines each.
func (r *reader) readDocument(file node) error {
	values, err := r.values(file)
	if err != nil {
		return err
	}
	for _, value := range values {
		top := topFields(value.raw)
		switch store := r.storeImporter(top); {
		case store != nil:
			r.Format = store.format
			err = store.readStore(r, value)
		case value.raw[0] == '[':
			err = r.readObjects(value)
		case len(values) == 1 && r.objectImporter(top) == nil && !top.has("text"):
			return r.unrecognised(`it is JSON, but no store of vault, fish, engram or mem0, and has no "content" field`)
		default:
			err = r.readObject(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// listsUnder returns the reader of a store that is no more than lists of objects under these keys.
func listsUnder(keys ...string) func(*reader, node) error {
	return func(r *reader, store node) error {
		members := store.members()
		for _, key := range keys {
			if err := r.readObjects(members[key]); err != nil {
				return err
			}
		}
		return nil
	}
}

// readObjects reads a list of objects that stand by themselves.
func (r *reader) readObjects(list node) error {
	r.Format = cmp.Or(r.Format, Bowhead)
	items, err := r.items(list)
	if err != nil {
		return err
	}
	// Other programs also have "results" and "entries".
	if r.strict && len(r.entries) == 0 && len(items) > 0 && r.objectImporter(topFields(items[0].raw)) == nil {
		return r.unrecognised("")
	}
	for _, item := range items {
		if err := r.readObject(item); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readObject(n node) error {
	r.Format = formatOf(r.objectImporter(topFields(n.raw)))
	return r.visitObject(n, func(entry Entry) error {
		r.entries = append(r.entries, entry)
		return nil
	})
}

// eachRecord calls read for every object in a list or a table, and adds the entry that it returns.
func (r *reader) eachRecord(list node, read func(key string, f *record) Entry) error {
	items, err := r.items(list)
	for _, item := range items {
		f, isObject := decodeRecord(item.raw, r.Zone)
		if !isObject {
			return r.damaged(lineAt(item.line), "this entry is not a JSON object; restore the file from a backup, or remove the entry")
		}
		if len(f.fields) == 0 {
			continue
		}
		entry := read(item.name, f)
		if f.err != nil {
			return failAt(r.Path, lineAt(item.line), f.err)
		}
		entry.Where = lineAt(item.line)
		if entry.Skip != notAnEntry {
			r.add(entry)
		}
	}
	return err
}

// items returns what a list or an object holds. Null and an absent value hold nothing.
func (r *reader) items(n node) ([]node, error) {
	if len(n.raw) > 0 && !bytes.ContainsAny(n.raw[:1], "[{n") {
		return nil, r.damaged(lineAt(n.line), "%.40q is not a list; restore the file from a backup", n.name)
	}
	return n.children(), nil
}

// children splits valid JSON.
func (n node) children() []node {
	decoder := json.NewDecoder(bytes.NewReader(n.raw))
	open, _ := decoder.Token()
	if _, holdsValues := open.(json.Delim); !holdsValues {
		return nil
	}
	children, _ := split(n, decoder, open == json.Delim('{'))
	return children
}

// members returns an object's values under their folded keys.
func (n node) members() map[string]node {
	members := map[string]node{}
	for _, child := range n.children() {
		members[fold(child.name)] = child
	}
	return members
}

// split returns the values that decoder has left in parent, up to the end of the list, object or input.
func split(parent node, decoder *json.Decoder, keyed bool) ([]node, error) {
	var nodes []node
	inside := decoder.InputOffset() > 0
	line, counted := parent.line, 0
	var value json.RawMessage
	for !inside || decoder.More() {
		var name string
		if keyed {
			key, _ := decoder.Token()
			name, _ = key.(string)
		}
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		start := end - len(value)
		line, counted = line+bytes.Count(parent.raw[counted:start], []byte("\n")), start
		nodes = append(nodes, node{name, parent.raw[start:end], line})
	}
	return nodes, nil
}

// syntaxError names the line of err, which came from decoding n.
func (r *reader) syntaxError(n node, err error) error {
	text := bytes.TrimRight(n.raw, " \t\r\n")
	syntax, located := errors.AsType[*json.SyntaxError](err)
	if !located || strings.Contains(err.Error(), "unexpected end") {
		return r.damaged(lineAt(n.line+bytes.Count(text, []byte("\n"))), "the JSON stops short here; complete it, or export the file again")
	}
	before := text[:min(max(int(syntax.Offset)-1, 0), len(text))]
	return r.damaged(lineAt(n.line+bytes.Count(before, []byte("\n"))), "this is not valid JSON (%v); correct it, or export the file again", err)
}
