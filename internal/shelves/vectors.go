package shelves

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"bowhead/internal/search"
	"bowhead/internal/store"
)

// shelfVectors is to a shelf's vectors what shelfIndex is to its words.
type shelfVectors struct {
	mu      sync.RWMutex
	model   string
	set     *search.Vectors
	head    store.Head
	unsaved int
	// bytes is the size of set, for those who do not hold the lock.
	bytes atomic.Int64
}

func (v *shelfVectors) holds(model string, head store.Head) bool {
	return v.set != nil && v.model == model && v.head.Epoch == head.Epoch
}

// due spaces out the snapshots of a large set, each of which writes all of it.
func (v *shelfVectors) due() bool {
	return v.set != nil && v.unsaved >= max(SnapshotEvery, v.set.Len()/50)
}

func (c *Cache) vectorsPath(shelf store.Shelf, model string) string {
	return filepath.Join(c.snapshotFolder(), fmt.Sprintf("%s%.12x.vectors", vectorsPrefix(model), sha256.Sum256(fmt.Append(nil, shelf))))
}

func vectorsPrefix(model string) string { return fmt.Sprintf("%.4x-", sha256.Sum256([]byte(model))) }

// catchUpVectors brings a model's vectors at least as far as this transaction's view of the store.
func (c *Cache) catchUpVectors(rows Rows, shelf store.Shelf, v *shelfVectors, model string) error {
	head := rows.Head()
	current := func() bool { return v.holds(model, head) && v.head.Change >= head.Change }
	v.mu.RLock()
	done := current()
	v.mu.RUnlock()
	if done {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if current() {
		return nil
	}
	if !v.holds(model, head) {
		v.set, v.head = readSnapshot(c, rows, c.vectorsPath(shelf, model), search.ReadVectors, search.NewVectors)
		v.model, v.unsaved = model, 0
	}
	if before := v.set.Len(); before > 0 {
		departed, err := rows.Departed(shelf, v.head.Change)
		if err != nil {
			return err
		}
		// A memory that was reworded must not be found by what it used to mean.
		reworded, err := rows.Unembedded(shelf, model, v.head.Change)
		if err != nil {
			return err
		}
		for _, num := range append(departed, reworded...) {
			v.set.Remove(num)
		}
		v.unsaved += before - v.set.Len()
	}
	err := rows.ChangedVectors(shelf, model, v.head.Change, func(num int64, vector []int8) {
		v.set.Set(num, vector)
		v.unsaved++
	})
	if err != nil {
		return err
	}
	v.bytes.Store(int64(v.set.Bytes()))
	v.head = head
	if v.due() {
		c.config.SnapshotDue()
	}
	return nil
}

func (c *Cache) saveVectors(ctx context.Context, shelf store.Shelf, v *shelfVectors) error {
	v.mu.Lock()
	due := v.due()
	if due {
		v.unsaved = 0
	}
	v.mu.Unlock()
	if !due {
		return nil
	}
	v.mu.RLock()
	data := bytes.NewBuffer(make([]byte, 0, v.set.Bytes()))
	_, err := v.set.WriteTo(data)
	model, head := v.model, v.head
	v.mu.RUnlock()
	if err != nil {
		return err
	}
	return c.writeSnapshot(ctx, c.vectorsPath(shelf, model), head, data)
}

// DropOtherVectors removes the snapshots of every model's vectors but this one's.
func (c *Cache) DropOtherVectors(model string) {
	snapshots, _ := os.ReadDir(c.snapshotFolder())
	for _, file := range snapshots {
		if name := file.Name(); strings.HasSuffix(name, ".vectors") && !strings.HasPrefix(name, vectorsPrefix(model)) {
			os.Remove(filepath.Join(c.snapshotFolder(), name))
		}
	}
}
