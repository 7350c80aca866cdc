// Package gate is the only way to the store.
//
// A use case calls Read or Write and gets a Tx: one transaction on behalf of one caller. Through
// it the use case may look rows up and store sessions, jobs and other bookkeeping, but whatever changes a memory, a project or
// an account goes through a method of Tx that authorises, redacts and logs. No other package
// holds a store's own transaction, so the compiler keeps that promise.
package gate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"bowhead/internal/meaning"
	"bowhead/internal/problem"
	"bowhead/internal/redact"
	"bowhead/internal/shelves"
	"bowhead/internal/spool"
	"bowhead/internal/store"
	"bowhead/internal/store/postgres"
)

// Gate is an open store with what one process keeps beside it: the indexes, the embedding model
// and the recall records that wait to be written. It is safe for concurrent use.
type Gate struct {
	config  Config
	store   *store.Store
	spool   spool.Folder
	indexes *shelves.Cache
	models  *meaning.Models
	pending pending

	redactorMu sync.Mutex
	redactor   *redact.Redactor
	patterns   []string

	choresDue chan struct{}
	written   atomic.Bool

	// life ends when the gate stops.
	life    context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// Open opens the store, creating it if need be.
func Open(ctx context.Context, config Config) (*Gate, error) { return OpenUpgrading(ctx, config, nil) }

// OpenUpgrading is Open, and migrates a SQLite store by these scripts unless they are nil.
func OpenUpgrading(ctx context.Context, config Config, scripts []string) (*Gate, error) {
	config = config.WithDefaults()
	waiting, err := config.Spool()
	if err != nil {
		return nil, err
	}
	opened, err := openStore(ctx, config, scripts)
	if err != nil {
		return nil, err
	}
	return newGate(ctx, config, opened, waiting), nil
}

func newGate(ctx context.Context, config Config, opened *store.Store, waiting spool.Folder) *Gate {
	g := &Gate{config: config, store: opened, spool: waiting, choresDue: make(chan struct{}, 1)}
	g.life, g.stop = context.WithCancel(context.WithoutCancel(ctx))
	g.indexes = shelves.New(shelves.Config{
		Home: config.Home, Shared: config.DatabaseURL != "", Bytes: config.IndexBytes, Hurried: config.Hurried, SnapshotDue: g.askForChores,
	}, narrowed[shelves.Rows]{opened, func(tx *store.Tx) shelves.Rows { return tx }})
	g.models = meaning.New(g.life, meaning.Config{
		Environment: config.Environment, Settings: config.Settings, Resident: config.Resident,
		Report: g.ReportProblem, Indexed: g.indexes.DropOtherVectors,
	}, narrowed[meaning.Rows]{opened, func(tx *store.Tx) meaning.Rows { return tx }})
	return g
}

// Stop ends the background work and writes what is batched. Transactions work until Close.
func (g *Gate) Stop() {
	if !g.config.Resident {
		g.models.EmbedSaved(g.life)
	}
	g.stop()
	g.workers.Wait()
	g.models.Close()
	// The operation has already succeeded, so a failure here is only reported.
	if err := g.Flush(context.WithoutCancel(g.life)); err != nil && !g.StoreHasGone() {
		problem.Report(g.config.Home, g.Now(), "save recall records", err)
	}
}

// Close closes the store. Stop comes first.
func (g *Gate) Close() error { return g.store.Close() }

// Config returns what the gate was opened with, defaults filled in.
func (g *Gate) Config() Config { return g.config }

// Spool returns where turns wait for the store.
func (g *Gate) Spool() spool.Folder { return g.spool }

// Indexes returns the cache of indexes, for its upkeep. Searches go through a Tx.
func (g *Gate) Indexes() *shelves.Cache { return g.indexes }

// Models returns what loads and runs the embedding model.
func (g *Gate) Models() *meaning.Models { return g.models }

// Go runs work in the background. Stop ends its context and waits for it.
func (g *Gate) Go(work func(context.Context)) { g.workers.Go(func() { work(g.life) }) }

// ChoresDue receives after a write, a new recall record, or when a snapshot is due.
func (g *Gate) ChoresDue() <-chan struct{} { return g.choresDue }

func (g *Gate) askForChores() {
	select {
	case g.choresDue <- struct{}{}:
	default:
	}
}

// NoteWritten starts the chores that follow a write. Every commit calls it.
func (g *Gate) NoteWritten() {
	g.written.Store(true)
	g.askForChores()
	g.models.Wake()
}

// TakeWritten reports whether this process has written since the last call.
func (g *Gate) TakeWritten() bool { return g.written.Swap(false) }

func openStore(ctx context.Context, config Config, scripts []string) (*store.Store, error) {
	if config.DatabaseURL != "" {
		return postgres.Open(ctx, config.DatabaseURL)
	}
	return openSQLite(ctx, config, scripts)
}

// Now is the time to the millisecond, as the store keeps it.
func (g *Gate) Now() time.Time { return g.config.Time() }

// Replaying reports whether BOWHEAD_NOW sets the clock. Nothing may be purged or rotated then.
func (g *Gate) Replaying() bool { return !g.config.Now.IsZero() }

// redactorFor returns a redactor with the user's current patterns.
func (g *Gate) redactorFor(patterns []string) (*redact.Redactor, error) {
	g.redactorMu.Lock()
	defer g.redactorMu.Unlock()
	if g.redactor == nil || !slices.Equal(patterns, g.patterns) {
		redactor, err := redact.New(patterns)
		if err != nil {
			return nil, err
		}
		g.redactor, g.patterns = redactor, patterns
	}
	return g.redactor, nil
}

// ReportProblem keeps a failure for Status to show. It ignores nil, and work cut short by an exit.
func (g *Gate) ReportProblem(doing string, err error) {
	if err == nil || errors.Is(err, context.Canceled) || g.config.Resident && g.life.Err() != nil {
		return
	}
	if !g.StoreHasGone() {
		problem.Report(g.config.Home, g.Now(), doing, err)
	}
}

// StoreHasGone reports whether the home has lost its database. Every command then says so by itself,
// and the user may be deleting the home, so nothing should be added to it.
func (g *Gate) StoreHasGone() bool {
	_, err := os.Stat(g.Backups().Database())
	return errors.Is(err, fs.ErrNotExist) && g.config.DatabaseURL == ""
}
