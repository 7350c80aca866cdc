package store_test

import (
	"database/sql"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
	"bowhead/internal/search"
	"bowhead/internal/store"
	"bowhead/internal/store/postgres"
	"bowhead/internal/store/sqlite"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// database is an empty database of either kind.
type database struct {
	*testing.T
	// connect stands for one more process that opens it.
	connect func() (*store.Store, error)
	// tamper runs SQL behind the store's back.
	tamper func(statement string)
}

func newSQLite(t *testing.T) database {
	path := filepath.Join(t.TempDir(), sqlite.FileName)
	return database{t, func() (*store.Store, error) { return sqlite.Open(t.Context(), path) }, func(statement string) {
		db, err := sql.Open("sqlite", path)
		must(t, err)
		defer db.Close()
		_, err = db.Exec(statement)
		must(t, err)
	}}
}

func newPostgres(t *testing.T, server *pgtest.Server) database {
	url := server.NewDatabase(t)
	return database{
		t, func() (*store.Store, error) { return postgres.Open(t.Context(), url) },
		func(statement string) { pgtest.Exec(t, url, statement) },
	}
}

func (d database) open() *store.Store {
	d.Helper()
	s, err := d.connect()
	must(d, err)
	d.Cleanup(func() { s.Close() })
	return s
}

func (d database) write(s *store.Store, fn func(*store.Tx) error) {
	d.Helper()
	must(d, s.Write(d.Context(), fn))
}

func (d database) save(s *store.Store, memories ...*memory.Memory) {
	d.Helper()
	d.write(s, func(tx *store.Tx) error {
		for _, m := range memories {
			if err := save(tx, m); err != nil {
				return err
			}
		}
		return nil
	})
}

func save(tx *store.Tx, m *memory.Memory) error {
	return tx.Save(m, store.Analysis{Analyser: search.Analyser, Terms: search.Analyse(m), Fingerprint: m.Content}, act(store.ActionRemember))
}

func get[T any](d database, s *store.Store, fn func(*store.Tx) (T, error)) (result T) {
	d.Helper()
	must(d, s.Read(d.Context(), func(tx *store.Tx) (err error) {
		result, err = fn(tx)
		return err
	}))
	return result
}

// ids returns the ids of what a filter lists.
func (d database) ids(s *store.Store, filter store.Filter) []string {
	d.Helper()
	ids := []string{}
	for _, m := range get(d, s, func(tx *store.Tx) ([]*memory.Memory, error) { return tx.List(filter) }) {
		ids = append(ids, m.ID)
	}
	return ids
}

func act(action store.Action) store.Act {
	return store.Act{At: noon, Action: action, Writer: memory.WriterUser}
}

func note(id string, changes ...func(*memory.Memory)) *memory.Memory {
	m := &memory.Memory{
		ID: id, Content: "note " + id, Level: memory.LevelFact, Status: memory.StatusActive, Scope: "shop", Tags: []string{},
		Source: memory.Source{Writer: memory.WriterUser}, CreatedAt: noon, UpdatedAt: noon, StatedAt: noon, UsedAt: noon,
	}
	for _, change := range changes {
		change(m)
	}
	return m
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t testing.TB, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Fatalf("got %+v, want %+v", got, wanted)
	}
}
