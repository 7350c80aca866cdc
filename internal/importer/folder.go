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
	folder, err := filepath.Abs(root)
	if err != nil {
		return nil, nil, unreadable(root, err)
	}
	for _, path := range paths {
		r := newReader(path, options)
		r.strict, r.folder = true, folder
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
	if len(sources) == 0 && options.Taken == nil {
		return nil, nil, memory.Errorf(memory.Invalid, "%s holds nothing that Bowhead recognises; name the file to import", root)
	}
	return sources, passedOver, nil
}

// candidates lists the files and folders under root that may be sources. In a Git repository, whose
// documents and data are not memories, it takes only the places where memory is kept.
func candidates(ctx context.Context, root string, options Options) ([]string, error) {
	w := walk{reader: newReader(root, options), listed: map[string]bool{}}
	if err := w.through(ctx, root, isRepository(root)); err != nil {
		return nil, err
	}
	for _, i := range w.importers {
		for _, name := range i.inWorkspace {
			path := filepath.Join(root, name)
			info, err := os.Stat(path)
			switch {
			case err != nil:
			case info.Mode().IsRegular():
				w.list(path)
			case info.IsDir():
				if err := w.through(ctx, path, false); err != nil {
					return nil, err
				}
			}
		}
	}
	return w.paths, nil
}

func isRepository(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, ".git"))
	return err == nil
}

// walk collects the candidates of one folder.
type walk struct {
	*reader
	paths  []string
	listed map[string]bool
	seen   int
}

func (w *walk) list(path string) {
	if !w.listed[path] && (w.Taken == nil || !w.Taken(path)) {
		w.listed[path], w.paths = true, append(w.paths, path)
	}
}

func (w *walk) through(ctx context.Context, top string, inRepository bool) error {
	return fs.WalkDir(os.DirFS(top), ".", func(relative string, entry fs.DirEntry, err error) error {
		path := filepath.Join(top, relative)
		w.seen++
		if w.seen > maxFolderEntries {
			return memory.Errorf(memory.TooLarge, "%s holds more than %d files; name the folder or file to import", w.Path, maxFolderEntries)
		}
		if err != nil {
			return unreadable(path, err)
		}
		name := strings.ToLower(entry.Name())
		keepsMemory := relative == "." || strings.Contains(name, "memor") || name == meowFolder || entry.Name() == w.ProjectDir
		unwanted := !keepsMemory && (name[0] == '.' || inRepository && !strings.Contains(relative, "/"))
		// fish keeps what it has retired in subfolders, and meow its sessions' bookkeeping.
		parent := filepath.Base(filepath.Dir(path))
		switch {
		case !entry.IsDir():
			if !unwanted && w.mayBeSource(path) {
				w.list(path)
			}
		case unwanted || relative != "." && (name == "node_modules" || parent == fishFolder || parent == meowFolder):
			return fs.SkipDir
		case w.folderImporter(path) != nil:
			w.list(path)
			return fs.SkipDir
		}
		return ctx.Err()
	})
}

func (w *walk) mayBeSource(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	known := slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension) ||
		slices.ContainsFunc(w.importers, func(i importer) bool { return slices.Contains(i.extensions, extension) })
	if !known || isSetAside(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isLocalPath reports whether a path that a source names may be looked at. Looking at a network
// path would contact its host.
func isLocalPath(path string) bool {
	return filepath.IsAbs(path) && !strings.HasPrefix(filepath.ToSlash(path), "//")
}
