package gate

import (
	"context"
	"errors"

	"bowhead/internal/shelves"
	"bowhead/internal/store"
)

// RebuildSnapshots saves the indexes of the large shelves, so that no hook has to build one.
// Unless all is set, it passes over those whose snapshots will do.
func (g *Gate) RebuildSnapshots(ctx context.Context, all bool) error {
	if g.config.DatabaseURL != "" {
		return nil
	}
	var due []store.Shelf
	err := g.store.Read(ctx, func(tx *store.Tx) error {
		counts, err := tx.Counts(store.Filter{AllAccounts: true})
		sizes := map[store.Shelf]int{}
		for _, count := range counts {
			sizes[count.Shelf()] += count.Total
		}
		for shelf, size := range sizes {
			if size < shelves.Large {
				continue
			}
			outdated, errShelf := g.indexes.Outdated(tx, shelf)
			err = errors.Join(err, errShelf)
			if outdated || all {
				due = append(due, shelf)
			}
		}
		return err
	})
	if err != nil || len(due) == 0 {
		return err
	}
	current, err := g.config.Settings.Load()
	if err != nil {
		return err
	}
	for _, shelf := range due {
		err = errors.Join(err, g.indexes.Rebuild(ctx, shelf, g.models.ReadyID(ctx, current)))
	}
	return err
}
