package meaning

import (
	"sync/atomic"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// download is the latest that this process has started. The models' lock guards running and err.
type download struct {
	name    string
	bytes   atomic.Int64
	running bool
	err     error
}

func (ms *Models) downloadOf(listed embed.Listed) (running bool, bytes int64, err error) {
	ms.mu.Lock()
	defer ms.mu.Unlock()
	if d := ms.download; d != nil && d.name == listed.Name {
		return d.running, d.bytes.Load(), d.err
	}
	return false, 0, nil
}

// Pull starts to download, or to repair, the configured model, and returns at once.
func (ms *Models) Pull(s settings.Settings) error {
	listed, found := Choice(ms.config.Environment, s).Listed()
	if !found {
		return memory.Errorf(memory.Invalid, "the configured model is not one to download; set embedding.model to one from `bowhead model list`")
	}
	ms.startDownload(listed)
	return nil
}

func (ms *Models) startDownload(listed embed.Listed) {
	ms.mu.Lock()
	defer ms.mu.Unlock()
	if d := ms.download; d != nil && d.running || ms.life.Err() != nil {
		return
	}
	d := &download{name: listed.Name, running: true}
	ms.download = d
	ms.workers.Go(func() {
		err := listed.Pull(ms.life, ms.config.Models, ms.config.Hub, d.bytes.Store)
		ms.mu.Lock()
		d.running, d.err = false, err
		ms.mu.Unlock()
		ms.Wake()
	})
}
