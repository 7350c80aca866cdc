package shelves

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"

	"github.com/edsrzf/mmap-go"
	"github.com/natefinch/atomic"

	"bowhead/internal/search"
	"bowhead/internal/store"
)

// SnapshotEvery is how many changes may pile up before a shelf's index is written to disk again.
// Catching up on that many takes a few milliseconds.
const SnapshotEvery = 500

// A snapshot is a line of JSON with the store's head, then the index. It is only ever a cache.
func (c *Cache) snapshotFolder() string { return filepath.Join(c.config.Home, "index") }

func (c *Cache) snapshotPath(shelf store.Shelf) string {
	name := sha256.Sum256(fmt.Append(nil, shelf, search.Analyser))
	return filepath.Join(c.snapshotFolder(), fmt.Sprintf("%.12x.words", name))
}

// readSnapshot returns a saved index and the head that it reflects, or else an empty one.
func readSnapshot[T any](c *Cache, rows Rows, path string, parse func([]byte) (T, error), empty func() T) (T, store.Head) {
	if data, err := c.load(path); err == nil {
		var head store.Head
		line, body, _ := bytes.Cut(data, []byte("\n"))
		if json.Unmarshal(line, &head) == nil && descendsFrom(rows, head) {
			if index, err := parse(body); err == nil {
				return index, head
			}
		}
	}
	return empty(), store.Head{Epoch: rows.Head().Epoch}
}

// load returns a file's bytes, which the caller may change. A hurried process maps them, which spares
// a copy, and exits too soon to need to unmap them. Windows would let nobody remove a mapped file.
func (c *Cache) load(path string) ([]byte, error) {
	if !c.config.Hurried || runtime.GOOS == "windows" {
		return os.ReadFile(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return mmap.Map(file, mmap.COPY, 0)
}

// descendsFrom reports whether the store is a later state of the one that had this head.
// The log's hash tells apart a database that was swapped for another copy.
func descendsFrom(rows Rows, head store.Head) bool {
	hash, err := rows.LogHash(head.LogSeq)
	return err == nil && bytes.Equal(hash, head.LogHash) && head.Epoch == rows.Head().Epoch && head.Change <= rows.Head().Change
}

// DropSnapshots removes every snapshot, since one may hold text that was erased.
func (c *Cache) DropSnapshots() error { return os.RemoveAll(c.snapshotFolder()) }

// SaveSnapshots writes the indexes that have changed enough since their last snapshot.
func (c *Cache) SaveSnapshots(ctx context.Context) error {
	// An erase through another machine could not reach this one's files.
	if c.config.Shared {
		return nil
	}
	c.mu.Lock()
	shelves := maps.Clone(c.shelves)
	c.mu.Unlock()
	var err error
	for shelf, index := range shelves {
		err = errors.Join(err, c.saveSnapshot(ctx, shelf, index), c.saveVectors(ctx, shelf, &index.vectors))
	}
	return err
}

func (c *Cache) saveSnapshot(ctx context.Context, shelf store.Shelf, index *shelfIndex) error {
	data, head, err := index.snapshot()
	if data == nil || err != nil {
		return err
	}
	return c.writeSnapshot(ctx, c.snapshotPath(shelf), head, data)
}

func (c *Cache) writeSnapshot(ctx context.Context, path string, head store.Head, data io.Reader) error {
	// The header is padded so that the index keeps its alignment.
	line, err := json.Marshal(head)
	if err != nil {
		return err
	}
	line = append(append(line, bytes.Repeat([]byte(" "), 7-len(line)%8)...), '\n')
	if err := os.MkdirAll(c.snapshotFolder(), 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, io.MultiReader(bytes.NewReader(line), data)); err != nil {
		return err
	}
	// An erase that ran meanwhile has already cleared the folder, and must not be undone.
	return c.store.Read(context.WithoutCancel(ctx), func(rows Rows) error {
		if descendsFrom(rows, head) {
			return nil
		}
		return os.RemoveAll(path)
	})
}

// snapshot returns the encoded index if it is due to be saved, and otherwise nil.
func (index *shelfIndex) snapshot() (*bytes.Buffer, store.Head, error) {
	index.mu.Lock()
	due := index.unsaved >= SnapshotEvery
	if due {
		index.unsaved = 0
	}
	index.mu.Unlock()
	if !due {
		return nil, store.Head{}, nil
	}
	index.mu.RLock()
	defer index.mu.RUnlock()
	var data bytes.Buffer
	_, err := index.words.WriteTo(&data)
	return &data, index.head, err
}
