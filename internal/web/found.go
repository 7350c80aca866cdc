package web

import (
	"context"
	"slices"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
)

// Found is another tool's store, or an agent's transcripts, on the server's machine.
type Found struct {
	Path   string          `json:"path"`
	Format importer.Format `json:"format,omitempty"`
	// Entries counts a store's memories, and Sessions an agent's transcripts.
	Entries  int `json:"entries,omitempty"`
	Sessions int `json:"sessions,omitempty"`
	// Problem says why it cannot be read.
	Problem string `json:"problem,omitempty"`

	// Source is a store's. Transcripts have Capture in its place, which imports them and adds to the report.
	Source  *importer.Source                                                                           `json:"-"`
	Capture func(context.Context, engine.Service, engine.Caller, importer.Job, *importer.Report) error `json:"-"`
}

type foundList struct {
	Found []Found `json:"found"`
}

func listFound(ctx context.Context, c call, _ engine.None) (foundList, error) {
	if c.caller.Account != "" || c.caller.Writer.IsModel() || c.find == nil {
		return foundList{}, memory.Errorf(memory.Forbidden, "only a person at the server's own machine can import its files; run `bowhead import --found` on yours")
	}
	found, err := c.find(ctx)
	return foundList{append([]Found{}, found...)}, err
}

type importFoundRequest struct {
	// Paths are some of those that were found. No other file is read.
	Paths []string `json:"paths"`
	importChoices
}

// importFound reads each store where it lies, so that a database in use comes with its write-ahead log.
func importFound(ctx context.Context, c call, req importFoundRequest) (importer.Report, error) {
	chosen, err := chooseFound(ctx, c, req.Paths)
	if err != nil {
		return importer.Report{}, err
	}
	var sources []*importer.Source
	for _, found := range chosen {
		if found.Source != nil {
			sources = append(sources, found.Source)
		}
	}
	report, err := c.runImport(ctx, sources, req.importChoices)
	c.caller.Receipt = ""
	for _, found := range chosen {
		if found.Capture != nil && err == nil {
			err = found.Capture(ctx, c.service, c.caller, importer.Job{Into: req.Into, DryRun: req.DryRun}, &report)
		}
	}
	return report, err
}

func chooseFound(ctx context.Context, c call, paths []string) ([]Found, error) {
	all, err := listFound(ctx, c, engine.None{})
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, memory.Errorf(memory.Invalid, "nothing to import was named; give paths that GET /import/found lists")
	}
	for _, path := range paths {
		i := slices.IndexFunc(all.Found, func(found Found) bool { return found.Path == path })
		if i < 0 {
			return nil, memory.Errorf(memory.NotFound, "%.200q is not among what was found; import it with `bowhead import`", path)
		}
		if problem := all.Found[i].Problem; problem != "" {
			return nil, memory.Errorf(memory.Invalid, "%s", problem)
		}
	}
	return slices.DeleteFunc(all.Found, func(found Found) bool { return !slices.Contains(paths, found.Path) }), nil
}
