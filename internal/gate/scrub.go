package gate

import (
	"context"

	"bowhead/internal/store"
)

// unscrubbedState holds the epoch of the last change that took text away, until the files are rid of it.
const unscrubbedState = "unscrubbed"

// NeedScrub is called in a transaction that takes text away for good. Every process drops its
// indexes, and if this one dies before its scrub is done, the next that writes finishes it.
func (tx *Tx) NeedScrub() error {
	tx.store.NewEpoch()
	return tx.store.SetState(unscrubbedState, tx.store.Head().Epoch)
}

// Unscrubbed returns the epoch of the change whose text may still be in the files, or "".
func (g *Gate) Unscrubbed(ctx context.Context) (epoch string, err error) {
	err = g.store.Read(ctx, func(tx *store.Tx) error { return tx.State(unscrubbedState, &epoch) })
	return epoch, err
}

// MarkScrubbed notes that the files are clean, unless more text has been taken away meanwhile.
func (g *Gate) MarkScrubbed(ctx context.Context, epoch string) error {
	return g.store.Write(ctx, func(tx *store.Tx) error {
		var latest string
		if err := tx.State(unscrubbedState, &latest); err != nil || latest != epoch {
			return err
		}
		return tx.SetState(unscrubbedState, "")
	})
}

// Compact rids the database's files of the bytes of deleted rows.
func (g *Gate) Compact(ctx context.Context) error { return g.store.Compact(ctx) }
