package eval

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/transfer"
)

// Run loads a corpus into a store of its own, asks its questions, and adds the scores to the report.
// Of the user's configuration only the embedding model counts, so that figures can be compared.
func (r *Report) Run(ctx context.Context, c *Corpus, env settings.Environment, model settings.Embedding) (err error) {
	if env.Home, err = os.MkdirTemp("", "bowhead-eval-"); err != nil {
		return err
	}
	defer os.RemoveAll(env.Home)
	file, plain := settings.NewFile(env.Home), settings.Default()
	plain.Embedding, plain.TimeZone = model, "UTC"
	plain.MaxNotes, plain.MaxTurns = max(plain.MaxNotes, len(c.Memories)), max(plain.MaxTurns, len(c.Memories))
	if err := file.Save(plain); err != nil {
		return err
	}
	env.DatabaseURL, env.Now = "", time.Time{}
	var asking atomic.Pointer[Question]
	asking.Store(&c.Questions[0])
	started := time.Now()
	clock := func() time.Time { return cmp.Or(asking.Load().AskedAt, started) }
	e, err := engine.Open(ctx, engine.Config{Environment: env, Settings: file, Clock: clock})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()

	caller := engine.Caller{Place: memory.Place{Name: c.Name, Marks: []memory.Mark{memory.NewMark(memory.MarkName, "corpus")}}}
	if err := load(ctx, e, caller, c, clock()); err != nil {
		return err
	}
	indexed, err := e.Index(ctx, caller, engine.IndexRequest{})
	if err != nil {
		return err
	}
	if indexed.Model.State == engine.ModelReady {
		r.Model = indexed.Model.Name
	}
	for _, q := range c.Questions {
		asking.Store(&q)
		result, err := e.Recall(ctx, caller, engine.RecallRequest{Query: q.Query, Limit: Depth, Peek: true})
		if err != nil {
			return err
		}
		found := make([]string, len(result.Entries))
		for i, entry := range result.Entries {
			found[i] = entry.ID
		}
		r.Add(c.Set(), q, found)
	}
	return nil
}

func load(ctx context.Context, e *engine.Engine, caller engine.Caller, c *Corpus, now time.Time) error {
	var lines bytes.Buffer
	for _, line := range c.Memories {
		if err := json.NewEncoder(&lines).Encode(line); err != nil {
			return err
		}
	}
	source, err := importer.Read(ctx, c.Name, &lines, importer.Options{Zone: time.UTC, Now: now})
	if err != nil {
		return err
	}
	target := transfer.ImportBatches(func(ctx context.Context, batch engine.ImportRequest) (engine.Imported, error) {
		return e.Import(ctx, caller, batch)
	})
	_, err = importer.Job{Sources: []*importer.Source{source}, Target: target}.Run(ctx)
	return err
}
