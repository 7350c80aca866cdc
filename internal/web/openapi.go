package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/version"
)

type object = map[string]any

func serveDocument() http.Handler {
	built := sync.OnceValues(func() (object, error) { return document(routes()) })
	return failing(func(w http.ResponseWriter, _ *http.Request) error {
		doc, err := built()
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, doc)
	})
}

// schemas derives JSON Schemas from Go types, and keeps the first failure.
type schemas struct {
	options jsonschema.ForOptions
	named   map[string]*jsonschema.Schema
	err     error
}

func enum[T ~string](values []T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		s.Enum = append(s.Enum, string(value))
	}
	return s
}

func (s *schemas) of(t reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(t, &s.options)
	if err != nil {
		s.err = cmp.Or(s.err, fmt.Errorf("describe %s: %w", t, err))
		return &jsonschema.Schema{}
	}
	return schema
}

// component stores the schema of a result under a name, and returns a reference to it.
func (s *schemas) component(name string, t reflect.Type) object {
	s.named[name] = s.of(t)
	allowGrowth(s.named[name])
	return object{"$ref": "#/components/schemas/" + name}
}

// allowGrowth lets a result gain fields in later versions without failing a client's validation.
func allowGrowth(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Not != nil {
		s.AdditionalProperties = nil
	} else if s.Type == "object" && s.Properties == nil {
		// A map with nothing in it may be sent as null.
		s.Type, s.Types = "", []string{"null", "object"}
	}
	for _, inner := range append(slices.Collect(maps.Values(s.Properties)), s.Items, s.AdditionalProperties) {
		allowGrowth(inner)
	}
}

func content(mediaType string, schema any) object { return object{mediaType: object{"schema": schema}} }

func parameter(name, in, description string, schema any) object {
	return object{"name": name, "in": in, "required": in == "path", "description": description, "schema": schema}
}

// document returns the OpenAPI document of some routes.
func document(all []*route) (object, error) {
	s := &schemas{named: map[string]*jsonschema.Schema{}}
	s.options.TypeSchemas = map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[[]byte]():          {Types: []string{"null", "string"}, ContentEncoding: "base64"},
		reflect.TypeFor[memory.Level]():    enum(memory.Levels()),
		reflect.TypeFor[memory.Status]():   enum(memory.Statuses()),
		reflect.TypeFor[memory.Code]():     enum(slices.Sorted(maps.Keys(statuses()))),
	}
	s.component("Caller", reflect.TypeFor[engine.Caller]())
	failed := object{"description": "A failure", "content": content("application/json", s.component("Failure", reflect.TypeFor[api.Failure]()))}
	paths := map[string]object{}
	for _, rt := range all {
		if paths[rt.Path] == nil {
			paths[rt.Path] = object{}
		}
		paths[rt.Path][strings.ToLower(rt.Method)] = s.operation(rt)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "Bowhead", "version": version.Number, "description": "Long-term memory for coding agents."},
		"servers":  []object{{"url": api.Prefix}},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"schemas":         s.named,
			"responses":       object{"Failure": failed},
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}, s.err
}

func (s *schemas) operation(rt *route) object {
	result := content(rt.Gives, object{"type": "string"})
	if rt.Gives == "" {
		result = content("application/json", s.component(rt.Name+"Result", rt.Result))
	}
	operation := object{
		"operationId": rt.Name, "summary": rt.Summary, "tags": []string{strings.Split(rt.Path, "/")[1]},
		"parameters": s.parameters(rt),
		"responses": object{
			"200":     object{"description": "Success", "content": result},
			"default": object{"$ref": "#/components/responses/Failure"},
		},
	}
	switch {
	case rt.Takes != "":
		operation["requestBody"] = object{"required": true, "content": content(rt.Takes, object{"type": "string"})}
	case !rt.InQuery():
		body := s.of(rt.Request)
		body.Required = slices.DeleteFunc(body.Required, rt.InPath)
		operation["requestBody"] = object{"required": len(body.Required) > 0, "content": content("application/json", body)}
	}
	return operation
}

func (s *schemas) parameters(rt *route) []object {
	text := object{"type": "string"}
	session := parameter(api.SessionParameter, "query", "The session to work in.", text)
	if rt.InPath(api.SessionParameter) {
		session = parameter(api.SessionParameter, "path", "The session's id.", text)
	}
	parameters := []object{
		session,
		parameter(projectParameter, "query", `The project to work in: its id, its name, or "global".`, text),
		parameter(dirParameter, "query", "A folder whose project to work in. Only the store's owner may name one.", text),
		parameter(api.CallerHeader, "header", "A Caller as percent-encoded JSON, in place of project and session.", text),
	}
	if rt.Method != http.MethodGet {
		parameters = append(parameters, parameter(api.ReceiptHeader, "header", "Names a write, which is then done at most once.", text))
	}
	fields := api.FieldsOf(rt.Request)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch {
		case rt.InPath(name) && name != api.SessionParameter:
			parameters = append(parameters, parameter(name, "path", "", text))
		case rt.InQuery() && name != api.SessionParameter && name != projectParameter:
			schema := s.of(fields[name].Type)
			if fallback, ok := rt.Defaults[name]; ok {
				schema.Default = json.RawMessage(fallback)
			}
			parameters = append(parameters, parameter(name, "query", "", schema))
		}
	}
	return parameters
}
