package project

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// idFile, inside the Git folder, names a repository across renames. The first commit would not
// do: a new repository has none, an amend changes it, and finding it walks the whole history.
const idFile = "bowhead-id"

type repository struct {
	// root is the top of this work tree.
	root string
	// gitDir is the Git folder that all of the repository's work trees share.
	gitDir string
	// head is this work tree's HEAD file.
	head string
}

// findRepository walks up as Git does. Git itself refuses to look at a folder of another owner,
// as in a container, and would then make one project look like two.
func findRepository(dir string) (repository, bool) {
	for {
		gitDir := filepath.Join(dir, ".git")
		if link, err := os.ReadFile(gitDir); err == nil {
			gitDir = resolve(dir, strings.TrimPrefix(string(link), "gitdir:"))
		}
		head := filepath.Join(gitDir, "HEAD")
		if _, err := os.Stat(head); err == nil {
			if common, err := os.ReadFile(filepath.Join(gitDir, "commondir")); err == nil {
				gitDir = resolve(gitDir, string(common))
			}
			return repository{root: dir, gitDir: gitDir, head: head}, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return repository{}, false
		}
		dir = parent
	}
}

func resolve(base, path string) string {
	path = strings.TrimSpace(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return canonical(path)
}

// mainFolder is the top of the main work tree.
func (r repository) mainFolder() string {
	if filepath.Base(r.gitDir) == ".git" {
		return filepath.Dir(r.gitDir)
	}
	return r.root
}

// remote returns origin, else the first remote, normalised; it is empty with no remote.
func (r repository) remote() (string, error) {
	config, err := os.ReadFile(filepath.Join(r.gitDir, "config"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read the repository's remotes: %w", err)
	}
	var chosen string
	for key, url := range configEntries(string(config)) {
		if key == "remote.origin.url" {
			chosen = url
			break
		}
		if chosen == "" && strings.HasPrefix(key, "remote.") && strings.HasSuffix(key[len("remote."):], ".url") {
			chosen = url
		}
	}
	if strings.HasPrefix(chosen, ".") {
		chosen = resolve(r.mainFolder(), chosen)
	}
	return NormaliseRemote(chosen), nil
}

// id returns the repository's lasting name, giving it one at first sight. The file also says
// where it was written: if the original is still there, this is a copy and gets its own name.
// A repository that cannot be written to goes by its path.
func (r repository) id() string {
	id, writtenIn := readID(r.gitDir)
	if id != "" && sameFolder(writtenIn, r.gitDir) {
		return id
	}
	path := filepath.Join(r.gitDir, idFile)
	if id == "" {
		return r.firstID(path)
	}
	if original, _ := readID(writtenIn); original == id {
		id = digest(id, r.gitDir)
	}
	// Every racing process writes the same text, and one that fails works it out again next time.
	_ = atomic.WriteFile(path, strings.NewReader(id+"\n"+r.gitDir+"\n"))
	return id
}

func (r repository) firstID(path string) string {
	id := strings.ToLower(rand.Text())
	draft := path + "." + id
	defer os.Remove(draft)
	if err := os.WriteFile(draft, []byte(id+"\n"+r.gitDir+"\n"), 0o644); err != nil {
		return digest(r.gitDir)
	}
	// A link fails if the file exists, so that racing processes agree on one id.
	if os.Link(draft, path) != nil {
		if winner, _ := readID(r.gitDir); winner != "" {
			return winner
		}
		if os.Rename(draft, path) != nil {
			return digest(r.gitDir)
		}
	}
	return id
}

func readID(gitDir string) (id, writtenIn string) {
	data, _ := os.ReadFile(filepath.Join(gitDir, idFile))
	id, writtenIn, _ = strings.Cut(strings.TrimSpace(string(data)), "\n")
	return strings.TrimSpace(id), writtenIn
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.13x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
