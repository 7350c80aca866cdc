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

// scratch is a store that lasts for one measurement, with a clock that the measurement sets.
type scratch struct {
	*engine.Engine
	home string
	now  atomic.Pointer[time.Time]
}

// openScratch makes room for so many memories. Of the user's configuration only the embedding
// model counts, so that figures can be compared.
func openScratch(ctx context.Context, env settings.Environment, model settings.Embedding, memories int) (*scratch, error) {
	home, err := os.MkdirTemp("", "bowhead-eval-")
	if err != nil {
		return nil, err
	}
	s := &scratch{home: home}
	s.now.Store(new(time.Now()))
	file, plain := settings.NewFile(home), settings.Default()
	plain.Embedding, plain.TimeZone = model, "UTC"
	plain.MaxNotes, plain.MaxTurns = max(plain.MaxNotes, memories), max(plain.MaxTurns, memories)
	env.Home, env.DatabaseURL, env.Now = home, "", time.Time{}
	if err = file.Save(plain); err == nil {
		s.Engine, err = engine.Open(ctx, engine.Config{Environment: env, Settings: file, Clock: func() time.Time { return *s.now.Load() }})
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(home))
	}
	return s, nil
}

// Close closes the store and removes it.
func (s *scratch) Close() error { return errors.Join(s.Engine.Close(), os.RemoveAll(s.home)) }

func scratchCaller(project string) engine.Caller {
	return engine.Caller{Place: memory.Place{Name: project, Marks: []memory.Mark{memory.NewMark(memory.MarkName, "corpus")}}}
}

// Run loads a corpus into a store of its own, asks its questions, and adds the scores to the report.
func (r *Report) Run(ctx context.Context, c *Corpus, env settings.Environment, model settings.Embedding) (err error) {
	e, err := openScratch(ctx, env, model, len(c.Memories))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	started, caller := time.Now(), scratchCaller(c.Name)
	e.now.Store(new(cmp.Or(c.Questions[0].AskedAt, started)))
	if err := load(ctx, e.Engine, caller, c, *e.now.Load()); err != nil {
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
		e.now.Store(new(cmp.Or(q.AskedAt, started)))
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
