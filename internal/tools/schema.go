package tools

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"bowhead/internal/memory"
)

// Schema is the JSON Schema of a tool's arguments, or of one of them.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`

	// commas marks a text that is decoded as a list.
	commas bool
	// lines marks a text for which a list is taken as its lines.
	lines bool
}

type properties = map[string]Schema

func object(fields properties, required ...string) Schema {
	return Schema{Type: "object", Properties: fields, Required: required}
}

func text(description string) Schema    { return Schema{Type: "string", Description: description} }
func integer(description string) Schema { return Schema{Type: "integer", Description: description} }
func boolean(description string) Schema { return Schema{Type: "boolean", Description: description} }

func list(description string) Schema {
	return Schema{Type: "array", Description: description, Items: &Schema{Type: "string"}}
}

func oneOf[T ~string](description string, values ...T) Schema {
	s := text(description)
	for _, value := range values {
		s.Enum = append(s.Enum, string(value))
	}
	return s
}

// normalise checks arguments against s and rewrites each as its declared type, since models send
// numbers and lists as strings, and null for "none". It drops arguments that s does not declare.
func (s Schema) normalise(arguments json.RawMessage) (json.RawMessage, error) {
	var given map[string]any
	if len(bytes.TrimSpace(arguments)) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.UseNumber()
		if decoder.Decode(&given) != nil {
			return nil, memory.Errorf(memory.Invalid, "the arguments are not a JSON object; send one")
		}
	}
	normal := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field, value := s.Properties[name], given[name]
		if value == nil || value == "" && (field.Type != "string" || field.Enum != nil) {
			continue
		}
		converted, ok := field.convert(value)
		if !ok {
			return nil, memory.Errorf(memory.Invalid, "%s must be %s; correct it and call again", name, field.expected())
		}
		normal[name] = converted
	}
	for _, name := range s.Required {
		if value, isText := normal[name].(string); normal[name] == nil || isText && strings.TrimSpace(value) == "" {
			return nil, memory.Errorf(memory.Invalid, "%s is missing or blank; give it and call again", name)
		}
	}
	return json.Marshal(normal)
}

func (s Schema) convert(value any) (any, bool) {
	if s.Type == "array" || s.commas {
		return toList(value)
	}
	if _, isList := value.([]any); isList && s.lines {
		lines, ok := toList(value)
		return strings.Join(lines, "\n"), ok
	}
	word, ok := toText(value)
	if !ok {
		return nil, false
	}
	switch trimmed := strings.ToLower(strings.TrimSpace(word)); {
	case s.Type == "integer":
		number, err := strconv.ParseFloat(trimmed, 64)
		return int(math.Round(number)), err == nil && math.Abs(number) <= math.MaxInt32
	case s.Type == "boolean":
		truth, err := strconv.ParseBool(trimmed)
		return truth, err == nil
	case s.Enum != nil:
		return trimmed, slices.Contains(s.Enum, trimmed)
	}
	return word, true
}

func (s Schema) expected() string {
	if s.Enum != nil {
		return "one of " + strings.Join(s.Enum, ", ")
	}
	return map[string]string{"string": "text", "integer": "a number", "boolean": "true or false", "array": "a list of texts"}[s.Type]
}

func toText(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", false
}

func toList(value any) ([]string, bool) {
	items, isList := value.([]any)
	if !isList {
		word, ok := toText(value)
		var encoded []string
		if json.Unmarshal([]byte(word), &encoded) == nil {
			return encoded, ok
		}
		return splitCommas(word), ok
	}
	words := make([]string, len(items))
	for i, item := range items {
		var ok bool
		words[i], ok = toText(item)
		if !ok {
			return nil, false
		}
	}
	return words, true
}

func splitCommas(list string) []string {
	words := []string{}
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '，' }) {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// commaList is a text argument that holds several values. A model may send a real list for it.
func commaList(description string) Schema {
	s := text(description)
	s.commas = true
	return s
}

// quotes is a text argument for one passage or several.
func quotes(description string) Schema {
	s := text(description)
	s.lines = true
	return s
}

// clamp holds an optional number to a range, as the plugins that these tools come from do.
func clamp(value *int, fallback, low, high int) int {
	if value == nil {
		return fallback
	}
	return min(max(*value, low), high)
}
