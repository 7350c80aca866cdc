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
	// FateUnknown is for a branch on which no line was written, and for a caller who is on none.
	FateUnknown Fate = iota
	// FateUncertain is for any branch seen from a server, and for one whose history Git could not show.
	FateUncertain
	// FateHere means that the work is in the tree, by any kind of merge or because the branch is checked out.
	FateHere
	// FateMerged is work that was merged, but has since been rewritten or moved, or is newer than this tree.
	FateMerged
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

// FateOf goes by whether the lines written on a branch are in the working tree, or else in its history.
// Git's record of merges would not do, since a squash merge leaves none.
func FateOf(tx *gate.Tx, branch string) (Fate, error) {
	place := tx.Caller().Place
	if episode.IsTrunk(branch) || branch == place.Branch {
		return FateHere, nil
	}
	if place.Root == "" && place.Branch != "" {
		return FateUncertain, nil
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
	work := writtenBy(turns)
	if len(work.turns) == 0 || err != nil {
		return FateUnknown, err
	}
	var inTree []memory.Clue
	for _, file := range work.files {
		inTree = append(inTree, linesOf(tx, file)...)
	}
	if work.isAmong(inTree) {
		return FateHere, nil
	}
	root := tx.Caller().Place.Root
	added, whole := project.AddedSince(root, work.turns[len(work.turns)-1].CreatedAt, episode.Trunks(), work.files)
	switch {
	case work.isAmong(episode.LineHashes(added)):
		return FateMerged, nil
	case !whole:
		return FateUncertain, nil
	case project.HasBranch(root, branch) && tx.Now().Sub(turns[0].CreatedAt) < leftAlone:
		return FateOpen, nil
	}
	return FateAbandoned, nil
}

// written is the turns that wrote lines on a branch, the latest first, and their files.
type written struct {
	turns []gate.Lead
	files []string
}

func writtenBy(turns []gate.Lead) (w written) {
	for _, turn := range turns {
		if len(turn.Trace.Anchors) == 0 || len(w.files) >= fateFiles {
			continue
		}
		w.turns = append(w.turns, turn)
		for _, file := range episode.FilesOf(turn.Trace.Steps) {
			if filepath.IsLocal(file) && !slices.Contains(w.files, file) {
				w.files = append(w.files, file)
			}
		}
	}
	return w
}

// isAmong reports whether some lines hold enough of those that were written.
func (w written) isAmong(lines []memory.Clue) bool {
	held, salted := map[memory.Clue]bool{}, map[string]bool{}
	var all, present float64
	for _, turn := range w.turns {
		if salt := turn.Trace.Salt; !salted[salt] {
			salted[salt] = true
			for _, anchor := range episode.Anchors(lines, salt) {
				held[anchor] = true
			}
		}
		for _, anchor := range turn.Trace.Anchors {
			all++
			if held[anchor] {
				present++
			}
		}
	}
	return present >= mergedShare*all
}

// linesOf skips redaction, which is slow and changes too few lines to move a share.
func linesOf(tx *gate.Tx, file string) []memory.Clue {
	path := filepath.Join(tx.Caller().Place.Root, filepath.FromSlash(file))
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > fateFileBytes || filepath.Dir(path) == tx.Home() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return episode.LineHashes(string(data))
}
