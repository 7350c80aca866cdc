package gate

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/redact"
	"bowhead/internal/settings"
	"bowhead/internal/store"
)

// Tx is one transaction on behalf of one caller, with the clock and the settings read once.
// It is not safe for concurrent use.
type Tx struct {
	// rows and store are one transaction: the part that use cases may call, and the whole.
	rows
	store    *store.Tx
	ctx      context.Context
	gate     *Gate
	caller   Caller
	now      time.Time
	settings settings.Settings
	redactor *redact.Redactor
	project  memory.Project
	// roles holds the role of the caller's account in each of its projects.
	roles     map[memory.Scope]memory.Role
	unchecked bool
	// job is true for the Tx of ForJob.
	job bool
	// backedUp is true once Write has made the backup that BackUpFirst asked for.
	backedUp bool
	watch    func(stored *memory.Memory)

	// These are filled when first asked for.
	names    map[memory.Scope]string
	location *time.Location
	session  *memory.Session
	// once holds what Once has worked out.
	once map[string]any
}

// Caller returns who asks, with the writer filled in and the place redacted.
func (tx *Tx) Caller() Caller { return tx.caller }

// Project returns the caller's project. Its ID is empty until something is stored in it.
func (tx *Tx) Project() memory.Project { return tx.project }

// Now returns the time of the transaction.
func (tx *Tx) Now() time.Time { return tx.now }

// Settings returns the settings, with the caller's preferences if it brought any.
func (tx *Tx) Settings() settings.Settings { return tx.settings }

// Home returns the folder that holds the store and the settings.
func (tx *Tx) Home() string { return tx.gate.config.Home }

// Replaying is Gate.Replaying.
func (tx *Tx) Replaying() bool { return tx.gate.Replaying() }

// Read runs fn on a consistent view of the store.
func Read[T any](ctx context.Context, g *Gate, caller Caller, fn func(*Tx) (T, error)) (T, error) {
	tx, err := g.newTx(ctx, caller)
	if err != nil {
		return *new(T), err
	}
	var result T
	var settled bool
	err = g.store.Read(ctx, func(inner *store.Tx) (err error) {
		if err := tx.enter(inner); err != nil {
			return err
		}
		if settled, err = tx.findProject(); err != nil || !settled {
			return err
		}
		result, err = fn(tx)
		return err
	})
	if err == nil && !settled {
		// The project has gained a mark, such as a remote. That happens once, and takes a write.
		caller.Receipt = ""
		if _, err := Write(ctx, g, caller, func(*Tx) (None, error) { return None{}, nil }); err != nil {
			return result, err
		}
		err = g.store.Read(ctx, func(inner *store.Tx) (err error) {
			if err := tx.enter(inner); err != nil {
				return err
			}
			if _, err = tx.findProject(); err == nil {
				result, err = fn(tx)
			}
			return err
		})
	}
	return result, err
}

// Write runs fn in a transaction that is on disk when Write returns. If fn fails, nothing changes.
func Write[T any](ctx context.Context, g *Gate, caller Caller, fn func(*Tx) (T, error)) (T, error) {
	result, err := tryWrite(ctx, g, caller, false, fn)
	if due, ok := errors.AsType[backupDue](err); ok {
		if err := g.backUpBefore(ctx, due.reason); err != nil {
			return result, err
		}
		return tryWrite(ctx, g, caller, true, fn)
	}
	return result, err
}

func tryWrite[T any](ctx context.Context, g *Gate, caller Caller, backedUp bool, fn func(*Tx) (T, error)) (T, error) {
	tx, err := g.newTx(ctx, caller)
	if err != nil {
		return *new(T), err
	}
	tx.backedUp = backedUp
	var result T
	err = g.store.Write(ctx, func(inner *store.Tx) (err error) {
		// The clock is read under the write lock, so that the log's times never go back.
		tx.now = g.Now()
		if err := tx.enter(inner); err != nil {
			return err
		}
		if err := tx.settleProject(); err != nil {
			return err
		}
		if result, err = fn(tx); err != nil || caller.Receipt == "" {
			return err
		}
		return inner.SaveReceipt(caller.Account, caller.Receipt)
	})
	if err != nil {
		return *new(T), err
	}
	g.NoteWritten()
	return result, nil
}

func (g *Gate) newTx(ctx context.Context, caller Caller) (*Tx, error) {
	current, err := g.config.Settings.Load()
	if err != nil {
		return nil, err
	}
	if err := checkClient(caller); err != nil {
		return nil, err
	}
	if caller.Preferences != nil {
		current.Preferences = *caller.Preferences
	}
	redactor, err := g.redactorFor(current.RedactPatterns)
	if err != nil {
		return nil, err
	}
	caller.Writer = cmp.Or(caller.Writer, memory.WriterUser)
	for _, id := range []string{caller.Session, caller.Parent} {
		if err := memory.CheckID("the session id", id); err != nil {
			return nil, err
		}
	}
	tx := &Tx{ctx: ctx, gate: g, caller: caller, now: g.Now(), settings: current, redactor: redactor}
	tx.caller.Place = tx.RedactPlace(caller.Place)
	return tx, nil
}

func (tx *Tx) act(action store.Action) store.Act {
	return store.Act{At: tx.now, Action: action, Writer: tx.caller.Writer, Author: tx.caller.Account, Session: tx.caller.Session}
}

// Zone returns the user's time zone, which is slow to load.
func (tx *Tx) Zone() *time.Location {
	if tx.location == nil {
		tx.location = tx.settings.Location()
	}
	return tx.location
}

// Today returns the date in the user's time zone.
func (tx *Tx) Today() string { return tx.now.In(tx.Zone()).Format(time.DateOnly) }

// Once returns what work gives, and runs it only the first time that a transaction asks under this name.
func Once[T any](tx *Tx, name string, work func() (T, error)) (T, error) {
	if value, known := tx.once[name].(T); known {
		return value, nil
	}
	value, err := work()
	if err != nil {
		return value, err
	}
	if tx.once == nil {
		tx.once = map[string]any{}
	}
	tx.once[name] = value
	return value, nil
}
