package shelves

import (
	"bufio"
	"context"
	"encoding/json"
	"os"

	"bowhead/internal/search"
	"bowhead/internal/store"
)

// Large is the number of memories that a hurried process will not index. That many take 65 ms on an
// idle machine; ten times as many, on a busy one, outlast a hook.
const Large = 10_000

// putOff reports whether a hurried cache leaves an index as it is, because it lacks too much.
func (c *Cache) putOff(rows Rows, shelf store.Shelf, index *shelfIndex) (bool, error) {
	if !c.config.Hurried || c.config.Shared {
		return false, nil
	}
	behind, err := rows.HasChanged(shelf, index.head.Change, Large)
	if behind {
		c.behind.Store(true)
	}
	return behind, err
}

// Behind reports whether a search has gone without part of an index, which another process should Rebuild.
func (c *Cache) Behind() bool { return c.behind.Load() }

// Outdated reports whether a shelf has no snapshot that a hurried process could use.
func (c *Cache) Outdated(rows Rows, shelf store.Shelf) (bool, error) {
	var head store.Head
	if file, err := os.Open(c.snapshotPath(shelf)); err == nil {
		defer file.Close()
		if line, _ := bufio.NewReader(file).ReadBytes('\n'); json.Unmarshal(line, &head) != nil || !descendsFrom(rows, head) {
			head = store.Head{}
		}
	}
	return rows.HasChanged(shelf, head.Change, Large)
}

// Rebuild brings a shelf's snapshots up to date, with a model's vectors unless model is empty. It keeps nothing in memory.
func (c *Cache) Rebuild(ctx context.Context, shelf store.Shelf, model string) error {
	scratch := New(Config{Home: c.config.Home, Shared: c.config.Shared, SnapshotDue: func() {}}, c.store)
	err := c.store.Read(ctx, func(rows Rows) error {
		_, err := scratch.Search(rows, []store.Shelf{shelf}, model, func([]search.Source) []search.Hit { return nil })
		return err
	})
	if err != nil {
		return err
	}
	return scratch.SaveSnapshots(ctx)
}
