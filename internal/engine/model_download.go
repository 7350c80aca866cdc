package engine

import (
	"context"
	"sync/atomic"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
)

// download is the latest that this process has started. The models' lock guards running and err.
type download struct {
	name    string
	bytes   atomic.Int64
	running bool
	err     error
}

func (ms *models) downloadOf(listed embed.Listed) (running bool, bytes int64, err error) {
	ms.mu.Lock()
	defer ms.mu.Unlock()
	if d := ms.download; d != nil && d.name == listed.Name {
		return d.running, d.bytes.Load(), d.err
	}
	return false, 0, nil
}

// PullModel starts to download, or to repair, the configured model, and returns at once. Model
// tells how far it has come. It stops when the engine closes, and a later one goes on from there.
func (e *Engine) PullModel(ctx context.Context, caller Caller, _ None) (ModelStatus, error) {
	return read(ctx, e, caller, func(g *gate) (ModelStatus, error) {
		if err := g.requireOperator("download a model"); err != nil {
			return ModelStatus{}, err
		}
		listed, found := ModelChoice(e.config.Environment, g.settings).Listed()
		if !found {
			return ModelStatus{}, memory.Errorf(memory.Invalid, "the configured model is not one to download; set embedding.model to one from `bowhead model list`")
		}
		e.startDownload(listed)
		return g.modelStatus()
	})
}

func (e *Engine) startDownload(listed embed.Listed) {
	e.models.mu.Lock()
	defer e.models.mu.Unlock()
	if d := e.models.download; d != nil && d.running || e.life.Err() != nil {
		return
	}
	d := &download{name: listed.Name, running: true}
	e.models.download = d
	e.workers.Go(func() {
		err := listed.Pull(e.life, e.config.Models, e.config.Hub, d.bytes.Store)
		e.models.mu.Lock()
		d.running, d.err = false, err
		e.models.mu.Unlock()
		e.backlog.ask()
	})
}
