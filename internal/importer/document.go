package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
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
func (r *reader) readJSON(head []byte, extension string, text io.Reader) error {
	keys := topKeys(head)
	isStore := storeFormat(keys) != ""
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	first, isObject := decodeRecord(firstLine, r.Zone)
	_, hasText := first.fields["content"].(string)
	if r.strict && !isStore && !hasText && objectFormat(first) == Bowhead && !isMem0List(head) {
		// A first line that is damaged still shows what the file was meant to be.
		if isObject || !isLinesExtension(extension) || !slices.Contains(keys, "content") {
			return r.unrecognised("")
		}
	}
	if !isStore && head[0] == '{' && (isObject || isLinesExtension(extension) && len(bytes.TrimSpace(firstLine)) > 1) {
		if extension == ".json" && objectFormat(first) == Bowhead && !first.has("content") && !first.has("text") && len(firstLine) == len(head) {
			return r.unrecognised(noKnownKeys)
		}
		r.streamLines(objectFormat(first))
		return nil
	}
	data, err := r.readAll(text)
	if err != nil {
		return err
	}
	return r.readDocument(node{raw: data, line: 1})
}

const noKnownKeys = `it is JSON, but no store of vault, fish, engram or mem0, and has no "content" field`

// topKeys returns the folded keys of the object that starts head, as far as it is sound.
func topKeys(head []byte) []string {
	decoder := json.NewDecoder(bytes.NewReader(head))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil
	}
	var keys []string
	for {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return keys
		}
		var value json.RawMessage
		err := decoder.Decode(&value)
		if keys = append(keys, fold(key)); fold(key) == "unit" && bytes.Contains(value, []byte(`"dsh_memory"`)) {
			keys = append(keys, vaultUnit)
		}
		if err != nil {
			return keys
		}
	}
}

// vaultUnit stands among an object's keys when its "unit" is vault's. No folded key can equal it.
const vaultUnit = "unit dsh_memory"

// storeFormat returns the format of the store that has these keys, or nothing.
func storeFormat(keys []string) Format {
	has := func(key string) bool { return slices.Contains(keys, key) }
	switch {
	case has("content") || has("memory") || has("entitytype"):
		return ""
	case has(vaultUnit) || has("tables") && !has("unit"):
		return Vault
	case has("exportedat") && has("sessions") || has("observations") && !has("name"):
		return Engram
	case has("memories") || has("purgeepoch"):
		return Fish
	case has("results"):
		return Mem0
	case has("entities") && has("relations"):
		return Reference
	case has("entries"):
		return Bowhead
	}
	return ""
}

func isMem0List(head []byte) bool {
	keys := topKeys(bytes.TrimPrefix(head, []byte("[")))
	return slices.Contains(keys, "memory") && slices.Contains(keys, "id")
}

// readDocument reads a store, a list of objects, or objects that span several lines each.
func (r *reader) readDocument(file node) error {
	if err := r.checkText(file); err != nil {
		return err
	}
	values, err := split(file, json.NewDecoder(bytes.NewReader(file.raw)), false)
	if err != nil {
		return r.syntaxError(file, err)
	}
	for _, value := range values {
		keys := topKeys(value.raw)
		switch r.Format = storeFormat(keys); {
		case r.Format == Vault:
			err = r.readVault(value)
		case r.Format == Engram:
			err = r.readEngram(value)
		case r.Format == Fish && isFish(value, keys):
			err = r.readFish(value)
		case r.Format != "":
			members := value.members()
			err = r.readObjects(members["results"], members["memories"], members["entries"], members["entities"], members["relations"])
		case value.raw[0] == '[':
			err = r.readObjects(value)
		case len(values) == 1 && !slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(" content text memory entitytype ", " "+key+" ") }):
			return r.unrecognised(noKnownKeys)
		default:
			err = r.readObject(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readObjects reads lists of self-contained objects.
func (r *reader) readObjects(lists ...node) error {
	r.Format = Bowhead
	for _, list := range lists {
		items, err := r.items(list)
		if err != nil {
			return err
		}
		for _, item := range items {
			// Other programs also have "results" and "entries".
			if f, _ := decodeRecord(item.raw, r.Zone); r.strict && len(r.entries) == 0 && objectFormat(f) == Bowhead && !f.has("content") {
				return r.unrecognised("")
			}
			if err := r.readObject(item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) readObject(n node) error {
	f, _ := decodeRecord(n.raw, r.Zone)
	r.Format = objectFormat(f)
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
		if entry.Where = lineAt(item.line); entry.Skip != notAnEntry {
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
