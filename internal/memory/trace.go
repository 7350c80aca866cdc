package memory

import (
	"hash/fnv"
	"path"
	"slices"
)

// Limits on one trace. Past them the oldest steps that succeeded give way, and later lines get no anchor.
const (
	MaxSteps   = 200
	MaxAnchors = 2000
)

// Trace is what the agent did in answer to one of the user's turns. It is kept on that turn, and
// holds neither code nor bulk output.
type Trace struct {
	Branch string `json:"branch,omitempty"`
	// Agent names the host, such as "dsh" or "claude".
	Agent string `json:"agent,omitempty"`
	Steps []Step `json:"steps,omitempty"`
	// Pasted are the signatures of the errors that the turn itself quotes.
	Pasted []Clue `json:"pasted,omitempty"`
	// Anchors are fingerprints of the lines that were written, made with Salt.
	Anchors []Clue `json:"anchors,omitempty"`
	Salt    string `json:"salt,omitempty"`

	// Title is what the host calls the session. Only the session's first turn has it.
	Title string `json:"title,omitempty"`
	// Card and Handover are a model's accounts of the episode that the turn begins, to show in place of the derived ones.
	Card     string `json:"card,omitempty"`
	Handover string `json:"handover,omitempty"`
	// Told is how many turns the episode had when they were written. They are out of date once it has more or fewer.
	Told int `json:"told,omitempty"`
}

// Step is a change to a file, or a command.
type Step struct {
	// File is relative to the project's top folder, with forward slashes.
	File    string `json:"file,omitempty"`
	Command string `json:"command,omitempty"`
	Failed  bool   `json:"failed,omitempty"`
	// Error is the telling part of a failure, and Signatures are what it is recognised by.
	Error      string `json:"error,omitempty"`
	Signatures []Clue `json:"signatures,omitempty"`
}

// Clue is a hash that leads to the turns whose traces hold a branch, a file, an error or a line.
type Clue int64

// clueBits keeps a clue short, and exact as a JSON number.
const clueBits = 44

// ClueFrom cuts a hash to a clue.
func ClueFrom(hash uint64) Clue { return Clue(hash >> (64 - clueBits)) }

// ClueOf returns the clue of a text. Stores hold these, so it must never change.
func ClueOf(kind, text string) Clue {
	hash := fnv.New64a()
	hash.Write([]byte(kind + " " + text))
	return ClueFrom(hash.Sum64() * 0x9E3779B97F4A7C15)
}

// BranchClue leads to the turns that were said on a branch.
func BranchClue(branch string) Clue { return ClueOf("branch", branch) }

// FileClue leads to the turns that changed a file of this name, in any folder, since people seldom type the folder.
func FileClue(file string) Clue { return ClueOf("file", path.Base(file)) }

// Clues returns all that t can be found by, sorted. A nil trace has none.
func (t *Trace) Clues() []Clue {
	if t == nil {
		return nil
	}
	clues := slices.Concat(t.Anchors, t.Pasted)
	if t.Branch != "" {
		clues = append(clues, BranchClue(t.Branch))
	}
	for _, step := range t.Steps {
		clues = append(clues, step.Signatures...)
		if step.File != "" {
			clues = append(clues, FileClue(step.File))
		}
	}
	slices.Sort(clues)
	return slices.Compact(clues)
}

// Clone returns a copy that shares nothing that a caller would change.
func (t *Trace) Clone() *Trace {
	if t == nil {
		return nil
	}
	clone := *t
	clone.Steps, clone.Anchors = slices.Clone(t.Steps), slices.Clone(t.Anchors)
	return &clone
}

// Outline returns t without its hashes, which tell a reader nothing.
func (t *Trace) Outline() *Trace {
	if t == nil {
		return nil
	}
	outline := *t
	outline.Steps, outline.Pasted, outline.Anchors, outline.Salt = slices.Clone(t.Steps), nil, nil, ""
	for i := range outline.Steps {
		outline.Steps[i].Signatures = nil
	}
	return &outline
}

// maxSignatures bounds the signatures of one step, and those of one turn's pasted errors.
const maxSignatures = 32

// Check refuses a trace that no capture would have made.
func (t *Trace) Check() error {
	if t == nil {
		return nil
	}
	if len(t.Steps) > MaxSteps || len(t.Anchors) > MaxAnchors || len(t.Pasted) > maxSignatures ||
		slices.ContainsFunc(t.Steps, func(s Step) bool { return len(s.Signatures) > maxSignatures }) {
		return Errorf(TooLarge, "the trace is too long; give at most %d steps, %d anchors and %d signatures for an error",
			MaxSteps, MaxAnchors, maxSignatures)
	}
	return nil
}
