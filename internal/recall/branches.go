package recall

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/project"
)

// Fate is what became of a branch's work, as seen from the caller's working tree.
type Fate int

// The fates.
const (
	// FateUnknown is for a branch on which no line was written, and for any branch seen from a server.
	FateUnknown Fate = iota
	// FateHere means that the work is in the tree, by any kind of merge or because the branch is checked out.
	FateHere
	// FateOpen is work that is not in the tree, on a branch that lives.
	FateOpen
	// FateAbandoned is work that is not in the tree, on a branch that was deleted or has long been left alone.
	FateAbandoned
)

const (
	// Of a branch's latest turns, the first files are looked at, unless they are huge.
	fateTurns, fateFiles, fateFileBytes = 40, 12, 1 << 20
	// mergedShare of its lines is enough: the branch's own later edits took out many of the rest.
	mergedShare = 0.25
	leftAlone   = 90 * 24 * time.Hour
)

// FateOf goes by whether the lines written on a branch are in the working tree. Git's own record
// would not do, since a squash merge leaves none.
func FateOf(tx *gate.Tx, branch string) (Fate, error) {
	place := tx.Caller().Place
	if episode.IsTrunk(branch) || branch == place.Branch {
		return FateHere, nil
	}
	if place.Root == "" || tx.Caller().Project != "" {
		return FateUnknown, nil
	}
	return gate.Once(tx, "fate of "+branch, func() (Fate, error) { return fateInTree(tx, branch) })
}

// Abandoned reports whether m is a rule of the caller's project from a branch whose work was given up.
func Abandoned(tx *gate.Tx, m *memory.Memory) (bool, error) {
	if !m.Level.Standing() || m.Pinned || m.Adopted || m.Status != memory.StatusActive || m.Scope != tx.Project().ID {
		return false, nil
	}
	fate, err := FateOf(tx, m.Branch)
	return fate == FateAbandoned, err
}

func fateInTree(tx *gate.Tx, branch string) (Fate, error) {
	turns, err := tx.Follow([]memory.Clue{memory.BranchClue(branch)}, fateTurns)
	if err != nil {
		return FateUnknown, err
	}
	written, present := linesInTree(tx, turns)
	switch {
	case written == 0:
		return FateUnknown, nil
	case float64(present) >= mergedShare*float64(written):
		return FateHere, nil
	case project.HasBranch(tx.Caller().Place.Root, branch) && tx.Now().Sub(turns[0].CreatedAt) < leftAlone:
		return FateOpen, nil
	}
	return FateAbandoned, nil
}

// linesInTree counts the lines that some turns wrote, and those of them that the files still hold.
func linesInTree(tx *gate.Tx, turns []gate.Lead) (written, present int) {
	lines := map[string][]memory.Clue{}
	for _, turn := range turns {
		if len(turn.Trace.Anchors) == 0 || len(lines) >= fateFiles {
			continue
		}
		held := map[memory.Clue]bool{}
		for _, file := range episode.FilesOf(turn.Trace.Steps) {
			if _, read := lines[file]; !read {
				lines[file] = linesOf(tx, file)
			}
			for _, anchor := range episode.Anchors(lines[file], turn.Trace.Salt) {
				held[anchor] = true
			}
		}
		written += len(turn.Trace.Anchors)
		present += len(slices.DeleteFunc(slices.Clone(turn.Trace.Anchors), func(anchor memory.Clue) bool { return !held[anchor] }))
	}
	return written, present
}

// linesOf skips redaction, which is slow and changes too few lines to move a share.
func linesOf(tx *gate.Tx, file string) []memory.Clue {
	path := filepath.Join(tx.Caller().Place.Root, filepath.FromSlash(file))
	info, err := os.Stat(path)
	if err != nil || !filepath.IsLocal(file) || !info.Mode().IsRegular() || info.Size() > fateFileBytes || filepath.Dir(path) == tx.Home() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return episode.LineHashes(string(data))
}
