// Package meaning looks after the embedding model: it loads the one that the settings name, downloads
// it when asked, and embeds the memories that have no vector yet. It knows nothing of callers.
package meaning

import (
	"context"
	"sync"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/store"
)

// Rows is what embedding reads and writes in a transaction. Vectors are derived, so they are not logged.
type Rows interface {
	Head() store.Head
	Counts(store.Filter) ([]store.Count, error)
	ByNum(nums []int64) (map[int64]*memory.Memory, error)
	Unembedded(shelf store.Shelf, model string, after int64) ([]int64, error)
	StillUnembedded(nums []int64, model string) ([]int64, error)
	EmbeddedUpTo(model string) (int64, error)
	SetEmbeddedUpTo(model string, change int64) error
	SaveVector(num int64, shelf store.Shelf, model string, vector []int8) error
	DropOtherVectors(model string) error
}

// Store starts transactions.
type Store interface {
	Read(context.Context, func(Rows) error) error
	Write(context.Context, func(Rows) error) error
}

// Config says where models are, and whom to tell of what happens in the background.
type Config struct {
	settings.Environment
	Settings *settings.File
	// Resident is true in a process that stays, which then works off the backlog by itself.
	Resident bool
	// Report is told of failures that no caller sees. It must accept nil.
	Report func(doing string, err error)
	// Indexed is called once every memory has a vector from this model, and those of others can go.
	Indexed func(model string)
}

// Models holds the embedding model, and follows the settings and the files as they change.
// It is safe for concurrent use.
type Models struct {
	config  Config
	store   Store
	backlog backlog
	// life ends the backlog's worker and a download.
	life    context.Context
	workers sync.WaitGroup

	mu       sync.Mutex
	current  *loadedModel
	download *download
	// busy counts the goroutines that load and close models.
	busy sync.WaitGroup
}

// New loads nothing yet, unless the process is resident. Its background work ends with life.
func New(life context.Context, config Config, from Store) *Models {
	ms := &Models{config: config, store: from, life: life, backlog: backlog{wake: make(chan struct{}, 1)}}
	if config.Resident {
		ms.workers.Go(ms.workOffBacklog)
	}
	return ms
}

// Close waits for the background work, whose life must have ended, and unloads the model.
func (ms *Models) Close() {
	ms.workers.Wait()
	ms.mu.Lock()
	defer ms.mu.Unlock()
	ms.retire()
	ms.busy.Wait()
}
