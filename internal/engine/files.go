package engine

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"bowhead/internal/memory"
	"bowhead/internal/statement"
)

const (
	maxCitedFiles = 8
	// maxHashedFile bounds what a recall reads. A larger file is known by its size.
	maxHashedFile = 1 << 20
)

// FileChange is a cited file that is not as it was when its note was written.
type FileChange struct {
	Path string `json:"path"`
	// Gone is false if the file is there with other content.
	Gone bool `json:"gone"`
}

// citedFiles returns the state of the project's files that content mentions.
func (g *gate) citedFiles(content string) []memory.File {
	var files []memory.File
	for _, path := range statement.CitedPaths(content) {
		if digest := g.fileDigest(path); digest != "" {
			if files = append(files, memory.File{Path: path, Digest: digest}); len(files) == maxCitedFiles {
				break
			}
		}
	}
	return files
}

// canSeeFiles reports whether the caller stands in a work tree of m's project.
func (g *gate) canSeeFiles(m *memory.Memory) bool {
	return m.Scope == g.project.ID && g.caller.Project == "" && g.caller.Place.Root != ""
}

// recite takes the present state of m's files as the one that it holds for.
func (g *gate) recite(m *memory.Memory) {
	if g.canSeeFiles(m) {
		m.Files = g.citedFiles(m.Content)
	}
}

func (g *gate) changedFiles(m *memory.Memory) []FileChange {
	if !g.canSeeFiles(m) {
		return nil
	}
	var changes []FileChange
	for _, file := range m.Files {
		if digest := g.fileDigest(file.Path); digest != file.Digest {
			changes = append(changes, FileChange{Path: file.Path, Gone: digest == ""})
		}
	}
	return changes
}

// fileDigest is empty unless path is a regular file inside the project.
func (g *gate) fileDigest(path string) string {
	if g.caller.Project != "" || g.caller.Place.Root == "" {
		return ""
	}
	root, err := os.OpenRoot(g.caller.Place.Root)
	if err != nil {
		return ""
	}
	defer root.Close()
	path = filepath.FromSlash(path)
	info, err := root.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	// Closing a handle on the live database would drop this process's locks on it.
	inHome := filepath.Dir(filepath.Join(g.caller.Place.Root, path)) == g.engine.config.Home
	if info.Size() > maxHashedFile || inHome {
		return fmt.Sprintf("size:%d", info.Size())
	}
	data, err := root.ReadFile(path)
	if err != nil {
		return ""
	}
	// Git's line-ending conversion is no change.
	return fmt.Sprintf("%.8x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}
