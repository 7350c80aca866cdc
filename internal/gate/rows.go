package gate

import (
	"context"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Reader is what the store can be asked. It selects what it is told to, so a use case starts from
// a filter of Here or Reach, or names the caller's account.
type Reader interface {
	Head() store.Head
	State(name string, value any) error

	List(store.Filter) ([]*memory.Memory, error)
	TextsSince(shelf store.Shelf, change int64, fn func(num, createdAt int64, content []byte)) error
	Total(store.Filter) (int, error)
	Counts(store.Filter) ([]store.Count, error)
	ByID(ids ...string) (map[string]*memory.Memory, error)
	WithFingerprint(shelf store.Shelf, fingerprint string) ([]*memory.Memory, error)
	WithKey(shelf store.Shelf, key string) ([]*memory.Memory, error)
	Predecessors(id string) ([]*memory.Memory, error)
	Salts(project memory.Scope) ([]string, error)
	LatestVersion(id string) (string, error)
	Removed(ids ...string) (map[string]store.Removal, error)
	RemovedTurnTimes(scope memory.Scope, since time.Time) (map[int64]bool, error)
	Erasures() ([]store.Erasure, error)
	Labels(project memory.Scope, limit int) ([]store.LabelCount, error)
	Documents(account string, scope memory.Scope) ([]string, error)
	TagCounts(store.Filter) ([]store.TagCount, error)
	Created(f store.Filter, since time.Time) ([]store.Amount, error)

	Session(author, id string) (*memory.Session, error)
	Sessions(author string, scopes []memory.Scope, limit, offset int) ([]*memory.Session, error)
	SessionsHolding(f store.Filter, text string) (map[string]bool, error)
	Records(store.RecordFilter) ([]memory.Record, error)
	RecordIDs(pick func(memory.Record) bool) ([]string, error)
	Injected(account string, scopes []memory.Scope, since time.Time) (map[memory.RecordKind][]store.Amount, error)
	Ratings(author string, ids ...string) ([]memory.Rating, error)
	Switches(author, session string) ([]memory.Switch, error)
	Costs(author string, scopes []memory.Scope, first string) ([]store.Cost, error)
	Pulse(store.Filter) ([]string, error)

	Job(author, id string) (*memory.Job, error)
	DueJobs(author string, now time.Time, limit int) ([]*memory.Job, error)
	SessionJobs(author, session string) ([]*memory.Job, error)
	JobsBefore(author string, before time.Time) ([]*memory.Job, error)
	CountJobs(author string) (int, error)
	Spends(author, first, last string) ([]memory.Spend, error)
	Reports(store.ReportFilter) ([]*memory.Report, error)

	Projects(account string, ids ...memory.Scope) ([]memory.Project, error)
	ProjectsMarked(account string, marks []memory.Mark) ([]memory.Project, error)
	SharedWith(account string, mark memory.Mark) ([]memory.Project, error)
	Members(project memory.Scope) ([]memory.Member, error)
	Accounts(names ...string) ([]memory.Account, error)
	Tokens(store.TokenFilter) ([]memory.Token, error)

	LogEntries(store.LogFilter) (entries []store.LogEntry, total int, err error)
	LogHash(seq int64) ([]byte, error)
	Verify() (faults []store.Fault, memories int, err error)
}

// rows is the part of the store that a Tx hands on as it is: reads, and the bookkeeping that the log
// does not hold. A write that stores a user's text does not belong here; give Tx a method for it.
type rows interface {
	Reader

	SetState(name string, value any) error
	SaveSession(*memory.Session) error
	KeepForksOff(author, parent string) error
	SaveErasure(store.Erasure) error
	DeleteRecords(doomed func(memory.Record) bool) (int, error)
	MarkUndelivered(author, session, id string) error
	TrimRecords(keep int) error
	SaveRating(author string, at time.Time, r memory.Rating) error
	SaveSwitch(author, session string, s memory.Switch) error
	TrimReceipts(account, before string) error

	SaveJob(*memory.Job) error
	DeleteJob(id string) error
	AddSpend(author string, scope memory.Scope, s memory.Spend) error
	SaveReport(*memory.Report) error
	DeleteReport(id string) error
	TrimReports(author string, keep int) error
}

// Inspect runs fn on a consistent view of the store, on nobody's behalf: to check a token, say.
func (g *Gate) Inspect(ctx context.Context, fn func(Reader) error) error {
	return g.store.Read(ctx, func(tx *store.Tx) error { return fn(tx) })
}

// Probe makes a small write, which alone shows that the disk has room and takes writes.
func (g *Gate) Probe(ctx context.Context) error {
	return g.store.Write(ctx, func(tx *store.Tx) error { return tx.SetState("examined_at", g.config.Clock()) })
}

// Writable returns why the store is known to refuse writes now, or nil. It tries none.
func (g *Gate) Writable() error { return g.store.Writable() }

// narrowed is a store whose transactions offer only the methods of R.
type narrowed[R any] struct {
	store  *store.Store
	narrow func(*store.Tx) R
}

func (n narrowed[R]) Read(ctx context.Context, fn func(R) error) error {
	return n.store.Read(ctx, func(tx *store.Tx) error { return fn(n.narrow(tx)) })
}

func (n narrowed[R]) Write(ctx context.Context, fn func(R) error) error {
	return n.store.Write(ctx, func(tx *store.Tx) error { return fn(n.narrow(tx)) })
}
