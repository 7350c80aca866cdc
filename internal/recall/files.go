package recall

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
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

// CitedFiles returns the state of the project's files that content mentions.
func CitedFiles(tx *gate.Tx, content string) []memory.File {
	var files []memory.File
	for _, cited := range statement.CitedPaths(content) {
		// Inside a package, people name its files from there.
		for _, name := range []string{path.Join(tx.Standpoint().Package, cited), cited} {
			if digest := fileDigest(tx, name); digest != "" {
				files = set.Union(files, []memory.File{{Path: name, Digest: digest}})
				break
			}
		}
		if len(files) == maxCitedFiles {
			break
		}
	}
	return files
}

// CanSeeFiles reports whether the caller stands in a work tree of m's project.
func CanSeeFiles(tx *gate.Tx, m *memory.Memory) bool {
	return m.Scope == tx.Project().ID && tx.Standpoint().Root != ""
}

// Recite takes the present state of m's files as the one that it holds for.
func Recite(tx *gate.Tx, m *memory.Memory) {
	if CanSeeFiles(tx, m) {
		m.Files = CitedFiles(tx, m.Content)
	}
}

func changedFiles(tx *gate.Tx, m *memory.Memory) []FileChange {
	if !CanSeeFiles(tx, m) {
		return nil
	}
	var changes []FileChange
	for _, file := range m.Files {
		if digest := fileDigest(tx, file.Path); digest != file.Digest {
			changes = append(changes, FileChange{Path: file.Path, Gone: digest == ""})
		}
	}
	return changes
}

// fileDigest is empty unless path is a regular file inside the project.
func fileDigest(tx *gate.Tx, path string) string {
	if tx.Standpoint().Root == "" {
		return ""
	}
	root, err := os.OpenRoot(tx.Standpoint().Root)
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
	inHome := filepath.Dir(filepath.Join(tx.Standpoint().Root, path)) == tx.Home()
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
