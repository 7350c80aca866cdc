package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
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

// ModelChoice returns the embedding model that the user has configured.
func ModelChoice(env settings.Environment, s settings.Settings) embed.Choice {
	return embed.Choice{
		Name: cmp.Or(env.EmbeddingModel, s.Embedding.Model),
		URL:  s.Embedding.URL, Key: os.Getenv(s.Embedding.KeyVariable), Models: env.Models,
	}
}

// models holds the embedding model, and follows the settings and the files as they change.
type models struct {
	mu       sync.Mutex
	current  *loadedModel
	download *download
	// busy counts the goroutines that load and close models.
	busy sync.WaitGroup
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
func (e *Engine) model(s settings.Settings) *loadedModel {
	choice := ModelChoice(e.config.Environment, s)
	stamp := choice.Stamp()
	e.models.mu.Lock()
	defer e.models.mu.Unlock()
	if m := e.models.current; m != nil && m.choice == choice && m.stamp == stamp {
		return m
	}
	e.models.retire()
	if choice.Off() || e.life.Err() != nil {
		return nil
	}
	m := &loadedModel{choice: choice, stamp: stamp, since: time.Now(), loaded: make(chan struct{})}
	e.models.current = m
	e.models.busy.Go(func() {
		m.Model, m.err = choice.Open()
		close(m.loaded)
	})
	return m
}

// retire closes the current model once nothing uses it. The caller holds the lock.
func (ms *models) retire() {
	if m := ms.current; m != nil {
		ms.busy.Go(func() {
			if <-m.loaded; m.err == nil {
				m.Close()
			}
		})
	}
	ms.current = nil
}

func (ms *models) close() {
	ms.mu.Lock()
	defer ms.mu.Unlock()
	ms.retire()
	ms.busy.Wait()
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
func (g *gate) awaitModel() (m *loadedModel, loaded bool) {
	if m = g.engine.model(g.settings); m == nil {
		return nil, false
	}
	ctx := g.ctx
	if g.engine.config.Resident {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, m.since.Add(loadPatience))
		defer cancel()
	}
	return m, m.await(ctx)
}

// readyModel returns nil unless there is a model to use now.
func (g *gate) readyModel() *loadedModel {
	if m, loaded := g.awaitModel(); loaded && m.err == nil {
		return m
	}
	return nil
}

// Model reports on the embedding model.
func (e *Engine) Model(ctx context.Context, caller Caller, _ None) (ModelStatus, error) {
	return read(ctx, e, caller, (*gate).modelStatus)
}

func (g *gate) modelStatus() (ModelStatus, error) {
	m, loaded := g.awaitModel()
	if m == nil {
		return ModelStatus{Name: embed.None, State: ModelOff}, nil
	}
	listed, isListed := m.choice.Listed()
	status := ModelStatus{Name: cmp.Or(listed.Name, m.choice.Name), Bytes: listed.Bytes()}
	downloading, downloaded, errDownload := g.engine.models.downloadOf(listed)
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
		upTo, errState := g.tx.EmbeddedUpTo(m.ID())
		waiting, err := unembedded(g.tx, g.shelves(g.scopes(), true), m.ID(), upTo)
		status.Waiting = len(waiting)
		return status, cmp.Or(errState, err)
	}
	return status, nil
}
