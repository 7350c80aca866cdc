package transcripts

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"bowhead/internal/memory"
	"bowhead/internal/project"
	"bowhead/internal/settings"
)

// places finds each folder's project once. It is safe for concurrent use.
type places struct {
	settings settings.Settings
	// name overrides every folder's project, as BOWHEAD_PROJECT does.
	name string

	mu    sync.Mutex
	known map[[2]string]*place
}

// place is where some of a session's work was done.
type place struct {
	memory.Place
	checkouts project.Checkouts
	// foreign is true if the folder cannot be on this machine, so that nothing else is known of it.
	foreign bool
	err     error
}

func (p *places) of(ctx context.Context, dir, remote string) *place {
	// Looking at a network path would contact its host.
	if !filepath.IsAbs(dir) || strings.HasPrefix(filepath.ToSlash(dir), "//") {
		return &place{Place: memory.Place{Root: dir}, foreign: true}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.known[[2]string{dir, remote}]; known != nil {
		return known
	}
	found := new(place)
	found.Place, found.err = project.LocateFormer(ctx, dir, remote, p.name, p.settings)
	// Today's branch says nothing of the past.
	found.Branch = ""
	if tree := goneWorkTree(dir); tree != "" {
		found.Root = tree
	} else if !project.IsGone(found.Root) {
		found.checkouts = project.CheckoutsOf(ctx, found.Root)
	}
	p.known[[2]string{dir, remote}] = found
	return found
}

// goneWorkTree returns the top of a removed work tree, such as .claude/worktrees/NAME, that dir was in.
// Its files are the repository's, and are named from there.
func goneWorkTree(dir string) string {
	for ; project.IsGone(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if strings.TrimPrefix(filepath.Base(filepath.Dir(dir)), ".") == "worktrees" {
			return dir
		}
	}
	return ""
}
