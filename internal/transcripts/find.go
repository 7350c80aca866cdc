// Package transcripts imports the sessions that agents have kept on disk. It captures them as
// their hooks would have, so they get the same episodes, traces and anchors. It calls no model and
// never writes to a transcript.
package transcripts

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/agent"
	"bowhead/internal/agent/known"
	"bowhead/internal/memory"
)

// maxFiles bounds the files and subfolders that are looked at in one folder.
const maxFiles = 200_000

// Source is one agent's transcripts in a file or a folder.
type Source struct {
	Agent agent.Agent
	Path  string
	// Files are those that hold the transcripts.
	Files       []string
	Transcripts []agent.Transcript
}

// Find returns the transcripts that agents keep on a machine. An error leaves the rest of them usable.
func Find(ctx context.Context, machine agent.Machine) ([]*Source, error) {
	var sources []*Source
	var errs []error
	for _, which := range known.Agents() {
		if which.History == nil {
			continue
		}
		for _, path := range which.History(machine) {
			found, err := open(ctx, path, []agent.Agent{which})
			sources, errs = append(sources, found...), append(errs, err)
		}
	}
	return sources, errors.Join(errs...)
}

// Open returns the transcripts in a file or a folder, whichever agent's they are. A path that does not exist has none.
func Open(ctx context.Context, path string) ([]*Source, error) {
	if _, err := os.Stat(filepath.Join(path, ".git")); err == nil && !isAgentsFolder(path) {
		// A repository's transcripts are test data, or other people's.
		return nil, nil
	}
	return open(ctx, path, slices.DeleteFunc(known.Agents(), func(a agent.Agent) bool { return a.Open == nil }))
}

// isAgentsFolder allows for people who keep ~/.claude in Git.
func isAgentsFolder(path string) bool {
	absolute, _ := filepath.Abs(path)
	return slices.ContainsFunc(known.Agents(), func(a agent.Agent) bool { return filepath.Base(absolute) == "."+a.Name })
}

func open(ctx context.Context, top string, agents []agent.Agent) (sources []*Source, err error) {
	files, err := filesUnder(ctx, top)
	for _, file := range files {
		for _, which := range agents {
			found, errOpen := which.Open(ctx, file)
			err = errors.Join(err, errOpen)
			if found == nil {
				continue
			}
			i := slices.IndexFunc(sources, func(s *Source) bool { return s.Agent.Name == which.Name })
			if i < 0 {
				i, sources = len(sources), append(sources, &Source{Agent: which, Path: top})
			}
			sources[i].Files, sources[i].Transcripts = append(sources[i].Files, file), append(sources[i].Transcripts, found...)
			break
		}
	}
	return sources, err
}

// filesUnder returns a regular file, or those in a folder. What cannot be listed has no transcripts.
func filesUnder(ctx context.Context, top string) (files []string, err error) {
	info, err := os.Stat(top)
	switch {
	case err != nil:
		return nil, nil
	case info.Mode().IsRegular():
		return []string{top}, nil
	case !info.IsDir():
		return nil, nil
	}
	var seen int
	err = fs.WalkDir(os.DirFS(top), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case seen > maxFiles:
			return memory.Errorf(memory.TooLarge, "%s holds more than %d files; name the folder or file to import", top, maxFiles)
		case err != nil:
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git"):
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains([]string{".jsonl", ".json", ".db"}, strings.ToLower(filepath.Ext(relative))):
			files = append(files, filepath.Join(top, relative))
		}
		return ctx.Err()
	})
	return files, err
}
