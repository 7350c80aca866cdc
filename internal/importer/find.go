package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Machine says where other memory plugins would keep their stores.
type Machine struct {
	// Home is the user's home folder.
	Home string
	// DSHHome is $DSH_HOME, or empty for the default.
	DSHHome string
	// ClaudeHome is $CLAUDE_CONFIG_DIR, or empty for the default.
	ClaudeHome string
	// ReferenceFile is $MEMORY_FILE_PATH, if it is set.
	ReferenceFile string
	// Workspaces are looked at besides those that DSH and meow know of, such as the working directory.
	Workspaces []string
}

// Found is a store on this machine.
type Found struct {
	Path string
	// Source is nil if the store cannot be read, and then Err says why.
	Source *Source
	Err    error
	// Entries counts what an import would offer, without what was deleted.
	Entries int
}

// Find returns the stores that other memory tools keep on this machine, if they hold anything.
func Find(ctx context.Context, machine Machine, options Options) []Found {
	var found []Found
	seen := map[string]bool{}
	for _, path := range machine.storePaths(options) {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil || seen[resolved] {
			continue
		}
		seen[resolved] = true
		store := Found{Path: path}
		r := newReader(path, options)
		r.folder = filepath.Dir(path)
		source, err := r.recognise(ctx)
		if err == nil {
			err = source.Each(func(entry Entry) error {
				if entry.Skip == "" {
					store.Entries++
				}
				return nil
			})
		}
		store.Err = err
		if err == nil {
			store.Source = source
		}
		if store.Entries > 0 || err != nil {
			found = append(found, store)
		}
	}
	return found
}

func (m Machine) dshHome() string { return cmp.Or(m.DSHHome, filepath.Join(m.Home, ".dsh")) }

// storePaths returns every path at which a store may be.
func (m Machine) storePaths(options Options) (paths []string) {
	var windows map[string]any
	readHint(filepath.Join(m.Home, meowFolder, "window-index.json"), &windows)
	workspaces := slices.AppendSeq(slices.Clone(m.Workspaces), maps.Values(dshWorkspaces(m.dshHome())))
	for _, value := range windows {
		if workspace, ok := value.(string); ok {
			workspaces = append(workspaces, workspace)
		}
	}
	slices.Sort(workspaces)
	m.Workspaces = slices.DeleteFunc(slices.Compact(workspaces), func(workspace string) bool { return !filepath.IsAbs(workspace) })
	for _, i := range importers() {
		if i.onMachine != nil {
			paths = append(paths, i.onMachine(m, options)...)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// filesIn returns the files of a folder whose names end in suffix. A folder that is not there has none.
func filesIn(folder, suffix string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasSuffix(strings.ToLower(entry.Name()), suffix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// dshWorkspaces returns the folders that DSH has worked in, by the ids of its sessions and workspaces.
func dshWorkspaces(dshHome string) map[string]string {
	var storage struct {
		Tables struct {
			Workspaces map[string]struct {
				Path       string
				SessionIDs []string
			}
			Sessions map[string]struct{ Identity struct{ Cwd string } }
		}
	}
	readHint(filepath.Join(dshHome, "storages", "workspace.json"), &storage)
	readHint(filepath.Join(dshHome, "storages", "session_projcache.json"), &storage)
	folders := map[string]string{}
	for id, workspace := range storage.Tables.Workspaces {
		folders[id] = workspace.Path
		for _, session := range workspace.SessionIDs {
			folders[session] = workspace.Path
		}
	}
	for id, session := range storage.Tables.Sessions {
		if session.Identity.Cwd != "" {
			folders[id] = session.Identity.Cwd
		}
	}
	return folders
}

// readHint reads a file that only helps to find stores, so one that is absent or damaged gives nothing.
func readHint(path string, into any) {
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		_ = json.NewDecoder(decoded(file)).Decode(into)
	}
}
