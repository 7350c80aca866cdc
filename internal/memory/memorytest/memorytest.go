// Package memorytest fills the strings of a memory by reflection, so that a test of all of them
// covers a field that is added later.
package memorytest

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"bowhead/internal/memory"
)

// fixedSets are the string types whose values Bowhead chooses from a list of its own. An import
// parses each, so none can hold a user's text.
func fixedSets() []reflect.Type {
	return []reflect.Type{
		reflect.TypeFor[memory.Level](), reflect.TypeFor[memory.Status](), reflect.TypeFor[memory.Scope](),
		reflect.TypeFor[memory.Writer](), reflect.TypeFor[memory.Verdict](), reflect.TypeFor[memory.Cause](),
	}
}

// Filled returns a memory whose every string is what value gives for its path, such as "Files.Path".
// Each list has one item. The types of fixedSets stay empty.
func Filled(value func(path string) string) *memory.Memory {
	var m memory.Memory
	fill(reflect.ValueOf(&m).Elem(), "", value)
	return &m
}

// With is Filled with text at one path, and a short word of its own at each other.
func With(path, text string) *memory.Memory {
	return Filled(func(at string) string {
		if at == path {
			return text
		}
		return strings.ToLower(at)
	})
}

// Paths names every string of a memory.
func Paths() (paths []string) {
	Filled(func(path string) string {
		paths = append(paths, path)
		return ""
	})
	return paths
}

func fill(v reflect.Value, path string, value func(string) string) {
	switch v.Kind() {
	case reflect.String:
		if !slices.Contains(fixedSets(), v.Type()) {
			v.SetString(value(path))
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), path, value)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		fill(v.Index(0), path, value)
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			return
		}
		for field, inner := range v.Fields() {
			fill(inner, strings.TrimPrefix(path+"."+field.Name, "."), value)
		}
	case reflect.Map, reflect.Interface:
		panic("Memory." + path + " can hold strings that Memory.Texts cannot point to; use a list of structs")
	}
}
