package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	// embedBatch memories share a write. A new note waits for one batch at most.
	embedBatch = 16
	// backlogEvery is how often a resident process looks for what others have written or downloaded.
	backlogEvery = 5 * time.Second
	// rescanAbove is how many changes a search for memories without a vector may go through in vain.
	rescanAbove = 1000
	// exitPatience bounds the embedding that a command does before it exits.
	exitPatience = 2 * time.Second
)

// backlog is the memories that wait for a vector. The store knows which they are.
type backlog struct {
	wake chan struct{}
	mu   sync.Mutex
	// saved are the latest notes that this process wrote.
	saved []int64
}

func (b *backlog) ask() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

func (b *backlog) note(m *memory.Memory) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !m.IsTurn() {
		b.saved = append(b.saved[max(len(b.saved)+1-embedBatch, 0):], m.Num)
	}
}

func halfTheCores() int { return max(runtime.GOMAXPROCS(0)/2, 1) }

func waitingText(count int) string {
	return fmt.Sprintf("%d not embedded yet, which `bowhead index` finishes", count)
}

// IndexRequest asks for the backlog to be finished.
type IndexRequest struct {
	// Progress, unless nil, is called after each batch.
	Progress func(done, total int) `json:"-"`
}

// Indexed says what Index did.
type Indexed struct {
	Embedded int         `json:"embedded"`
	Model    ModelStatus `json:"model"`
}

// Index embeds every memory that has no vector from the configured model, on all cores, and then
// drops the vectors of other models. With no model, or one that is not downloaded, it does nothing.
func (e *Engine) Index(ctx context.Context, caller Caller, req IndexRequest) (result Indexed, err error) {
	m, err := read(ctx, e, caller, func(g *gate) (*loadedModel, error) {
		return e.model(g.settings), g.requireOperator("embed the whole store")
	})
	if err != nil {
		return result, err
	}
	if m != nil && m.await(ctx) && m.err == nil {
		job := embedder{Engine: e, model: m, cores: runtime.GOMAXPROCS(0), progress: req.Progress}
		if result.Embedded, err = job.run(ctx); err == nil {
			err = e.dropOtherVectors(ctx, m.ID())
		}
		if err != nil {
			return result, err
		}
	}
	if result.Model, err = e.Model(ctx, caller, None{}); err == nil && m != nil && result.Model.State != ModelMissing && m.await(ctx) {
		err = m.err
	}
	return result, err
}

func (e *Engine) dropOtherVectors(ctx context.Context, model string) error {
	snapshots, _ := os.ReadDir(e.snapshotFolder())
	for _, file := range snapshots {
		if name := file.Name(); strings.HasSuffix(name, ".vectors") && !strings.HasPrefix(name, vectorsPrefix(model)) {
			os.Remove(filepath.Join(e.snapshotFolder(), name))
		}
	}
	return e.store.Write(ctx, func(tx *store.Tx) error { return tx.DropOtherVectors(model) })
}

// workOffBacklog runs for the life of a resident process.
func (e *Engine) workOffBacklog() {
	job := embedder{Engine: e, cores: halfTheCores(), polite: true}
	for {
		wake, pause := e.backlog.wake, backlogEvery
		if m := e.loadedModel(e.life); m != nil {
			if m != job.model {
				job.model, job.scanned, job.queue = m, 0, nil
			}
			if _, err := job.run(e.life); err != nil && e.loadedModel(e.life) == m {
				e.ReportProblem("embed memories", err)
				wake, pause = nil, restAfterFailure
			}
		}
		select {
		case <-e.life.Done():
			return
		case <-wake:
		case <-time.After(pause):
		}
	}
}

// loadedModel waits for the configured model, and returns nil if there is none to use.
func (e *Engine) loadedModel(ctx context.Context) *loadedModel {
	// Settings that cannot be read fail every request, which says so.
	if current, err := e.config.Settings.Load(); err == nil {
		if m := e.model(current); m != nil && m.await(ctx) && m.err == nil {
			return m
		}
	}
	return nil
}

// embedSaved is how a command gives its own notes their vectors before it exits. It leaves the
// rest, turns included, to a resident process or to Index, since a hook's host waits for the exit.
func (e *Engine) embedSaved(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, exitPatience)
	defer cancel()
	if len(e.backlog.saved) == 0 {
		return
	}
	if m := e.loadedModel(ctx); m != nil && m.failure.Load() == nil {
		job := embedder{Engine: e, model: m, cores: halfTheCores()}
		if _, err := job.embed(ctx, e.backlog.saved); ctx.Err() == nil {
			e.ReportProblem("embed memories", err)
		}
	}
}
