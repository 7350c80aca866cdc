package engine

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

	"github.com/natefinch/atomic"

	"bowhead/internal/search"
	"bowhead/internal/store"
)

// snapshotEvery is how many changes may pile up before a shelf's index is written to disk again.
// Catching up on that many takes a few milliseconds.
const snapshotEvery = 500

// A snapshot is a line of JSON with the store's head, then the index. It is only ever a cache.
func (e *Engine) snapshotFolder() string { return filepath.Join(e.config.Home, "index") }

func (e *Engine) snapshotPath(shelf store.Shelf) string {
	name := sha256.Sum256(fmt.Append(nil, shelf, search.Analyser))
	return filepath.Join(e.snapshotFolder(), fmt.Sprintf("%.12x.words", name))
}

// readSnapshot returns a saved index and the head that it reflects, or else an empty one.
func readSnapshot[T any](tx *store.Tx, path string, parse func([]byte) (T, error), empty func() T) (T, store.Head) {
	if data, err := os.ReadFile(path); err == nil {
		var head store.Head
		line, body, _ := bytes.Cut(data, []byte("\n"))
		if json.Unmarshal(line, &head) == nil && descendsFrom(tx, head) {
			if index, err := parse(body); err == nil {
				return index, head
			}
		}
	}
	return empty(), store.Head{Epoch: tx.Head().Epoch}
}

// descendsFrom reports whether the store is a later state of the one that had this head.
// The log's hash tells apart a database that was swapped for another copy.
func descendsFrom(tx *store.Tx, head store.Head) bool {
	hash, err := tx.LogHash(head.LogSeq)
	return err == nil && bytes.Equal(hash, head.LogHash) && head.Epoch == tx.Head().Epoch && head.Change <= tx.Head().Change
}

func (e *Engine) saveSnapshots(ctx context.Context) error {
	// An erase through another machine could not reach this one's files.
	if e.config.DatabaseURL != "" {
		return nil
	}
	e.indexes.mu.Lock()
	shelves := maps.Clone(e.indexes.shelves)
	e.indexes.mu.Unlock()
	var err error
	for shelf, index := range shelves {
		err = errors.Join(err, e.saveSnapshot(ctx, shelf, index), e.saveVectors(ctx, shelf, &index.vectors))
	}
	return err
}

func (e *Engine) saveSnapshot(ctx context.Context, shelf store.Shelf, index *shelfIndex) error {
	data, head, err := index.snapshot()
	if data == nil || err != nil {
		return err
	}
	return e.writeSnapshot(ctx, e.snapshotPath(shelf), head, data)
}

func (e *Engine) writeSnapshot(ctx context.Context, path string, head store.Head, data io.Reader) error {
	// The header is padded so that the index keeps its alignment.
	line, err := json.Marshal(head)
	if err != nil {
		return err
	}
	line = append(append(line, bytes.Repeat([]byte(" "), 7-len(line)%8)...), '\n')
	if err := os.MkdirAll(e.snapshotFolder(), 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, io.MultiReader(bytes.NewReader(line), data)); err != nil {
		return err
	}
	// An erase that ran meanwhile has already cleared the folder, and must not be undone.
	return e.store.Read(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		if descendsFrom(tx, head) {
			return nil
		}
		return os.RemoveAll(path)
	})
}

// snapshot returns the encoded index if it is due to be saved, and otherwise nil.
func (index *shelfIndex) snapshot() (*bytes.Buffer, store.Head, error) {
	index.mu.Lock()
	due := index.unsaved >= snapshotEvery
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
