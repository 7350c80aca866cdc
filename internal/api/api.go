// Package api is the HTTP interface as both of its sides need to know it: the routes, the headers
// and the form of a failure. Package web serves it, and package remote calls it.
package api

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// Prefix begins the path of every route.
const Prefix = "/api/v1"

const (
	// SessionParameter names the caller's session, in a path or a query.
	SessionParameter = "session"
	// CallerHeader holds a whole engine.Caller as percent-encoded JSON.
	CallerHeader = "Bowhead-Caller"
	// ReceiptHeader names a write, which is then done at most once.
	ReceiptHeader = "Idempotency-Key"
)

// The codes that only HTTP has, and that a client acts on.
const (
	CodeDelivered   memory.Code = "delivered"
	CodeRateLimited memory.Code = "rate_limited"
)

// Failure is the body of every response that is not a success.
type Failure struct {
	Error struct {
		Code    memory.Code `json:"code"`
		Message string      `json:"message"`
	} `json:"error"`
}

// A Route ties one operation to HTTP. Its handler, its part of the OpenAPI document and the
// requests of a client all follow from it.
type Route struct {
	// Name is that of the engine's method.
	Name, Method, Path, Summary string
	Request, Result             reflect.Type
	// Defaults are query parameters that hold unless the request gives them.
	Defaults map[string]string
	// Takes and Gives are the media types of a body that is not the request or the result as JSON.
	Takes, Gives string

	// Call runs the operation on the request that decode fills in. It is nil if the engine has no part in the route.
	Call func(ctx context.Context, service engine.Service, caller engine.Caller, decode func(request any) error) (any, error)
}

// NewRoute describes a route with no Call. A wildcard in the pattern fills the request's field of that name.
func NewRoute[Request, Result any](name, pattern, summary string) *Route {
	method, path, _ := strings.Cut(pattern, " ")
	return &Route{Name: name, Method: method, Path: path, Summary: summary, Request: reflect.TypeFor[Request](), Result: reflect.TypeFor[Result]()}
}

// op returns the route of an operation. S is engine.Service or, if the operation needs the store itself, *engine.Engine.
func op[S engine.Service, Request, Result any](
	name, pattern string, operate func(S, context.Context, engine.Caller, Request) (Result, error), summary string,
) *Route {
	rt := NewRoute[Request, Result](name, pattern, summary)
	rt.Call = func(ctx context.Context, service engine.Service, caller engine.Caller, decode func(any) error) (any, error) {
		var req Request
		if err := decode(&req); err != nil {
			return nil, err
		}
		narrowed, err := engine.As[S](service)
		if err != nil {
			return nil, err
		}
		return operate(narrowed, ctx, caller, req)
	}
	return rt
}

// paged gives a listing a limit where the engine's default is none.
func (rt *Route) paged() *Route {
	rt.Defaults = map[string]string{"limit": "100"}
	return rt
}

// InQuery reports whether the request's fields travel as query parameters, and not as the body.
func (rt *Route) InQuery() bool {
	return rt.Method == http.MethodGet || rt.Method == http.MethodDelete || rt.Takes != ""
}

// InPath reports whether a field of the request travels in the path.
func (rt *Route) InPath(name string) bool { return strings.Contains(rt.Path, "{"+name+"}") }

// FieldsOf returns the fields of a request by their JSON names.
func FieldsOf(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	if t.Kind() != reflect.Struct {
		return fields
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field
		}
	}
	return fields
}
