package importer

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// maxFolderEntries bounds the files and subfolders that one import looks at.
const maxFolderEntries = 50_000

func openFolder(ctx context.Context, root string, options Options) (sources []*Source, passedOver []string, err error) {
	paths, err := candidates(ctx, root, options)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range paths {
		r := newReader(path, options)
		r.strict = true
		source, err := r.recognise(ctx)
		switch {
		case errors.Is(err, errUnrecognised):
			passedOver = append(passedOver, path)
		case err != nil:
			return nil, nil, err
		default:
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 {
		return nil, nil, memory.Errorf(memory.Invalid, "%s holds nothing that Bowhead recognises; name the file to import", root)
	}
	return sources, passedOver, nil
}

// candidates lists the files under root that may be sources. In a Git repository, whose documents
// and data are not memories, it takes only the places where memory is kept.
func candidates(ctx context.Context, root string, options Options) ([]string, error) {
	_, err := os.Stat(filepath.Join(root, ".git"))
	inRepository := err == nil
	var paths []string
	seen := 0
	err = fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, relative)
		if seen++; seen > maxFolderEntries {
			return memory.Errorf(memory.TooLarge, "%s holds more than %d files; name the folder or file to import", root, maxFolderEntries)
		}
		if err != nil {
			return unreadable(path, err)
		}
		name := strings.ToLower(entry.Name())
		keepsMemory := strings.Contains(name, "memor") || name == meowFolder || entry.Name() == options.ProjectDir
		unwanted := !keepsMemory && (name[0] == '.' || inRepository && !strings.Contains(relative, "/"))
		switch {
		case relative == ".":
		case entry.IsDir():
			// fish keeps what it has retired in subfolders, and meow its sessions' bookkeeping.
			parent := filepath.Base(filepath.Dir(path))
			if unwanted || name == "node_modules" || parent == fishFolder || parent == meowFolder {
				return fs.SkipDir
			}
		case !unwanted && isSourceName(name):
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
		return ctx.Err()
	})
	return paths, err
}

func isSourceName(name string) bool {
	extensions := []string{".json", ".jsonl", ".ndjson", ".db", ".md", ".markdown"}
	return slices.Contains(extensions, filepath.Ext(name)) && !strings.Contains(name, ".corrupt-")
}
