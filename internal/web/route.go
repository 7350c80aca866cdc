package web

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"bowhead/internal/engine"
)

// Prefix begins the path of every route of the API.
const Prefix = "/api/v1"

// A route ties one operation to HTTP. Its handler, its part of the OpenAPI document and the
// requests of a client all follow from it.
type route struct {
	// name is that of the engine's method.
	name, method, path, summary string
	request, result             reflect.Type
	// defaults are query parameters that hold unless the request gives them.
	defaults map[string]string
	// takes and gives are the media types of a body that is not the request or the result as JSON.
	takes, gives string

	serve func(http.ResponseWriter, *http.Request, call) error
}

// call is what a route is served with.
type call struct {
	route    *route
	service  engine.Service
	settings *settingsFile
	caller   engine.Caller
}

// op returns the route of an operation. A wildcard in the pattern fills the request's field of that name.
// S is engine.Service or, if the operation needs the store itself, *engine.Engine.
func op[S engine.Service, Request, Result any](
	name, pattern string, operate func(S, context.Context, engine.Caller, Request) (Result, error), summary string,
) *route {
	return own(name, pattern, func(ctx context.Context, c call, req Request) (Result, error) {
		service, err := engine.As[S](c.service)
		if err != nil {
			return *new(Result), err
		}
		return operate(service, ctx, c.caller, req)
	}, summary)
}

// own is op for what the engine has no part in.
func own[Request, Result any](name, pattern string, operate func(context.Context, call, Request) (Result, error), summary string) *route {
	method, path, _ := strings.Cut(pattern, " ")
	return &route{
		name: name, method: method, path: path, summary: summary,
		request: reflect.TypeFor[Request](), result: reflect.TypeFor[Result](),
		serve: func(w http.ResponseWriter, r *http.Request, c call) error {
			var req Request
			if err := c.route.decode(r, &req); err != nil {
				return err
			}
			result, err := operate(r.Context(), c, req)
			if err != nil {
				return err
			}
			return writeJSON(w, http.StatusOK, result)
		},
	}
}

// paged gives a listing a limit where the engine's default is none.
func (rt *route) paged() *route {
	rt.defaults = map[string]string{"limit": "100"}
	return rt
}

// inQuery reports whether the request's fields travel as query parameters, and not as the body.
func (rt *route) inQuery() bool {
	return rt.method == http.MethodGet || rt.method == http.MethodDelete || rt.takes != ""
}

func (rt *route) inPath(name string) bool { return strings.Contains(rt.path, "{"+name+"}") }
