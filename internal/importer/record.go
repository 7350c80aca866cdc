package importer

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"bowhead/internal/memory"
)

// record is a JSON object, a database row or a block of front matter. Its methods take the names
// that a field may have, read values as people write them, and keep the first failure in err.
type record struct {
	// fields are under their folded names. Reading a field takes it out.
	fields map[string]any
	zone   *time.Location
	err    error
}

func newRecord(fields map[string]any, zone *time.Location) *record {
	r := &record{fields: make(map[string]any, len(fields)), zone: zone}
	for name, value := range fields {
		if text, isText := value.(string); value == nil || isText && text == "" {
			continue
		}
		folded := fold(name)
		if _, twice := r.fields[folded]; twice {
			r.fail(folded, "is given twice, in two spellings; keep one")
		}
		r.fields[folded] = value
	}
	return r
}

// decodeRecord reads valid JSON. It reports false if that is not an object.
func decodeRecord(data []byte, zone *time.Location) (*record, bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var fields map[string]any
	err := decoder.Decode(&fields)
	return newRecord(fields, zone), err == nil
}

// fold makes "created_at", "createdAt" and "Created At" one name.
func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || unicode.IsSpace(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

func (r *record) fail(name, problem string) {
	r.failWith(memory.Errorf(memory.Invalid, "%.40q %s", name, problem))
}

func (r *record) failWith(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *record) has(name string) bool { return r.fields[fold(name)] != nil }

// take removes and returns the first of the named fields that is there.
func (r *record) take(names ...string) (name string, value any) {
	for _, name := range names {
		if value, ok := r.fields[fold(name)]; ok {
			delete(r.fields, fold(name))
			return name, value
		}
	}
	return "", nil
}

// verbatim returns a text exactly as it is.
func (r *record) verbatim(names ...string) string { return r.scalar(r.take(names...)) }

func (r *record) scalar(name string, value any) string {
	switch value := value.(type) {
	case nil:
	case string:
		return value
	case json.Number:
		return strings.TrimSuffix(value.String(), ".0") // As data frames write whole numbers.
	case bool:
		return strconv.FormatBool(value)
	default:
		r.fail(name, "holds a list or an object; give it one value")
	}
	return ""
}

func (r *record) text(names ...string) string { return strings.TrimSpace(r.verbatim(names...)) }

// number returns a number from zero up, or absent.
func (r *record) number(absent float64, names ...string) float64 {
	name, value := r.take(names...)
	text := strings.TrimSpace(r.scalar(name, value))
	if text == "" {
		return absent
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) > 1<<53 {
		r.fail(name, "is not a number; write it in digits, like 2")
		return absent
	}
	return max(number, 0)
}

func (r *record) flag(names ...string) bool {
	name, value := r.take(names...)
	switch strings.ToLower(strings.TrimSpace(r.scalar(name, value))) {
	case "true", "yes", "1":
		return true
	case "", "false", "no", "0":
	default:
		r.fail(name, "is neither true nor false; use one of the two")
	}
	return false
}

func (r *record) time(names ...string) time.Time {
	name, value := r.take(names...)
	text := strings.TrimSpace(r.scalar(name, value))
	if text == "" {
		return time.Time{}
	}
	t, err := parseTime(text, r.zone)
	if err != nil {
		r.failWith(memory.Errorf(memory.Invalid, "%q is %.40q, which %w", name, text, err))
	}
	return t
}

// list reads a JSON list, the text of one, or a text such as "a, b" or "#a #b".
func (r *record) list(names ...string) []string {
	name, value := r.take(names...)
	items, isList := value.([]any)
	if !isList {
		text := r.scalar(name, value)
		if json.Unmarshal([]byte(text), &items) != nil {
			return splitList(text)
		}
	}
	var list []string
	for _, item := range items {
		if number, ok := item.(float64); ok {
			item = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if text := strings.TrimSpace(r.scalar(name, item)); text != "" {
			list = append(list, text)
		}
	}
	return list
}

func splitList(text string) []string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	if strings.HasPrefix(text, "#") {
		text = strings.ReplaceAll(text[1:], " #", ",")
	}
	var list []string
	for item := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(",;|，；、\n", c) }) {
		list = append(list, strings.Trim(strings.TrimSpace(item), `"'`))
	}
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}

// object returns a nested record, which is empty if the field is absent or holds something else.
func (r *record) object(name string) *record {
	_, value := r.take(name)
	fields, _ := value.(map[string]any)
	return newRecord(fields, r.zone)
}

// decode reads a field that only Bowhead writes into its own type.
func (r *record) decode(name string, into any) {
	if _, value := r.take(name); value != nil {
		if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, into) != nil {
			r.fail(name, "does not have the form that \"bowhead export\" writes; correct or remove it")
		}
	}
}

// labels reads a list of project names, and whether one of them meant every project.
func (r *record) labels(names ...string) (labels []string, global bool) {
	all := r.list(names...)
	global = slices.ContainsFunc(all, memory.NamesGlobal)
	return slices.DeleteFunc(all, memory.NamesGlobal), global
}
