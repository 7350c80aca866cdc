package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/project"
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

	mu     sync.Mutex
	opened *engine.Engine
}

func (a *app) start() (err error) {
	a.started = true
	if a.env, err = settings.ReadEnvironment(a.getenv); err != nil {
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

// engine opens the store at its first use. After a failure the next call tries again.
func (a *app) engine(ctx context.Context) (*engine.Engine, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var err error
	if a.opened == nil {
		a.opened, err = engine.Open(ctx, engine.Config{Environment: a.env, Settings: a.settings, Resident: a.resident})
	}
	return a.opened, err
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

// connect returns the engine, and the person at the terminal as its caller.
func (a *app) connect(ctx context.Context) (*engine.Engine, engine.Caller, error) {
	caller := engine.Caller{Writer: memory.WriterUser, Project: a.project}
	var err error
	if caller.Place, err = a.locator.Locate(ctx, cmp.Or(a.dir, ".")); err != nil {
		return nil, caller, err
	}
	e, err := a.engine(ctx)
	return e, caller, err
}

// operation is one of the engine's methods.
type operation[Request, Result any] func(*engine.Engine, context.Context, engine.Caller, Request) (Result, error)

// ask calls an operation as the person at the terminal.
func ask[Request, Result any](ctx context.Context, a *app, op operation[Request, Result], req Request) (Result, error) {
	e, caller, err := a.connect(ctx)
	if err != nil {
		return *new(Result), err
	}
	return op(e, ctx, caller, req)
}

// run is ask for a whole command: it prints the result as JSON, or else through show.
func run[Request, Result any](ctx context.Context, a *app, op operation[Request, Result], req Request, show func(*printer, Result)) error {
	result, err := ask(ctx, a, op, req)
	if err != nil {
		return err
	}
	return a.print(result, func(p *printer) { show(p, result) })
}
