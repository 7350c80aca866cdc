// Package engine holds Bowhead's use cases.
//
// Every operation has the form Method(ctx, Caller, Request) (Result, error) with JSON-ready
// requests and results, so each transport only decodes and encodes. Every operation reaches the
// store through a gate, the one place that authorises, redacts and audits.
package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"bowhead/internal/redact"
	"bowhead/internal/settings"
	"bowhead/internal/store"
	"bowhead/internal/store/postgres"
)

// Config says where an engine keeps its state.
type Config struct {
	settings.Environment
	// Settings defaults to the file in Home.
	Settings *settings.File
	// Clock defaults to the system's. Environment.Now overrides it.
	Clock func() time.Time
	// Resident is true in a process that stays to serve requests, and may start long background work.
	Resident bool
	// Delegate, unless nil, gets another process to Tidy. It is for a command whose host waits for its
	// exit, and is called in place of work that grows with the store.
	Delegate func() error
	// IndexBytes bounds the indexes in memory, by dropping idle ones. It defaults to DefaultIndexBytes.
	IndexBytes int
}

func (config Config) withDefaults() Config {
	if config.Settings == nil {
		config.Settings = settings.NewFile(config.Home)
	}
	if config.Clock == nil {
		config.Clock = time.Now
	}
	return config
}

// Engine is safe for concurrent use, and many processes may share one store.
type Engine struct {
	config  Config
	store   *store.Store
	indexes indexes
	pending pending
	models  models
	backlog backlog

	redactorMu sync.Mutex
	redactor   *redact.Redactor
	patterns   []string

	// life ends when the engine closes.
	life    context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	chores  chores
}

// Open opens the store, creating it if need be.
func Open(ctx context.Context, config Config) (*Engine, error) {
	config = config.withDefaults()
	opened, err := openStore(ctx, config)
	if err != nil {
		return nil, err
	}
	e := &Engine{config: config, store: opened, chores: chores{wake: make(chan struct{}, 1)}}
	e.backlog.wake = make(chan struct{}, 1)
	e.life, e.stop = context.WithCancel(context.WithoutCancel(ctx))
	if config.Resident {
		e.workers.Go(e.doChores)
		e.workers.Go(e.workOffBacklog)
	}
	return e, nil
}

func openStore(ctx context.Context, config Config) (*store.Store, error) {
	if config.DatabaseURL != "" {
		return postgres.Open(ctx, config.DatabaseURL)
	}
	return openSQLite(ctx, config, nil)
}

// Close writes what is batched, does a bounded amount of upkeep and closes the store.
func (e *Engine) Close() error {
	if !e.config.Resident {
		e.embedSaved(e.life)
	}
	e.stop()
	e.workers.Wait()
	e.models.close()
	ctx := context.WithoutCancel(e.life)
	// The caller has had its answer, which a full disk must not turn into a failure.
	if err := e.flush(ctx); err != nil {
		ReportProblem(e.config.Home, e.now(), "save recall records", err)
	}
	if !e.config.Resident {
		e.tidy(ctx, true)
	}
	return e.store.Close()
}

// now is the time to the millisecond, as the store keeps it.
func (e *Engine) now() time.Time {
	now := e.config.Now
	if now.IsZero() {
		now = e.config.Clock()
	}
	return now.UTC().Truncate(time.Millisecond)
}

// replaying reports whether the clock is a pretence, under which nothing may be purged or rotated.
func (e *Engine) replaying() bool { return !e.config.Now.IsZero() }

// redactorFor returns a redactor with the user's current patterns.
func (e *Engine) redactorFor(patterns []string) (*redact.Redactor, error) {
	e.redactorMu.Lock()
	defer e.redactorMu.Unlock()
	if e.redactor == nil || !slices.Equal(patterns, e.patterns) {
		redactor, err := redact.New(patterns)
		if err != nil {
			return nil, err
		}
		e.redactor, e.patterns = redactor, patterns
	}
	return e.redactor, nil
}
