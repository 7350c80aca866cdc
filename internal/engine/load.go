package engine

import (
	"context"

	"bowhead/internal/gate"
)

// Load is what this process holds, and how far the store has come.
type Load struct {
	Indexes    int   `json:"indexes"`
	IndexBytes int   `json:"index_bytes"`
	Evictions  int64 `json:"evictions"`
	LogEntries int64 `json:"log_entries"`
}

// Load reports on this process, for an operator.
func (e *Engine) Load(ctx context.Context, caller Caller, _ None) (Load, error) {
	return gate.Read(ctx, e.gate, caller, func(tx *gate.Tx) (Load, error) {
		if err := tx.RequireOperator("read the server's metrics"); err != nil {
			return Load{}, err
		}
		load := Load{LogEntries: tx.Head().LogSeq}
		load.Indexes, load.IndexBytes, load.Evictions = e.gate.Indexes().Usage()
		return load, nil
	})
}

// Ping fails if the settings or the store cannot be read now.
func (e *Engine) Ping(ctx context.Context) error {
	_, err := gate.Read(ctx, e.gate, Caller{}, func(*gate.Tx) (None, error) { return None{}, nil })
	return err
}

// Writable returns why the store is known to refuse writes now, or nil.
func (e *Engine) Writable() error { return e.gate.Writable() }
