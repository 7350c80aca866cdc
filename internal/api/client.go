package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// RouteOf returns the route of the engine's method of this name.
func RouteOf(operation string) (*Route, error) {
	all := Routes()
	i := slices.IndexFunc(all, func(rt *Route) bool { return rt.Name == operation })
	if i < 0 {
		return nil, memory.Errorf(memory.Invalid, "%s works only on a local store; run it on the server's machine", operation)
	}
	return all[i], nil
}

// NewRequest is Route.NewRequest for the engine's method of this name.
func NewRequest(ctx context.Context, base, operation string, caller engine.Caller, req any) (*http.Request, error) {
	rt, err := RouteOf(operation)
	if err != nil {
		return nil, err
	}
	return rt.NewRequest(ctx, base, caller, req)
}

// NewRequest returns the request that calls the route on the server at base. It lacks only a token.
func (rt *Route) NewRequest(ctx context.Context, base string, caller engine.Caller, req any) (*http.Request, error) {
	path, query, err := rt.locate(caller, req)
	if err != nil {
		return nil, err
	}
	var body []byte
	if !rt.InQuery() {
		if body, err = json.Marshal(req); err != nil {
			return nil, err
		}
	}
	from, err := json.Marshal(caller)
	if err != nil {
		return nil, err
	}
	r, err := http.NewRequestWithContext(ctx, rt.Method, strings.TrimRight(base, "/")+Prefix+path, bytes.NewReader(body))
	if err != nil {
		return nil, memory.Errorf(memory.Invalid, "correct the server's URL: %w", err)
	}
	r.URL.RawQuery = query.Encode()
	r.Header.Set("Content-Type", cmp.Or(rt.Takes, "application/json"))
	r.Header.Set(CallerHeader, url.PathEscape(string(from)))
	if caller.Receipt != "" {
		r.Header.Set(ReceiptHeader, caller.Receipt)
	}
	return r, nil
}

// locate is the inverse of the server's decoding, for the path and the query.
func (rt *Route) locate(caller engine.Caller, req any) (path string, query url.Values, err error) {
	query = url.Values{}
	wildcards := map[string]string{SessionParameter: caller.Session}
	for name, field := range FieldsOf(rt.Request) {
		v := reflect.ValueOf(req).FieldByIndex(field.Index)
		if rt.InPath(name) {
			wildcards[name] = v.String()
		} else if rt.InQuery() && (!v.IsZero() || rt.Defaults[name] != "") {
			query[name] = fieldValues(v)
		}
	}
	path = rt.Path
	for name, value := range wildcards {
		// A router takes a lone slash for the end of the path, however it is escaped.
		if rt.InPath(name) && (value == "" || value == "/") {
			return "", nil, memory.Errorf(memory.Invalid, "the %s is %q; give a real one", name, value)
		}
		// Unescaped, "." and ".." would be cleaned out of the path.
		path = strings.Replace(path, "{"+name+"}", strings.ReplaceAll(url.PathEscape(value), ".", "%2E"), 1)
	}
	return path, query, nil
}

func fieldValues(v reflect.Value) (values []string) {
	if v = reflect.Indirect(v); v.Kind() == reflect.Slice {
		for _, item := range v.Seq2() {
			values = append(values, fieldValues(item)...)
		}
		return values
	}
	if marshaler, ok := v.Interface().(encoding.TextMarshaler); ok {
		text, _ := marshaler.MarshalText()
		return []string{string(text)}
	}
	return []string{fmt.Sprint(v.Interface())}
}

// ReadResponse decodes a success into result and closes the body. A failure comes back as the
// engine's own error. One that a later try may mend, or that is not Bowhead's, is memory.Unavailable.
func ReadResponse(resp *http.Response, result any) error {
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		if err := json.NewDecoder(resp.Body).Decode(result); err != nil {
			return memory.Errorf(memory.Unavailable, "the server's answer cannot be read; check its URL, or try again: %w", err)
		}
		return nil
	}
	var body Failure
	if json.NewDecoder(io.LimitReader(resp.Body, memory.MaxNote)).Decode(&body) != nil || body.Error.Code == "" {
		return memory.Errorf(memory.Unavailable, "the server answered %d, and not as Bowhead does; check its URL, or try again", resp.StatusCode)
	}
	switch body.Error.Code {
	case CodeDelivered:
		return engine.ErrDelivered
	case CodeRateLimited:
		return memory.Errorf(memory.Unavailable, "%s", body.Error.Message)
	}
	if isOlderServer(body.Error.Message) {
		return memory.Errorf(body.Error.Code, "the server runs an older Bowhead than this one; upgrade it, and then run `bowhead queue send` (it said: %s)", body.Error.Message)
	}
	return memory.Errorf(body.Error.Code, "%s", body.Error.Message)
}

// isOlderServer knows the refusal of a route or a field that a server's release lacks. No release has a code for that.
func isOlderServer(message string) bool {
	return strings.Contains(message, "openapi.json: unknown field") || strings.HasPrefix(message, "there is no such route")
}
