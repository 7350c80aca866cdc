package importer_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/transfer"
)

// shop is a real store, with a person in one project.
type shop struct {
	*engine.Engine
	caller engine.Caller
}

func newShop(t testing.TB) shop {
	t.Helper()
	e, err := engine.Open(context.Background(), engine.Config{Environment: settings.Environment{Home: t.TempDir(), EmbeddingModel: "none"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return shop{e, engine.Caller{Place: memory.Place{Name: "shop", Marks: []memory.Mark{"name:shop"}}}}
}

func (s shop) run(t *testing.T, dryRun bool, sources ...*importer.Source) (*importer.Report, error) {
	target := transfer.ImportBatches(func(ctx context.Context, req engine.ImportRequest) (engine.Imported, error) {
		return s.Import(ctx, s.caller, req)
	})
	return importer.Job{Sources: sources, Target: target, DryRun: dryRun}.Run(t.Context())
}

func linesSource(t *testing.T, text string) *importer.Source {
	t.Helper()
	source, err := importer.Read(t.Context(), "notes.jsonl", strings.NewReader(text), importer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestLinksFollowAnEntryWhoseIDIsTaken(t *testing.T) {
	s := newShop(t)
	first := linesSource(t, `{"id":"2","content":"Mugs sell best."}`)
	second := linesSource(t, `{"id":"1","content":"Opens at eight.","superseded_by":"2"}`+"\n"+`{"id":"2","content":"Opens at ten."}`)
	if report, err := s.run(t, false, first, second); err != nil || report.Imported != 3 || report.Renamed != 1 {
		t.Fatalf("%+v %v", report, err)
	}
	versions, err := s.History(t.Context(), s.caller, engine.IDRequest{ID: "1"})
	if err != nil || versions.Count != 2 || versions.Entries[1].Content != "Opens at ten." {
		t.Errorf("%+v %v", versions, err)
	}
}

func TestDamageAfterManyBatchesImportsNothing(t *testing.T) {
	s := newShop(t)
	sound := strings.Repeat(`{"content":"ok","level":"turn"}`+"\n", 1200)
	for _, last := range []string{`{"content":`, `{"content":"x","id":"\u0007"}`, `{"content":"x","project":{"id":"\u0007"}}`} {
		report, err := s.run(t, false, linesSource(t, sound+last))
		if err == nil || !strings.Contains(err.Error(), "line 1201") || report.Imported != 0 {
			t.Errorf("%s: %+v %v", last, report, err)
		}
	}
}

func TestEveryFormatComesOnce(t *testing.T) {
	s := newShop(t)
	for _, wantNew := range []bool{true, false} {
		for name := range fixtures() {
			sources, _, err := importer.Open(t.Context(), filepath.Join("testdata", name), importer.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if report, err := s.run(t, false, sources...); err != nil || (report.Imported > 0) != wantNew {
				t.Errorf("%s: %+v %v", name, report, err)
			}
		}
	}
}

// FuzzImport holds the importers to the engine's rules: what it refused would stop an import halfway.
func FuzzImport(f *testing.F) {
	for name := range fixtures() {
		f.Add(fixture(f, name), strings.HasSuffix(name, ".md"))
	}
	f.Add(`{"content":"a","uses":2,"project":{"id":"p","name":"p","marks":["name:p"]},"review":{"level":"rules"},"files":[{"path":"a"}]}`, false)
	path := filepath.Join(f.TempDir(), "memory.db")
	newMeow(f, path, true, `INSERT INTO fact (id, content, importance, keywords) VALUES ('f', 'Dry slowly.', 5000, '["clay"]')`).Close()
	database, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(database), false)

	s := newShop(f)
	f.Fuzz(func(t *testing.T, text string, markdown bool) {
		name := map[bool]string{true: "PROJECT.md", false: "store"}[markdown]
		source, err := importer.Read(t.Context(), name, strings.NewReader(text), importer.Options{})
		if err == nil {
			err = source.Each(func(importer.Entry) error { return nil })
		}
		if err != nil {
			if memory.CodeOf(err) == memory.Internal {
				t.Errorf("unclear error: %v", err)
			}
			return
		}
		if _, err := s.run(t, true, source); err != nil {
			t.Errorf("the engine refused what the importer let through: %v", err)
		}
	})
}
