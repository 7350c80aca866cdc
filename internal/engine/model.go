package engine

import (
	"context"

	"bowhead/internal/gate"
	"bowhead/internal/settings"
)

// IndexRequest asks for the backlog to be finished.
type IndexRequest struct {
	// Progress, unless nil, is called after each batch.
	Progress func(done, total int) `json:"-"`
}

// Indexed says what Index did.
type Indexed struct {
	Embedded int         `json:"embedded"`
	Model    ModelStatus `json:"model"`
}

// Index embeds every memory that has no vector from the configured model, on all cores, and then
// drops the vectors of other models. With no model, or one that is not downloaded, it does nothing.
func (e *Engine) Index(ctx context.Context, caller Caller, req IndexRequest) (result Indexed, err error) {
	current, err := gate.Read(ctx, e.gate, caller, func(tx *gate.Tx) (settings.Settings, error) {
		return tx.Settings(), tx.RequireOperator("embed the whole store")
	})
	if err != nil {
		return result, err
	}
	result.Embedded, err = e.gate.Models().Index(ctx, current, req.Progress)
	if err != nil {
		return result, err
	}
	result.Model, err = e.Model(ctx, caller, None{})
	if err != nil || result.Model.State == ModelMissing {
		return result, err
	}
	return result, e.gate.Models().LoadError(ctx, current)
}

// Model reports on the embedding model.
func (e *Engine) Model(ctx context.Context, caller Caller, _ None) (ModelStatus, error) {
	return gate.Read(ctx, e.gate, caller, (*gate.Tx).ModelStatus)
}

// PullModel starts to download, or to repair, the configured model, and returns at once. Model
// tells how far it has come. It stops when the engine closes, and a later one goes on from there.
func (e *Engine) PullModel(ctx context.Context, caller Caller, _ None) (ModelStatus, error) {
	return gate.Read(ctx, e.gate, caller, func(tx *gate.Tx) (ModelStatus, error) {
		if err := tx.RequireOperator("download a model"); err != nil {
			return ModelStatus{}, err
		}
		if err := e.gate.Models().Pull(tx.Settings()); err != nil {
			return ModelStatus{}, err
		}
		return tx.ModelStatus()
	})
}
