package engine

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/shelves"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

// embeddings is an endpoint whose vectors tell only which animal a text is about. The tests that
// need a model's judgement are in meaning_model_test.go.
type embeddings struct {
	mu   sync.Mutex
	seen []string
	down atomic.Bool
	// during, unless nil, runs before each answer.
	during atomic.Pointer[func(texts []string)]
}

func (s *embeddings) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model string
		Input []string
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || s.down.Load() {
		http.Error(w, "down", http.StatusServiceUnavailable)
		return
	}
	s.mu.Lock()
	s.seen = append(s.seen, request.Input...)
	s.mu.Unlock()
	if during := s.during.Load(); during != nil {
		(*during)(request.Input)
	}
	var data []map[string]any
	for i, text := range request.Input {
		vector := []float32{0, 0, 0, 0.1}
		for d, words := range [][]string{{"cat", "feline"}, {"dog", "canine"}, {"cow", "bovine"}} {
			if strings.Contains(text, words[0]) || strings.Contains(text, words[1]) {
				vector[d] = 1
			}
		}
		if request.Model == "mirror" {
			vector[0], vector[1] = vector[1], vector[0]
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	json.NewEncoder(w).Encode(map[string]any{"data": data}) //nolint:errcheck // The client has gone.
}

// take returns the texts that were sent since the last time.
func (s *embeddings) take() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.seen
	s.seen = nil
	return seen
}

// reopenWith stands for a new process whose model is the settings' own.
func (k *kit) reopenWith(change func(*Config)) {
	k.t.Helper()
	k.reopenAs(func(config *Config) {
		config.EmbeddingModel = ""
		change(config)
	})
}

func (k *kit) useEndpoint(resident bool) *embeddings {
	endpoint := &embeddings{}
	server := httptest.NewServer(endpoint)
	k.t.Cleanup(server.Close)
	k.configure(func(s *settings.Settings) {
		s.Embedding.Endpoint = settings.Endpoint{Model: "plain", URL: server.URL + "/v1"}
	})
	k.reopenWith(func(c *Config) { c.Resident = resident })
	return endpoint
}

func (k *kit) index() int {
	k.t.Helper()
	return do(k, k.Index, k.user, IndexRequest{}).Embedded
}

func (k *kit) modelState() ModelStatus {
	k.t.Helper()
	return do(k, k.Status, k.user, None{}).Model
}

func (k *kit) awaitModel(done func(ModelStatus) bool) ModelStatus {
	k.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if status := k.modelState(); done(status) {
			return status
		} else if time.Now().After(deadline) {
			k.t.Fatalf("the model stays at %+v", status)
		}
	}
}

func allEmbedded(s ModelStatus) bool { return s.State == ModelReady && s.Waiting == 0 }

func (k *kit) wantFirst(query, want string) {
	k.t.Helper()
	if got := k.recall(query); len(got) == 0 || got[0] != want {
		k.t.Fatalf("%q finds %q, want %q first", query, got, want)
	}
}

func (k *kit) wantEmbedded(want int) {
	k.t.Helper()
	if got := k.index(); got != want {
		k.t.Fatalf("embedded %d memories, want %d", got, want)
	}
}

func TestVectorsFollowEditsMovesAndErasure(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *kit{
		"SQLite": func(t *testing.T) *kit { return newKit(t) }, "PostgreSQL": func(t *testing.T) *kit { return newPostgresKit(t) },
	} {
		t.Run(name, func(t *testing.T) {
			k := open(t)
			cat, cow := k.remember("The cat sleeps upstairs."), k.remember("Milk the cow early.")
			k.remember("Walk the dog daily.")
			k.useEndpoint(false)
			if status := k.modelState(); status.Waiting != 3 {
				t.Fatalf("status is %+v", status)
			}
			k.wantEmbedded(3)
			k.wantEmbedded(0)
			k.wantFirst("feline", "The cat sleeps upstairs.")

			do(k, k.Update, k.user, UpdateRequest{IDs: []string{cat}, Patch: Patch{Content: new("Nobody sleeps upstairs.")}})
			wantNotIn(t, fmt.Sprint(k.recall("feline")), "upstairs")
			// The old wording stays as a version of its own.
			k.wantEmbedded(2)

			do(k, k.Move, k.user, MoveRequest{IDs: []string{cow}, To: "global"})
			k.wantEmbedded(0)
			k.wantFirst("bovine", "Milk the cow early.")

			do(k, k.Erase, k.user, EraseRequest{IDs: []string{cow}})
			wantNotIn(t, fmt.Sprint(k.recall("bovine")), "cow")
			k.wantFirst("canine", "Walk the dog daily.")
		})
	}
}

func TestChangingTheModelNeverMixesVectors(t *testing.T) {
	k := newKit(t)
	k.remember("The cat sleeps upstairs.")
	k.remember("Walk the dog daily.")
	k.useEndpoint(false)
	k.wantEmbedded(2)
	k.wantFirst("feline", "The cat sleeps upstairs.")

	// This model's cat is the other's dog.
	k.configure(func(s *settings.Settings) { s.Embedding.Model = "mirror" })
	wantTexts(t, k.recall("feline"))
	k.wantEmbedded(2)
	k.wantFirst("feline", "The cat sleeps upstairs.")

	k.configure(func(s *settings.Settings) { s.Embedding.Model = "plain" })
	k.wantEmbedded(2)
}

func TestNotesAreEmbeddedFirstAndTheNewestFirst(t *testing.T) {
	k := newKit(t)
	k.remember("An old cat.")
	k.say("s1", "An early remark.")
	k.remember("A new dog.")
	k.say("s1", "A late remark.")
	endpoint := k.useEndpoint(false)
	k.index()
	wantTexts(t, endpoint.take(), "A new dog.", "An old cat.", "A late remark.", "An early remark.")
}

func TestACommandEmbedsItsOwnNotesAndLeavesTheBacklog(t *testing.T) {
	k := newKit(t)
	k.remember("An old cat.")
	endpoint := k.useEndpoint(false)
	k.remember("A new dog.")
	k.say("s1", "A remark.")
	k.reopenWith(func(*Config) {})
	// Once to find the notes that are close to it, and once for the index.
	wantTexts(t, endpoint.take(), "A new dog.", "A new dog.")
}

func TestAPromptDoesNotWaitForTheBacklog(t *testing.T) {
	k := newKit(t)
	endpoint := k.useEndpoint(true)
	started, release := make(chan struct{}), make(chan struct{})
	endpoint.during.Store(new(func(texts []string) {
		if slices.Contains(texts, "The cat sleeps upstairs.") {
			close(started)
			<-release
		}
	}))
	k.remember("The cat sleeps upstairs.")
	<-started
	k.remember("Walk the dog daily.")
	wantIn(t, k.prompt("s1", "Where does the cat sleep?").Text, "upstairs")
	close(release)
	k.awaitModel(allEmbedded)
	k.wantFirst("canine", "Walk the dog daily.")
}

func TestANoteRewordedWhileItIsEmbeddedGetsTheNewVector(t *testing.T) {
	k := newKit(t)
	id := k.remember("The cat sleeps upstairs.")
	k.remember("Milk the cow early.")
	endpoint := k.useEndpoint(false)
	endpoint.during.Store(new(func([]string) {
		endpoint.during.Store(nil)
		if _, err := k.Update(t.Context(), k.user, UpdateRequest{IDs: []string{id}, Patch: Patch{Content: new("The dog sleeps upstairs.")}}); err != nil {
			t.Error(err)
		}
	}))
	k.wantEmbedded(3)
	k.wantFirst("canine", "The dog sleeps upstairs.")
}

func TestNoSecretReachesTheModel(t *testing.T) {
	k := newKit(t)
	endpoint := k.useEndpoint(false)
	const text = "The cat's database is postgres://admin:Tr0ub4dor99x@db.example.com/cats"
	k.remember(text)
	k.say("s1", text)
	k.prompt("s2", text)
	k.recall(text)
	k.index()
	sent := strings.Join(endpoint.take(), "\n")
	wantIn(t, sent, "db.example.com")
	wantNotIn(t, sent, "Tr0ub4dor99x")
}

func TestWordsGoOnWhileTheEndpointIsDown(t *testing.T) {
	k := newKit(t)
	endpoint := k.useEndpoint(false)
	endpoint.down.Store(true)
	k.remember("The cat sleeps upstairs.")
	wantTexts(t, k.recall("cat"), "The cat sleeps upstairs.")
	wantIn(t, k.modelState().String(), "by words alone", "503")
	refused(k, memory.Unavailable, k.Index, k.user, IndexRequest{})

	endpoint.down.Store(false)
	k.remember("Walk the dog daily.")
	k.wantEmbedded(2)
	k.wantFirst("feline", "The cat sleeps upstairs.")
}

func TestVectorsSurviveInASnapshotAndADamagedOneIsIgnored(t *testing.T) {
	k := newKit(t)
	k.remember("The cat sleeps upstairs.")
	turns := make([]CapturedTurn, 100)
	for batch := range shelves.SnapshotEvery / len(turns) {
		for i := range turns {
			turns[i] = CapturedTurn{Speaker: memory.SpeakerUser, Text: fmt.Sprint("Remark ", batch, " ", i)}
		}
		do(k, k.Capture, k.agent("s1"), CaptureRequest{Turns: turns})
	}
	k.say("s2", "Milk the cow early.")
	k.useEndpoint(false)
	k.wantEmbedded(shelves.SnapshotEvery + 2)
	k.wantFirst("bovine", "Milk the cow early.")
	k.reopenWith(func(*Config) {})
	snapshots, err := filepath.Glob(filepath.Join(k.snapshotFolder(), "*.vectors"))
	if err != nil || len(snapshots) != 1 {
		t.Fatalf("the snapshots are %q, %v", snapshots, err)
	}
	must(t, os.Truncate(snapshots[0], 900))
	k.wantFirst("bovine", "Milk the cow early.")

	// With the rows gone, only the snapshot that was saved anew can answer.
	k.reopenWith(func(*Config) {})
	direct, err := sqlite.Open(t.Context(), filepath.Join(k.home, sqlite.FileName))
	must(t, err)
	must(t, direct.Write(t.Context(), func(tx *store.Tx) error { return tx.DropOtherVectors("") }))
	must(t, direct.Close())
	k.wantFirst("bovine", "Milk the cow early.")
}

func TestWordsGoOnWithoutTheModelAndStatusSaysWhy(t *testing.T) {
	k := newKit(t)
	models, requests := t.TempDir(), atomic.Int32{}
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer hub.Close()
	k.reopenWith(func(c *Config) { c.Models, c.Hub = models, hub.URL })
	wantState := func(state ModelState, problem string) {
		t.Helper()
		wantTexts(t, k.recall("cat"), "The cat sleeps upstairs.")
		if status := k.modelState(); status.State != state || !strings.Contains(status.Problem, problem) {
			t.Fatalf("status is %+v, want %s with %q", status, state, problem)
		}
	}
	k.remember("The cat sleeps upstairs.")
	wantState(ModelMissing, "bowhead model pull")
	k.wantEmbedded(0)

	must(t, os.MkdirAll(filepath.Join(models, embed.Default), 0o755))
	for _, name := range []string{"model.safetensors", "tokenizer.json", "config.json"} {
		must(t, os.WriteFile(filepath.Join(models, embed.Default, name), []byte("{}"), 0o644))
	}
	wantState(ModelDamaged, "checksum")
	refused(k, memory.Damaged, k.Index, k.user, IndexRequest{})
	refused(k, memory.Forbidden, k.PullModel, k.agent("s1"), None{})
	if requests.Load() != 0 {
		t.Fatal("something was downloaded unasked")
	}
	do(k, k.PullModel, k.user, None{})
	k.awaitModel(func(s ModelStatus) bool { return s.State != ModelDownloading })
	wantState(ModelDamaged, "403")

	k.configure(func(s *settings.Settings) { s.Embedding.Model = "granit" })
	wantState(ModelFailing, "bowhead model list")
	refused(k, memory.NotFound, k.Index, k.user, IndexRequest{})
}
