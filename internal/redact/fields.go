package redact

import (
	"reflect"
	"slices"

	"bowhead/internal/memory"
)

// Clean is Redact for a caller that need not know what was removed.
func (r *Redactor) Clean(text string) string {
	text, _ = r.Redact(text)
	return text
}

// RedactFields redacts in place every plain string that can be reached from a pointer, so that a field
// added to a request is safe from the start. It returns the kinds of secret that it removed.
func (r *Redactor) RedactFields(pointer any) []string { return r.redactValue(reflect.ValueOf(pointer)) }

func (r *Redactor) redactValue(v reflect.Value) (kinds []string) {
	switch v.Kind() {
	case reflect.Pointer:
		return r.redactValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			kinds = append(kinds, r.redactValue(v.Index(i))...)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !holdsID(field.Name) {
				kinds = append(kinds, r.redactValue(value)...)
			}
		}
	case reflect.String:
		// Other string types are words of Bowhead's own, such as a level.
		if v.Len() > 0 && (v.Type() == reflect.TypeFor[string]() || v.Type() == reflect.TypeFor[memory.Mark]()) {
			var clean string
			clean, kinds = r.Redact(v.String())
			v.SetString(clean)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// holdsID names the fields that a user's pattern for random-looking text must not break.
func holdsID(field string) bool {
	return slices.Contains([]string{"ID", "IDs", "Session", "Supersedes", "SupersededBy", "Conflicts", "Close", "Decided", "Keep", "Other", "Records"}, field)
}
