package meaning

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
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

// Wake has a resident process look for memories without a vector now.
func (ms *Models) Wake() {
	select {
	case ms.backlog.wake <- struct{}{}:
	default:
	}
}

// Saved notes a memory for EmbedSaved.
func (ms *Models) Saved(m *memory.Memory) {
	b := &ms.backlog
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

// Index embeds every memory that has no vector from the configured model, on all cores, and then
// drops the vectors of other models. With no model that loads, it does nothing. progress may be nil.
func (ms *Models) Index(ctx context.Context, s settings.Settings, progress func(done, total int)) (embedded int, err error) {
	m := ms.model(s)
	if m == nil || !m.await(ctx) || m.err != nil {
		return 0, nil
	}
	job := embedder{Models: ms, model: m, cores: runtime.GOMAXPROCS(0), progress: progress}
	if embedded, err = job.run(ctx); err != nil {
		return embedded, err
	}
	ms.config.Indexed(m.ID())
	return embedded, ms.store.Write(ctx, func(rows Rows) error { return rows.DropOtherVectors(m.ID()) })
}

// workOffBacklog runs for the life of a resident process.
func (ms *Models) workOffBacklog() {
	job := embedder{Models: ms, cores: halfTheCores(), polite: true}
	for {
		wake, pause := ms.backlog.wake, backlogEvery
		if m := ms.usable(ms.life); m != nil {
			if m != job.model {
				job.model, job.scanned, job.queue = m, 0, nil
			}
			if _, err := job.run(ms.life); err != nil && ms.usable(ms.life) == m {
				ms.config.Report("embed memories", err)
				wake, pause = nil, restAfterFailure
			}
		}
		select {
		case <-ms.life.Done():
			return
		case <-wake:
		case <-time.After(pause):
		}
	}
}

// usable waits for the configured model, and returns nil if there is none to use.
func (ms *Models) usable(ctx context.Context) *loadedModel {
	// Settings that cannot be read fail every request, which says so.
	if current, err := ms.config.Settings.Load(); err == nil {
		if m := ms.model(current); m != nil && m.await(ctx) && m.err == nil {
			return m
		}
	}
	return nil
}

// EmbedSaved is how a command gives its own notes their vectors before it exits. It leaves the
// rest, turns included, to a resident process or to Index, since a hook's host waits for the exit.
func (ms *Models) EmbedSaved(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, exitPatience)
	defer cancel()
	if len(ms.backlog.saved) == 0 {
		return
	}
	if m := ms.usable(ctx); m != nil && m.failure.Load() == nil {
		job := embedder{Models: ms, model: m, cores: halfTheCores()}
		if _, err := job.embed(ctx, ms.backlog.saved); ctx.Err() == nil {
			ms.config.Report("embed memories", err)
		}
	}
}
