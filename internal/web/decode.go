package web

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"bowhead/internal/api"
	"bowhead/internal/memory"
)

// decode fills the request that target points to from the body, the query and the path.
// A name that the route does not know is refused, since a misspelt filter would select too much.
func (rt *route) decode(r *http.Request, target any) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return memory.Errorf(memory.Invalid, "correct the query string: %w", err)
	}
	fields := api.FieldsOf(rt.Request)
	known := []string{projectParameter, api.SessionParameter, dirParameter}
	if rt.InQuery() {
		known = slices.AppendSeq(known, maps.Keys(fields))
	} else if err := decodeBody(r, memory.MaxRequest, target); err != nil {
		return err
	}
	for name := range query {
		if !slices.Contains(known, name) {
			slices.Sort(known)
			return memory.Errorf(memory.Invalid, "unknown parameter %.40q; this route takes: %s", name, strings.Join(slices.Compact(known), ", "))
		}
	}
	for name, field := range fields {
		var values []string
		switch {
		case rt.InPath(name):
			values = []string{r.PathValue(name)}
		case rt.InQuery():
			values = slices.DeleteFunc(query[name], func(value string) bool { return value == "" })
		}
		if fallback, ok := rt.Defaults[name]; ok && len(values) == 0 {
			values = []string{fallback}
		}
		if len(values) == 0 {
			continue
		}
		if want := setField(reflect.ValueOf(target).Elem().FieldByIndex(field.Index), values); want != "" {
			return memory.Errorf(memory.Invalid, "the parameter %s does not fit; give %s", name, want)
		}
	}
	return nil
}

// setField sets v from the values of a parameter. If they do not fit, it says what would.
func setField(v reflect.Value, values []string) (want string) {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(values), len(values)))
		for i, value := range values {
			want = cmp.Or(want, setField(v.Index(i), []string{value}))
		}
		return want
	}
	if len(values) > 1 {
		return "it only once"
	}
	text := values[0]
	var err error
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return setField(v.Elem(), values)
	case reflect.String:
		v.SetString(text)
	case reflect.Bool:
		var b bool
		b, err = strconv.ParseBool(text)
		v.SetBool(b)
	default:
		if unmarshaler, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
			err = unmarshaler.UnmarshalText([]byte(text))
		} else {
			err = json.Unmarshal([]byte(text), v.Addr().Interface())
		}
	}
	if err != nil {
		return describe(v.Type())
	}
	return ""
}

// describe names a Go type as a user of JSON knows it.
func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	}
	if t.String() == "time.Time" {
		return "a time like 2026-03-01T09:00:00Z"
	}
	return "an object"
}

// readBody returns the whole body, or says what to do instead of sending one past the limit.
func readBody(r *http.Request, limit int64, instead string) ([]byte, error) {
	tooLarge := memory.Errorf(memory.TooLarge, "the body is over %s; %s", humanize.IBytes(uint64(limit)), instead)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return nil, memory.Errorf(memory.Invalid, "the body did not arrive whole; send it again: %w", err)
	}
	if int64(len(body)) > limit {
		return nil, tooLarge
	}
	return body, nil
}

func decodeBody(r *http.Request, limit int64, target any) error {
	body, err := readBody(r, limit, "send less at once")
	if err != nil {
		return err
	}
	// A body may be a file that a Windows editor saved with a byte order mark.
	return decodeJSON(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))), target)
}

// decodeJSON reads one JSON value into target. With none, target stays as it is.
func decodeJSON(text io.Reader, target any) error {
	decoder := json.NewDecoder(text)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return memory.Errorf(memory.Invalid, "%s does not fit; give %s", cmp.Or(mismatch.Field, "the body"), describe(mismatch.Type))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return memory.Errorf(memory.Invalid, "correct the body, by %s/openapi.json: %.200s", api.Prefix, strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return memory.Errorf(memory.Invalid, "the body goes on after its JSON object; send one object")
	}
	return nil
}
