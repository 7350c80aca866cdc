package meaning

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/store"
)

// loadPatience is how long after a model starts to load a resident process's requests wait for it.
// That covers a usual load, and not the first, which checks and prepares the files.
const loadPatience = 300 * time.Millisecond

// ModelState says whether recall goes by meaning. In every state but ModelReady it goes by words alone.
type ModelState string

// The states.
const (
	ModelOff         ModelState = "off"
	ModelMissing     ModelState = "missing"
	ModelDownloading ModelState = "downloading"
	ModelLoading     ModelState = "loading"
	ModelReady       ModelState = "ready"
	// ModelDamaged is mended by a download, and ModelFailing in the settings or at the endpoint.
	ModelDamaged ModelState = "damaged"
	ModelFailing ModelState = "failing"
)

// ModelStatus is the state of the embedding model.
type ModelStatus struct {
	Name  string     `json:"name"`
	State ModelState `json:"state"`
	// Problem names the cause and the next step.
	Problem string `json:"problem,omitempty"`
	// Bytes is the size of a model that can be downloaded, and Downloaded how far that has come.
	Bytes      int64 `json:"bytes,omitempty"`
	Downloaded int64 `json:"downloaded,omitempty"`
	// Waiting counts the memories, of the project and the global ones, that have no vector yet.
	Waiting int `json:"waiting"`
}

// String says the state in a line.
func (s ModelStatus) String() string {
	switch {
	case s.Problem != "":
		return "by words alone: " + s.Problem
	case s.State == ModelOff:
		return "by words alone: the embedding model is set to none"
	case s.State != ModelReady:
		return "by words alone while " + s.Name + " is " + string(s.State)
	case s.Waiting > 0:
		return "by words and meaning (" + s.Name + "); " + waitingText(s.Waiting)
	}
	return "by words and meaning (" + s.Name + ")"
}

// Choice returns the embedding model that the user has configured.
func Choice(env settings.Environment, s settings.Settings) embed.Choice {
	return embed.Choice{
		Name: cmp.Or(env.EmbeddingModel, s.Embedding.Model),
		URL:  s.Embedding.URL, Key: os.Getenv(s.Embedding.KeyVariable), Models: env.Models,
		QueryPrefix: s.Embedding.QueryPrefix, DocumentPrefix: s.Embedding.DocumentPrefix,
	}
}

type loadedModel struct {
	choice embed.Choice
	stamp  string
	since  time.Time
	// Model or err is set once loaded is closed.
	loaded chan struct{}
	embed.Model
	err error
	// failure is that of the latest call, or nil.
	failure atomic.Pointer[modelFailure]
}

type modelFailure struct {
	at  time.Time
	err error
}

// model returns the configured model, which may still be loading, or nil if the user wants none.
func (ms *Models) model(s settings.Settings) *loadedModel {
	choice := Choice(ms.config.Environment, s)
	stamp := choice.Stamp()
	ms.mu.Lock()
	defer ms.mu.Unlock()
	if m := ms.current; m != nil && m.choice == choice && m.stamp == stamp {
		return m
	}
	ms.retire()
	if choice.Off() || ms.life.Err() != nil {
		return nil
	}
	m := &loadedModel{choice: choice, stamp: stamp, since: time.Now(), loaded: make(chan struct{})}
	ms.current = m
	ms.busy.Go(func() {
		m.Model, m.err = choice.Open()
		close(m.loaded)
	})
	return m
}

// retire closes the current model once nothing uses it. The caller holds the lock.
func (ms *Models) retire() {
	if m := ms.current; m != nil {
		ms.busy.Go(func() {
			<-m.loaded
			if m.err == nil {
				m.Close()
			}
		})
	}
	ms.current = nil
}

// await reports whether the load has ended, well or not, before ctx does.
func (m *loadedModel) await(ctx context.Context) bool {
	select {
	case <-m.loaded:
		return true
	case <-ctx.Done():
	}
	select {
	case <-m.loaded:
		return true
	default:
		return false
	}
}

// embed is Embed, and keeps the outcome for status.
func (m *loadedModel) embed(ctx context.Context, purpose embed.Purpose, texts []string, cores int) ([][]float32, error) {
	vectors, err := m.Embed(ctx, purpose, texts, cores)
	if err == nil {
		m.failure.Store(nil)
	} else if !errors.Is(ctx.Err(), context.Canceled) {
		m.failure.Store(&modelFailure{time.Now(), err})
	}
	return vectors, err
}

// awaitModel returns the model, or nil, and whether its load has ended in the time that a request may wait.
func (ms *Models) awaitModel(ctx context.Context, s settings.Settings) (m *loadedModel, loaded bool) {
	if m = ms.model(s); m == nil {
		return nil, false
	}
	if ms.config.Resident {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, m.since.Add(loadPatience))
		defer cancel()
	}
	return m, m.await(ctx)
}

// ready returns nil unless there is a model to use now.
func (ms *Models) ready(ctx context.Context, s settings.Settings) *loadedModel {
	if m, loaded := ms.awaitModel(ctx, s); loaded && m.err == nil {
		return m
	}
	return nil
}

// ReadyID returns the id that the model's vectors are stored under, or "" if there is no model to use now.
func (ms *Models) ReadyID(ctx context.Context, s settings.Settings) string {
	if m := ms.ready(ctx, s); m != nil {
		return m.ID()
	}
	return ""
}

// LoadError waits for the configured model, and returns why it did not load.
func (ms *Models) LoadError(ctx context.Context, s settings.Settings) error {
	if m := ms.model(s); m != nil && m.await(ctx) {
		return m.err
	}
	return nil
}

// Status reports on the model, and counts the memories on some shelves that wait for a vector.
func (ms *Models) Status(ctx context.Context, s settings.Settings, rows Rows, shelves []store.Shelf) (ModelStatus, error) {
	m, loaded := ms.awaitModel(ctx, s)
	if m == nil {
		return ModelStatus{Name: embed.None, State: ModelOff}, nil
	}
	listed, isListed := m.choice.Listed()
	status := ModelStatus{Name: cmp.Or(listed.Name, m.choice.Name), Bytes: listed.Bytes()}
	downloading, downloaded, errDownload := ms.downloadOf(listed)
	switch {
	case downloading:
		status.State, status.Downloaded = ModelDownloading, downloaded
	case !loaded:
		status.State = ModelLoading
	case m.err != nil:
		status.State, status.Problem = ModelFailing, cmp.Or(errDownload, m.err).Error()
		if isListed && errors.Is(m.err, memory.NotFound) {
			status.State = ModelMissing
		} else if isListed {
			status.State = ModelDamaged
		}
	default:
		status.State = ModelReady
		if failure := m.failure.Load(); failure != nil {
			status.State, status.Problem = ModelFailing, failure.err.Error()
		}
		upTo, err := rows.EmbeddedUpTo(m.ID())
		if err != nil {
			return ModelStatus{}, err
		}
		waiting, err := unembedded(rows, shelves, m.ID(), upTo)
		if err != nil {
			return ModelStatus{}, err
		}
		status.Waiting = len(waiting)
	}
	return status, nil
}
