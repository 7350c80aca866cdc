package importer

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Machine says where other memory plugins would keep their stores.
type Machine struct {
	// Home is the user's home folder.
	Home string
	// DSHHome is $DSH_HOME, or empty for the default.
	DSHHome string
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

// Find returns the stores of vault, meow, fish and the MCP reference server that hold anything.
func Find(ctx context.Context, machine Machine, options Options) []Found {
	var found []Found
	seen := map[string]bool{}
	for _, path := range machine.storePaths(options.ProjectDir) {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil || seen[resolved] {
			continue
		}
		seen[resolved] = true
		store := Found{Path: path}
		source, err := newReader(path, options).recognise(ctx)
		if err == nil {
			err = source.Each(func(entry Entry) error {
				if entry.Skip == "" {
					store.Entries++
				}
				return nil
			})
		}
		if store.Err = err; err == nil {
			store.Source = source
		}
		if store.Entries > 0 || err != nil {
			found = append(found, store)
		}
	}
	return found
}

func (m Machine) storePaths(projectDir string) []string {
	dshHome := m.DSHHome
	if dshHome == "" {
		dshHome = filepath.Join(m.Home, ".dsh")
	}
	paths := []string{filepath.Join(dshHome, "storages", "dsh_memory.json")}

	var windows map[string]any
	readHint(filepath.Join(m.Home, meowFolder, "window-index.json"), &windows)
	workspaces := slices.AppendSeq(slices.Clone(m.Workspaces), maps.Values(dshWorkspaces(dshHome)))
	for _, value := range windows {
		if workspace, ok := value.(string); ok {
			workspaces = append(workspaces, workspace)
		}
	}
	slices.Sort(workspaces)
	for _, workspace := range slices.Compact(workspaces) {
		for _, folder := range [...]string{projectDir, meowFolder} {
			if folder != "" && filepath.IsAbs(workspace) {
				paths = append(paths, filepath.Join(workspace, folder, meowDatabase), filepath.Join(workspace, folder, "PROJECT.md"))
			}
		}
	}

	fishFiles, _ := os.ReadDir(filepath.Join(dshHome, fishFolder)) // Most machines have none.
	for _, file := range fishFiles {
		if filepath.Ext(file.Name()) == ".json" && isSourceName(file.Name()) && !file.IsDir() {
			paths = append(paths, filepath.Join(dshHome, fishFolder, file.Name()))
		}
	}
	if m.ReferenceFile != "" {
		paths = append(paths, m.ReferenceFile)
	}
	return append(paths, filepath.Join(m.Home, ".dsh-mcp-reference-memory.jsonl"))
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
