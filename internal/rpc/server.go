package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"sync/atomic"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/project"
	"bowhead/internal/settings"
	"bowhead/internal/tools"
	"bowhead/internal/version"
	"bowhead/internal/web"
)

// protocol rises when a plugin comes to need something that earlier cores lack.
// A core serves the plugins of every earlier protocol.
const protocol = 2

// Server answers one host.
type Server struct {
	// Engine opens the store at its first use. Each call reports a failure to open it, so that
	// the plugin can show the reason.
	Engine   func(context.Context) (engine.Service, error)
	Settings *settings.File
	Locator  *project.Locator
	// Find is web.Config's, for the page.
	Find func(ctx context.Context, dir string) ([]web.Found, error)

	plugin atomic.Pointer[greeting]
	// site is nil until "listen", which runs in order and so needs no lock.
	site *site
}

// greeting is what the plugin says of itself.
type greeting struct {
	Protocol int `json:"protocol"`
	// Settings is the plugin's config, which overrides the user's preferences.
	Settings json.RawMessage `json:"settings"`
}

// session is one of the host's sessions.
type session struct {
	ID string `json:"id"`
	// Cwd is empty for a session with no workspace, which works in the host's own folder.
	Cwd string `json:"cwd"`
	// Directory is the folder that the agent has gone to. The session keeps the project of Cwd.
	Directory  string `json:"directory"`
	Subagent   bool   `json:"subagent"`
	Parent     string `json:"parent"`
	SeedLength int64  `json:"seed_length"`
}

// Serve answers calls until in ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	const agent, user = memory.WriterAgent, memory.WriterUser
	return serve(ctx, in, out, map[string]method{
		"initialize":  inOrder(typed(s.initialize)),
		"ping":        inOrder(typed(ping)),
		"listen":      inOrder(typed(s.listen)),
		"prepare":     inSession(s, agent, prepare),
		"context":     inSession(s, agent, s.inject),
		"capture":     inSession(s, agent, s.capture),
		"undelivered": inSession(s, agent, undelivered),
		"tool":        inSession(s, agent, callTool),
		"switch":      inSession(s, user, switchMemory),
		"status":      inSession(s, user, s.statusWithConfig),
		"why":         inSession(s, user, why),
		"dream":       inSession(s, user, dream),
		"tick":        inSession(s, user, tick),
		"job/claim":   inSession(s, user, claim),
		"job/finish":  inSession(s, user, finish),
		"job/release": inSession(s, user, release),
	})
}

func (s *Server) initialize(ctx context.Context, hello greeting) (any, error) {
	s.plugin.Store(&hello)
	// The store opens while the host boots. If that fails, the next call tries again and says why.
	go func() { _, _ = s.Engine(ctx) }()
	return map[string]any{"protocol": protocol, "version": version.Number}, nil
}

func ping(context.Context, engine.None) (any, error) { return engine.None{}, nil }

// inSession makes a method of an operation. The parameters are the operation's request, with the
// session that asks beside its fields.
func inSession[S engine.Service, Request, Result any](
	s *Server, writer memory.Writer, operate func(context.Context, S, engine.Caller, Request) (Result, error),
) method {
	return method{call: func(ctx context.Context, params json.RawMessage) (any, error) {
		var from struct {
			Session session `json:"session"`
		}
		var req Request
		if err := decode(params, &from, &req); err != nil {
			return nil, err
		}
		caller, err := s.caller(ctx, from.Session, writer)
		if err != nil {
			return nil, err
		}
		service, err := s.Engine(ctx)
		if err != nil {
			return nil, err
		}
		e, err := engine.As[S](service)
		if err != nil {
			return nil, err
		}
		return operate(ctx, e, caller, req)
	}}
}

func (s *Server) caller(ctx context.Context, from session, writer memory.Writer) (engine.Caller, error) {
	preferences, err := s.preferences()
	caller := engine.Caller{
		Writer: writer, Agent: "dsh", Witnessed: true, Preferences: &preferences,
		Session: from.ID, Parent: from.Parent, SeedLength: from.SeedLength, Subagent: from.Subagent,
	}
	if err == nil {
		caller.Place, err = s.Locator.Locate(ctx, cmp.Or(from.Cwd, "."))
	}
	if err == nil && from.Directory != "" && from.Directory != from.Cwd {
		caller.Shell, err = s.Locator.Locate(ctx, from.Directory)
	}
	return caller, err
}

// preferences reads the settings for each call, so that an edit of the file needs no restart.
func (s *Server) preferences() (settings.Preferences, error) {
	hello := s.plugin.Load()
	if hello == nil {
		return settings.Preferences{}, memory.Errorf(memory.Invalid, "call initialize first")
	}
	if hello.Protocol > protocol {
		return settings.Preferences{}, memory.Errorf(memory.Unavailable,
			"the plugin is newer than this bowhead (%s); update the binary", version.Number)
	}
	current, err := s.Settings.Load()
	if err != nil {
		return settings.Preferences{}, err
	}
	if err := refuseMisplaced(hello.Settings); err != nil {
		return settings.Preferences{}, err
	}
	return current.Overlay(hello.Settings)
}

// prepare loads a project's index while the user is still typing.
func prepare(ctx context.Context, e engine.Service, caller engine.Caller, _ engine.None) (engine.None, error) {
	if caller.Parent != "" && !caller.Subagent {
		// The store has to know of a fork, to keep it off when its parent is switched on.
		if _, err := e.Capture(ctx, caller, engine.CaptureRequest{}); err != nil {
			return engine.None{}, err
		}
	}
	return e.Prepare(ctx, caller, engine.None{})
}

type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func callTool(ctx context.Context, e engine.Service, caller engine.Caller, call toolCall) (tools.Result, error) {
	return tools.Call(ctx, e, caller, call.Name, call.Arguments)
}
