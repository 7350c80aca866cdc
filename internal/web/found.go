package web

import (
	"context"
	"slices"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
)

// foundSource is a store or a transcript on the server's machine.
type foundSource struct {
	Path    string          `json:"path"`
	Format  importer.Format `json:"format,omitempty"`
	Entries int             `json:"entries"`
	// Problem says why it cannot be read.
	Problem string `json:"problem,omitempty"`
}

type foundSources struct {
	Found []foundSource `json:"found"`
}

func (c call) found(ctx context.Context) ([]importer.Found, error) {
	if c.caller.Account != "" || c.caller.Writer.IsModel() || c.find == nil {
		return nil, memory.Errorf(memory.Forbidden, "only a person at the server's own machine can import its files; run `bowhead import --found` on yours")
	}
	return c.find(ctx)
}

func listFound(ctx context.Context, c call, _ engine.None) (foundSources, error) {
	all, err := c.found(ctx)
	result := foundSources{Found: make([]foundSource, len(all))}
	for i, found := range all {
		result.Found[i] = foundSource{Path: found.Path, Entries: found.Entries}
		if found.Err != nil {
			result.Found[i].Problem = found.Err.Error()
		} else {
			result.Found[i].Format = found.Source.Format
		}
	}
	return result, err
}

type importFoundRequest struct {
	// Paths are some of those that were found. No other file is read.
	Paths []string `json:"paths"`
	importChoices
}

// importFound reads each store where it lies, so that a database in use comes with its write-ahead log.
func importFound(ctx context.Context, c call, req importFoundRequest) (importer.Report, error) {
	all, err := c.found(ctx)
	if err != nil {
		return importer.Report{}, err
	}
	if len(req.Paths) == 0 {
		return importer.Report{}, memory.Errorf(memory.Invalid, "nothing to import was named; give paths that GET /import/found lists")
	}
	byPath := map[string]importer.Found{}
	for _, found := range all {
		byPath[found.Path] = found
	}
	var sources []*importer.Source
	for _, path := range slices.Compact(slices.Sorted(slices.Values(req.Paths))) {
		found, ok := byPath[path]
		if !ok {
			return importer.Report{}, memory.Errorf(memory.NotFound, "%.200q is not among the stores found; import it with `bowhead import`", path)
		}
		if found.Err != nil {
			return importer.Report{}, found.Err
		}
		sources = append(sources, found.Source)
	}
	return c.runImport(ctx, sources, req.importChoices)
}
