// Package project works out which project a folder belongs to: an explicit setting, else the
// Git remote, else the repository itself, else the folder.
//
// Nothing that a repository commits can name a project, or a cloned stranger could ask for
// another project's memories.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// Locate returns the place of dir. A name, as from BOWHEAD_PROJECT, overrides everything else.
func Locate(ctx context.Context, dir, name string, s settings.Settings) (memory.Place, error) {
	return LocateFormer(ctx, dir, "", name, s)
}

// LocateFormer is Locate for a folder that may be gone. If it is, the Git remote that it had still tells its project.
func LocateFormer(ctx context.Context, dir, formerRemote, name string, s settings.Settings) (memory.Place, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return memory.Place{}, fmt.Errorf("find the project's folder: %w", err)
	}
	dir = canonical(dir)
	place := memory.Place{Root: dir, Name: filepath.Base(dir)}
	// A worktree lies outside its repository, so settings about a folder are asked of both.
	folders := []string{dir}
	var remote string
	repo, inRepository := findRepository(dir)
	if inRepository {
		folders = append(folders, repo.mainFolder())
		place.Root, place.Name = repo.root, filepath.Base(repo.mainFolder())
		place.Branch, place.Package = repo.branch(ctx), packageOf(repo.root, dir)
		if remote, err = repo.remote(); err != nil {
			return memory.Place{}, err
		}
	}
	if formerRemote != "" && remote != NormaliseRemote(formerRemote) && IsGone(dir) {
		// A repository around the folder is another one.
		place, remote, inRepository = memory.Place{Root: dir}, NormaliseRemote(formerRemote), false
	}
	if remote != "" {
		place.Name = remote[strings.LastIndex(remote, "/")+1:]
	}
	if name == "" {
		name = configuredName(folders, s.Projects)
	}
	place.ExcludedBy = excludedBy(s.Exclude, folders, remote, place.Name, name)
	place.Name, place.Excluded = cmp.Or(name, place.Name), place.ExcludedBy != ""

	switch {
	case place.Excluded:
	case name != "":
		place.Marks = []memory.Mark{memory.NewMark(memory.MarkName, strings.ToLower(name))}
	default:
		if remote != "" {
			place.Marks = append(place.Marks, memory.NewMark(memory.MarkRemote, remote))
		}
		if inRepository {
			place.Marks = append(place.Marks, memory.NewMark(memory.MarkRepository, repo.id()))
		}
		place.Marks = append(place.Marks, memory.NewMark(memory.MarkFolder, place.Root))
	}
	return place, nil
}

// IsGone reports whether a folder does not exist.
func IsGone(dir string) bool {
	_, err := os.Stat(dir)
	return errors.Is(err, fs.ErrNotExist)
}

// Follow returns where a session works once its shell has moved. In another folder or work tree of
// its project, that is the shell's place, with its branch. Anywhere else the session stays where it began.
func Follow(began, shell memory.Place) memory.Place {
	if len(began.Marks) > 0 && len(shell.Marks) > 0 && began.Marks[0] == shell.Marks[0] {
		return shell
	}
	return began
}

// configuredName returns the name that the settings give to the deepest folder around ours.
func configuredName(folders []string, projects map[string]string) string {
	var deepest, name string
	for configured, configuredName := range projects {
		top := expand(configured)
		if len(top) > len(deepest) && anyInside(folders, top) {
			deepest, name = top, configuredName
		}
	}
	return name
}

func anyInside(folders []string, top string) bool {
	for _, folder := range folders {
		if relative, err := filepath.Rel(top, folder); err == nil && filepath.IsLocal(relative) {
			return true
		}
	}
	return false
}

// expand reads a folder as people write it in the settings.
func expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, rest)
		}
	}
	if !filepath.IsAbs(path) {
		return path
	}
	return canonical(path)
}

// canonical resolves links. A folder that is gone keeps its name: an import may still mention it.
func canonical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}
