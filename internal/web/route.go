package web

import (
	"context"
	"net/http"

	"bowhead/internal/api"
	"bowhead/internal/engine"
)

// route is a route of the API with its handler.
type route struct {
	*api.Route
	serve func(http.ResponseWriter, *http.Request, call) error
}

// call is what a route is served with.
type call struct {
	route    *route
	service  engine.Service
	settings *settingsFile
	caller   engine.Caller
	find     func(context.Context) ([]Found, error)
}

// routes returns the engine's operations, and the routes that the server answers itself.
func routes() []*route {
	all := []*route{
		uploadRoute(),
		downloadRoute(),
		own("Found", "GET /import/found", listFound, "List the stores and transcripts on the server's machine, for its owner"),
		own("ImportFound", "POST /import/found", importFound, "Import some of those, read where they lie"),
		own("Tools", "GET /tools", sizeTools, "Estimate what the tools' descriptions and the guide add to a session"),
		own("Settings", "GET /settings", showSettings, "Show the settings"),
		own("ChangeSettings", "PATCH /settings", changeSettings, "Change the settings that the body names"),
	}
	for _, rt := range api.Routes() {
		all = append(all, &route{rt, serveOperation})
	}
	return all
}

func serveOperation(w http.ResponseWriter, r *http.Request, c call) error {
	result, err := c.route.Call(r.Context(), c.service, c.caller, func(req any) error { return c.route.decode(r, req) })
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, result)
}

// own returns a route that the engine has no part in.
func own[Request, Result any](name, pattern string, operate func(context.Context, call, Request) (Result, error), summary string) *route {
	return &route{api.NewRoute[Request, Result](name, pattern, summary), func(w http.ResponseWriter, r *http.Request, c call) error {
		var req Request
		if err := c.route.decode(r, &req); err != nil {
			return err
		}
		result, err := operate(r.Context(), c, req)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, result)
	}}
}
