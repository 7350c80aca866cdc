// Package web serves the API, MCP and the page over HTTP.
//
// NewHandler trusts whoever reaches it, so that a host with a guard of its own can mount it.
// Server puts it on a network, behind tokens, checks of Host and Origin, and limits.
package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/web/page"
)

// How a request says who calls, and from where.
const (
	projectParameter = "project"
	dirParameter     = "dir"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
	"connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"

// Config says what a handler serves.
type Config struct {
	// Engine is asked on every request, so a store that cannot be opened fails that request with its reason.
	Engine   func(context.Context) (engine.Service, error)
	Settings *settings.File
	// Caller returns the store's owner in the folder that a request names, which is often none.
	// It is never asked for an account. With nil, the owner is in no project.
	Caller func(ctx context.Context, dir string) (engine.Caller, error)
	// Find returns what other tools keep on this machine, for an owner in that folder. With nil, nobody may import it.
	Find func(ctx context.Context, dir string) ([]Found, error)
}

// NewHandler returns the page at /, the API under api.Prefix and MCP at /mcp. It authenticates nobody.
func NewHandler(config Config) http.Handler {
	routed, file := http.NewServeMux(), &settingsFile{File: config.Settings}
	for _, rt := range routes() {
		routed.Handle(rt.Method+" "+api.Prefix+rt.Path, named(rt.Name, config.handle(rt, file)))
	}
	routed.Handle("GET "+api.Prefix+"/openapi.json", serveDocument())

	mux := http.NewServeMux()
	mux.Handle("/api/", withOwnErrors(routed))
	mux.Handle("/mcp", config.mcpHandler())
	mux.Handle("/", http.FileServerFS(page.Files))
	return secured(mux)
}

func secured(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// withOwnErrors answers a path or a method that mux lacks in the API's shape, not in plain text.
func withOwnErrors(mux *http.ServeMux) http.Handler {
	return failing(func(w http.ResponseWriter, r *http.Request) error {
		if _, pattern := mux.Handler(r); pattern != "" {
			mux.ServeHTTP(w, r)
			return nil
		}
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
				allowed = append(allowed, method)
			}
		}
		if len(allowed) == 0 {
			return memory.Errorf(memory.NotFound, "there is no such route; %s/openapi.json lists them", api.Prefix)
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return memory.Errorf(codeWrongMethod, "this route does not take that method; use %s", strings.Join(allowed, " or "))
	})
}

func (c Config) handle(rt *route, file *settingsFile) http.Handler {
	return failing(func(w http.ResponseWriter, r *http.Request) error {
		caller, err := c.caller(r)
		if err != nil {
			return err
		}
		service, err := c.Engine(r.Context())
		if err != nil {
			return err
		}
		served := call{route: rt, service: service, settings: file, caller: caller}
		if c.Find != nil {
			served.find = func(ctx context.Context) ([]Found, error) {
				return c.Find(ctx, r.URL.Query().Get(dirParameter))
			}
		}
		return rt.serve(w, r, served)
	})
}

// store returns the engine, unless this process is itself a client of a team's server.
func (c Config) store(ctx context.Context) (*engine.Engine, error) {
	service, err := c.Engine(ctx)
	if err != nil {
		return nil, err
	}
	return engine.As[*engine.Engine](service)
}

// caller returns who makes a request. The account is the server's word, and the rest the client's.
func (c Config) caller(r *http.Request) (caller engine.Caller, err error) {
	var account string
	if v := visitOf(r.Context()); v != nil {
		account = v.token.Account
	}
	if header := r.Header.Get(api.CallerHeader); header != "" {
		if caller, err = parseCaller(header); err != nil {
			return caller, err
		}
	} else {
		query := r.URL.Query()
		if account != "" && query.Get(dirParameter) != "" {
			return caller, memory.Errorf(memory.Forbidden, "an account cannot work in the server's folders; name a project instead")
		}
		if account == "" && c.Caller != nil {
			if caller, err = c.Caller(r.Context(), query.Get(dirParameter)); err != nil {
				return caller, err
			}
		}
		caller.Project = cmp.Or(query.Get(projectParameter), caller.Project)
		caller.Session = query.Get(api.SessionParameter)
	}
	caller.Session = cmp.Or(r.PathValue(api.SessionParameter), caller.Session)
	caller.Account = account
	if r.Method != http.MethodGet {
		caller.Receipt = r.Header.Get(api.ReceiptHeader)
	}
	if len(caller.Receipt) > memory.MaxName {
		return caller, memory.Errorf(memory.TooLarge, "the %s is over %d bytes; shorten it", api.ReceiptHeader, memory.MaxName)
	}
	return caller, nil
}

func parseCaller(header string) (caller engine.Caller, err error) {
	text, err := url.PathUnescape(header)
	if err == nil {
		err = json.Unmarshal([]byte(text), &caller)
	}
	if err == nil && caller.Preferences != nil {
		// An older client does not send the settings that were added since. They get their defaults.
		caller.Preferences = new(settings.Default().Preferences)
		err = json.Unmarshal([]byte(text), &caller)
	}
	if err != nil {
		return caller, memory.Errorf(memory.Invalid, "the %s header is not a percent-encoded JSON object; correct it: %w", api.CallerHeader, err)
	}
	if w := caller.Writer; w != "" && w != memory.WriterUser && w != memory.WriterImport && !w.IsModel() {
		return caller, memory.Errorf(memory.Invalid, "%.24q is not a writer that a client can be; use user or agent", w)
	}
	if caller.Preferences != nil {
		err = caller.Preferences.Validate()
	}
	return caller, err
}
