package engine

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

const day = 24 * time.Hour

// kit is an engine on a real, disposable store, with a clock that only the test moves.
type kit struct {
	*Engine
	t    testing.TB
	home string
	// databaseURL is empty for SQLite.
	databaseURL string
	// root is the top folder of the project that user works in.
	root  string
	user  Caller
	clock atomic.Int64
}

func newKit(t testing.TB) *kit {
	t.Helper()
	k := &kit{t: t, home: t.TempDir(), root: t.TempDir()}
	k.clock.Store(time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).UnixMilli())
	k.user = k.in("shop")
	k.user.Place.Root = k.root
	k.configure(func(*settings.Settings) {})
	k.open()
	t.Cleanup(func() { must(t, k.Close()) })
	return k
}

func (k *kit) open() {
	k.t.Helper()
	var err error
	k.Engine, err = Open(context.Background(), Config{
		Environment: settings.Environment{Home: k.home, DatabaseURL: k.databaseURL, EmbeddingModel: "none"},
		// Each reading is a millisecond later, as on a real clock.
		Clock: func() time.Time { return time.UnixMilli(k.clock.Add(1)) },
	})
	must(k.t, err)
}

// reopen stands for a new process on the same store.
func (k *kit) reopen() {
	k.t.Helper()
	must(k.t, k.Close())
	k.open()
}

// reopenAs is reopen with another configuration.
func (k *kit) reopenAs(change func(*Config)) {
	k.t.Helper()
	config := k.gate.Config()
	change(&config)
	must(k.t, k.Close())
	var err error
	k.Engine, err = Open(context.Background(), config)
	must(k.t, err)
}

func (k *kit) snapshotFolder() string { return filepath.Join(k.home, "index") }

func (k *kit) wait(d time.Duration) { k.clock.Add(d.Milliseconds()) }

func (k *kit) configure(change func(*settings.Settings)) {
	k.t.Helper()
	file := settings.NewFile(k.home)
	current, err := file.Load()
	must(k.t, err)
	current.TimeZone = "UTC"
	change(&current)
	must(k.t, file.Save(current))
}

// in returns a person working in the project with this name.
func (k *kit) in(project string) Caller {
	mark := memory.NewMark(memory.MarkRemote, "example.com/acme/"+project)
	return Caller{Writer: memory.WriterUser, Place: memory.Place{Name: project, Marks: []memory.Mark{mark}}}
}

// agent returns the model of a session whose conversation Bowhead sees.
func (k *kit) agent(session string) Caller {
	caller := k.user
	caller.Writer, caller.Session, caller.Witnessed = memory.WriterAgent, session, true
	return caller
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// do runs an operation that has to succeed.
func do[Request, Result any](k *kit, op func(context.Context, Caller, Request) (Result, error), caller Caller, req Request) Result {
	k.t.Helper()
	result, err := op(context.Background(), caller, req)
	must(k.t, err)
	return result
}

// refused runs an operation that has to fail with a code, and returns the message.
func refused[Request, Result any](k *kit, code memory.Code, op func(context.Context, Caller, Request) (Result, error), caller Caller, req Request) string {
	k.t.Helper()
	_, err := op(context.Background(), caller, req)
	if err == nil || memory.CodeOf(err) != code {
		k.t.Fatalf("got error %v, want one with code %s", err, code)
	}
	return err.Error()
}

func (k *kit) remember(content string) string {
	k.t.Helper()
	return do(k, k.Remember, k.user, RememberRequest{Content: content}).ID
}

// say captures what the user says in a session.
func (k *kit) say(session string, texts ...string) {
	k.t.Helper()
	for _, text := range texts {
		do(k, k.Capture, k.agent(session), CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerUser, Text: text}}})
	}
}

func (k *kit) show(id string) Detail {
	k.t.Helper()
	return do(k, k.Show, k.user, IDRequest{ID: id})
}

// recall returns the texts that a search finds, and leaves no trace.
func (k *kit) recall(query string) []string {
	k.t.Helper()
	return contents(do(k, k.Recall, k.user, RecallRequest{Query: query, Peek: true}).Entries)
}

func (k *kit) list(req ListRequest) []string {
	k.t.Helper()
	return contents(do(k, k.List, k.user, req).Entries.Entries)
}

func (k *kit) prompt(session, prompt string) Injection {
	k.t.Helper()
	return do(k, k.Context, k.agent(session), ContextRequest{Prompt: prompt})
}

// filesHolding returns the files in the home that hold a text, in any letter case.
func (k *kit) filesHolding(text string) []string {
	k.t.Helper()
	var holding []string
	must(k.t, filepath.WalkDir(k.home, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if archive, errArchive := gzip.NewReader(bytes.NewReader(data)); errArchive == nil {
			data, _ = io.ReadAll(archive)
		}
		if strings.Contains(strings.ToLower(string(data)), strings.ToLower(text)) {
			holding = append(holding, entry.Name())
		}
		return err
	}))
	return holding
}

func contents(entries []Entry) []string {
	var texts []string
	for _, entry := range entries {
		texts = append(texts, entry.Content)
	}
	return texts
}

func wantTexts(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNotIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q should not be in:\n%s", part, text)
		}
	}
}
