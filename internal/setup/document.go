package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"
)

// document is a JSON file that is edited in place, so that the user's order, spacing and comments stay.
// Its first failure sticks.
type document struct {
	root hujson.Value
	err  error
}

func parseDocument(text []byte) *document {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	root, err := hujson.Parse(slices.Clone(text))
	return &document{root, err}
}

// read decodes what a JSON pointer leads to, and reports whether anything is there.
func (d *document) read(pointer string, into any) bool {
	if d.err != nil {
		return false
	}
	found := d.root.Find(pointer)
	if found == nil {
		return false
	}
	standard := found.Clone()
	standard.Standardize()
	if err := json.Unmarshal(standard.Pack(), into); err != nil {
		d.err = fmt.Errorf("%s has an unexpected form", pointer)
	}
	return d.err == nil
}

func (d *document) patch(op, pointer string, value any) {
	if d.err != nil {
		return
	}
	var patch []byte
	patch, d.err = json.Marshal([]map[string]any{{"op": op, "path": pointer, "value": value}})
	if d.err == nil {
		d.err = d.root.Patch(patch)
	}
}

// set puts a value at a pointer. An equal one stays as it is spelled, since agents lay their files out anew.
func (d *document) set(pointer string, value any) {
	var present, wanted any
	d.read(pointer, &present)
	if encoded, err := json.Marshal(value); err != nil || json.Unmarshal(encoded, &wanted) != nil || !reflect.DeepEqual(present, wanted) {
		d.patch("add", pointer, value)
	}
}

// ensure adds an empty object or list at a pointer that has nothing, or null.
func (d *document) ensure(pointer string, empty any) {
	var present any
	d.read(pointer, &present)
	if present == nil {
		d.patch("add", pointer, empty)
	}
}

// prune removes the object or the list at a pointer if it is empty.
func (d *document) prune(pointer string) {
	var present any
	d.read(pointer, &present)
	if value := reflect.ValueOf(present); (value.Kind() == reflect.Map || value.Kind() == reflect.Slice) && value.Len() == 0 {
		d.patch("remove", pointer, nil)
	}
}

func (d *document) text() ([]byte, error) {
	if d.err != nil {
		return nil, d.err
	}
	return d.root.Pack(), nil
}
