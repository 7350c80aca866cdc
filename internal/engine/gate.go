package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/redact"
	"bowhead/internal/search"
	"bowhead/internal/settings"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// gate is one transaction on behalf of one caller, with the clock and the settings read once.
type gate struct {
	ctx      context.Context
	engine   *Engine
	tx       *store.Tx
	caller   Caller
	now      time.Time
	settings settings.Settings
	redactor *redact.Redactor
	// project is the caller's. Its ID is empty until something is stored in it.
	project memory.Project
	// roles holds the role of the caller's account in each of its projects.
	roles map[memory.Scope]memory.Role
	// unchecked is true for work that spans accounts and was authorised as a whole.
	unchecked bool
	// backedUp is true once write has made the backup that backUpFirst asked for.
	backedUp bool
	// names caches the names of projects.
	names    map[memory.Scope]string
	location *time.Location
	// unwritten are the recall records that were pending before the transaction began, so it may not see them.
	unwritten []*pendingRecall
	// session is the caller's, once loadSession has run.
	session *memory.Session
	// query is the latest that was embedded.
	query embedding
}

// read runs fn on a consistent view of the store.
func read[T any](ctx context.Context, e *Engine, caller Caller, fn func(*gate) (T, error)) (T, error) {
	g, err := e.newGate(ctx, caller)
	if err != nil {
		return *new(T), err
	}
	var result T
	var settled bool
	err = e.store.Read(ctx, func(tx *store.Tx) (err error) {
		if err := g.enter(tx); err != nil {
			return err
		}
		if settled, err = g.findProject(); err != nil || !settled {
			return err
		}
		result, err = fn(g)
		return err
	})
	if err == nil && !settled {
		// The project has gained a mark, such as a remote. That happens once, and takes a write.
		caller.Receipt = ""
		if _, err := write(ctx, e, caller, func(*gate) (None, error) { return None{}, nil }); err != nil {
			return result, err
		}
		err = e.store.Read(ctx, func(tx *store.Tx) (err error) {
			if err := g.enter(tx); err != nil {
				return err
			}
			if _, err = g.findProject(); err == nil {
				result, err = fn(g)
			}
			return err
		})
	}
	return result, err
}

// write runs fn in a transaction that is on disk when write returns. If fn fails, nothing changes.
func write[T any](ctx context.Context, e *Engine, caller Caller, fn func(*gate) (T, error)) (T, error) {
	result, err := tryWrite(ctx, e, caller, false, fn)
	if due, ok := errors.AsType[backupDue](err); ok {
		if err := e.backUpBefore(ctx, due.reason); err != nil {
			return result, err
		}
		return tryWrite(ctx, e, caller, true, fn)
	}
	return result, err
}

func tryWrite[T any](ctx context.Context, e *Engine, caller Caller, backedUp bool, fn func(*gate) (T, error)) (T, error) {
	g, err := e.newGate(ctx, caller)
	if err != nil {
		return *new(T), err
	}
	g.backedUp = backedUp
	var result T
	err = e.store.Write(ctx, func(tx *store.Tx) (err error) {
		// Read under the lock, the clock runs in the order of the log.
		g.now = e.now()
		if err := g.enter(tx); err != nil {
			return err
		}
		if err := g.settleProject(); err != nil {
			return err
		}
		if result, err = fn(g); err != nil || caller.Receipt == "" {
			return err
		}
		return tx.SaveReceipt(caller.Account, caller.Receipt)
	})
	if err != nil {
		return *new(T), err
	}
	e.wrote()
	return result, nil
}

func (e *Engine) newGate(ctx context.Context, caller Caller) (*gate, error) {
	current, err := e.config.Settings.Load()
	if err != nil {
		return nil, err
	}
	if err := checkClient(caller); err != nil {
		return nil, err
	}
	if caller.Preferences != nil {
		current.Preferences = *caller.Preferences
	}
	redactor, err := e.redactorFor(current.RedactPatterns)
	if err != nil {
		return nil, err
	}
	caller.Writer = cmp.Or(caller.Writer, memory.WriterUser)
	for _, id := range []string{caller.Session, caller.Parent} {
		if err := checkID("the session id", id); err != nil {
			return nil, err
		}
	}
	g := &gate{ctx: ctx, engine: e, caller: caller, now: e.now(), settings: current, redactor: redactor}
	g.caller.Place = g.cleanPlace(caller.Place)
	return g, nil
}

func (g *gate) act(action store.Action) store.Act {
	return store.Act{At: g.now, Action: action, Writer: g.caller.Writer, Author: g.caller.Account, Session: g.caller.Session}
}

// save authorises, redacts, analyses, stores and logs a new or changed memory.
// Secrets that it removes are added to redacted, unless that is nil.
func (g *gate) save(action store.Action, m *memory.Memory, redacted *Redacted) error {
	if err := g.mayWrite(m); err != nil {
		return err
	}
	g.redactMemory(m, redacted)
	if err := g.attribute(m); err != nil {
		return err
	}
	if action != store.ActionImport && action != store.ActionCapture && action != store.ActionRedact {
		m.UpdatedAt = g.now
	}
	analysis := store.Analysis{Analyser: search.Analyser, Terms: search.Analyse(m)}
	if !m.IsTurn() {
		analysis.Fingerprint = statement.Fingerprint(m.Content)
	}
	defer g.engine.backlog.note(m)
	return g.tx.Save(m, analysis, g.act(action))
}

// remove authorises, deletes and logs.
func (g *gate) remove(action store.Action, m *memory.Memory) error {
	if err := g.mayTake(m, "erase a teammate's note"); err != nil {
		return err
	}
	if err := g.unlink(m); err != nil {
		return err
	}
	return g.tx.Delete(m, g.act(action))
}

// get returns the memory with this id, or the only one that the caller may read whose id begins with it.
func (g *gate) get(id string) (*memory.Memory, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return nil, memory.Errorf(memory.Invalid, "the id is empty; give a memory's id or the start of it")
	}
	if err := checkID("the id", id); err != nil {
		return nil, err
	}
	exact, err := g.getAll(id)
	if m := exact[id]; m != nil || err != nil {
		return m, err
	}
	filter, err := g.reach()
	if err != nil {
		return nil, err
	}
	filter.IDPrefix, filter.Limit = id, 2
	found, err := g.tx.List(filter)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, memory.Errorf(memory.NotFound, "no memory has the id %q; search or list to find it", id)
	case len(found) > 1:
		return nil, memory.Errorf(memory.Ambiguous, "%q begins several ids, such as %s and %s; give more of it", id, found[0].ID, found[1].ID)
	}
	return found[0], nil
}

// getAll returns those of the memories with exactly these ids that exist and that the caller may read.
func (g *gate) getAll(ids ...string) (map[string]*memory.Memory, error) {
	found, err := g.tx.ByID(ids...)
	maps.DeleteFunc(found, func(_ string, m *memory.Memory) bool { return !g.mayRead(m) })
	return found, err
}

// getNote is get for an operation that makes no sense on a turn.
func (g *gate) getNote(id string) (*memory.Memory, error) {
	m, err := g.get(id)
	if err == nil && m.IsTurn() {
		return nil, memory.Errorf(memory.Invalid, "%s is a turn, which stays word for word; remember a note instead", m.ID)
	}
	return m, err
}
