package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/project"
	"bowhead/internal/remote"
	"bowhead/internal/settings"
)

// app is what the commands of one process share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	// The flags of every command.
	json    bool
	project string
	home    string
	// dir stands in for the working directory, where a host starts Bowhead somewhere else.
	dir string

	// started is true once the command line has been understood.
	started  bool
	env      settings.Environment
	settings *settings.File
	locator  *project.Locator
	// resident is set, before the engine opens, by a command that stays to serve requests.
	resident bool
	// follows is set by a command that an agent keeps running, so that a login or a logout needs no restart.
	follows bool
	// indexBytes is likewise set by a command that bounds its indexes.
	indexBytes int
	// hurried is likewise set by a command whose host waits for it, and patient by one that leaves nothing to another process.
	hurried, patient bool

	mu     sync.Mutex
	opened engine.Service
	// login is the one that opened was opened under.
	login remote.Login
}

func (a *app) start() (err error) {
	a.started = true
	a.env, err = settings.ReadEnvironment(a.getenv)
	if err != nil {
		return err
	}
	a.settings = settings.NewFile(a.env.Home)
	a.locator = &project.Locator{Settings: a.settings, Name: a.env.Project}
	return nil
}

func (a *app) getenv(name string) string {
	if name == "BOWHEAD_HOME" && a.home != "" {
		return a.home
	}
	return os.Getenv(name)
}

// service opens the store, or the way to the team's server, at its first use. After a failure the next call tries again.
func (a *app) service(ctx context.Context) (engine.Service, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.opened != nil && !a.follows {
		return a.opened, nil
	}
	login, err := a.currentLogin()
	if err != nil {
		return nil, err
	}
	if a.opened != nil && login == a.login {
		return a.opened, nil
	}
	opened, err := a.open(ctx, login)
	if err != nil {
		return nil, err
	}
	if a.opened != nil {
		err = a.opened.Close()
	}
	a.opened, a.login = opened, login
	return opened, err
}

func (a *app) open(ctx context.Context, login remote.Login) (engine.Service, error) {
	if login.URL != "" {
		return a.newClient(ctx, login), nil
	}
	return a.openStore(ctx)
}

func (a *app) openStore(ctx context.Context) (*engine.Engine, error) {
	return engine.Open(ctx, engine.Config{
		Environment: a.env, Settings: a.settings, Resident: a.resident, IndexBytes: a.indexBytes, Delegate: a.delegate(), Hurried: a.hurried,
	})
}

func (a *app) close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.opened == nil {
		return nil
	}
	opened := a.opened
	a.opened = nil
	return opened.Close()
}

// caller returns the person at the terminal.
func (a *app) caller(ctx context.Context) (engine.Caller, error) {
	place, err := a.locator.Locate(ctx, cmp.Or(a.dir, "."))
	return engine.Caller{Writer: memory.WriterUser, Project: a.project, Place: place}, err
}

// reach returns the service and its caller.
func (a *app) reach(ctx context.Context) (engine.Service, engine.Caller, error) {
	caller, err := a.caller(ctx)
	if err != nil {
		return nil, caller, err
	}
	service, err := a.service(ctx)
	return service, caller, err
}

// operation is a method of engine.Service or, if it needs the store itself, of *engine.Engine.
type operation[S engine.Service, Request, Result any] func(S, context.Context, engine.Caller, Request) (Result, error)

// ask calls an operation as the person at the terminal.
func ask[S engine.Service, Request, Result any](ctx context.Context, a *app, op operation[S, Request, Result], req Request) (Result, error) {
	service, caller, err := a.reach(ctx)
	if err != nil {
		return *new(Result), err
	}
	s, err := engine.As[S](service)
	if err != nil {
		return *new(Result), err
	}
	return op(s, ctx, caller, req)
}

// run is ask for a whole command: it prints the result as JSON, or else through show.
func run[S engine.Service, Request, Result any](
	ctx context.Context, a *app, op operation[S, Request, Result], req Request, show func(*printer, Result),
) error {
	result, err := ask(ctx, a, op, req)
	if errors.Is(err, engine.ErrQueued) {
		return a.print(map[string]bool{"queued": true}, func(p *printer) { p.line("Queued: the server is away, and gets this when it is back.") })
	}
	if err != nil {
		return err
	}
	return a.print(result, func(p *printer) { show(p, result) })
}
