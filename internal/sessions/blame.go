package sessions

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
)

const (
	maxBlamedBytes, maxBlamedLines = 4 << 20, 20_000
	mostWriters                    = 50
	// fewestMovedLines is how many lines show that code came from an episode which changed some other file.
	fewestMovedLines = 2
	// shortLineReach is how far from a line that has no anchor one that has is looked for.
	shortLineReach = 3
)

// BlameRequest asks which episodes wrote the lines that are in a file now.
type BlameRequest struct {
	// File is absolute, or relative to the project's top folder.
	File string `json:"file"`
	// Line counts from 1. With 0 the whole file is meant.
	Line int `json:"line,omitempty"`
	// Lines has the hash of each of the file's lines, and 0 for a short one. ReadFile fills it in.
	Lines []memory.Clue `json:"lines,omitempty"`
}

// Blamed lists episodes, the latest first.
type Blamed struct {
	Entries []BlamedEntry `json:"entries"`
	Count   int           `json:"count"`
}

// BlamedEntry is the turn that asked for some lines, with its episode's card as its content.
type BlamedEntry struct {
	recall.Entry
	// Lines are the numbers of the lines that the episode wrote. Short lines are never among them.
	Lines []int `json:"lines"`
}

// Span says where the entry's lines are, such as "4 lines in 12-30".
func (e BlamedEntry) Span() string {
	if len(e.Lines) == 1 {
		return fmt.Sprintf("line %d", e.Lines[0])
	}
	return fmt.Sprintf("%d lines in %d-%d", len(e.Lines), e.Lines[0], e.Lines[len(e.Lines)-1])
}

// SplitLine reads "FILE:LINE". The line is 0 if none is given.
func SplitLine(place string) (file string, line int) {
	if at := strings.LastIndexByte(place, ':'); at > 0 {
		if line, err := strconv.Atoi(place[at+1:]); err == nil {
			return place[:at], line
		}
	}
	return place, 0
}

// ReadFile hashes the file's lines, which is done on the machine that has it.
func (req *BlameRequest) ReadFile(root, home string, redact func(string) string) error {
	file := episode.ProjectPath(req.File, root)
	if file == "" || root == "" {
		return memory.Errorf(memory.Invalid, "%q is no file inside this project; name one, from the project's own folder", req.File)
	}
	path := filepath.Join(root, filepath.FromSlash(file))
	info, err := os.Stat(path)
	switch {
	// Closing a handle on the live database would drop this process's locks on it.
	case err != nil || !info.Mode().IsRegular() || filepath.Dir(path) == home:
		return memory.Errorf(memory.NotFound, "this project has no file %q; check its path", file)
	case info.Size() > maxBlamedBytes:
		return memory.Errorf(memory.TooLarge, "%s is over the limit of %d bytes; name a source file", file, maxBlamedBytes)
	}
	data, err := os.ReadFile(path)
	req.File, req.Lines = file, []memory.Clue{}
	for line := range strings.Lines(redact(strings.TrimPrefix(string(data), "\ufeff"))) {
		hash, _ := episode.LineHash(line)
		req.Lines = append(req.Lines, hash)
	}
	return err
}

// Blame goes by the lines themselves, so it follows them through renames, moves and squash merges.
func (room *Room) Blame(ctx context.Context, caller gate.Caller, req BlameRequest) (Blamed, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Blamed, error) {
		if err := tx.RequireAgentOn(); err != nil {
			return Blamed{}, err
		}
		if req.Lines == nil && tx.Caller().Account == "" {
			if err := req.ReadFile(tx.Caller().Place.Root, tx.Home(), tx.Redact); err != nil {
				return Blamed{}, err
			}
		}
		switch {
		case len(req.Lines) > maxBlamedLines:
			return Blamed{}, memory.Errorf(memory.TooLarge, "the file is over the limit of %d lines; name a source file", maxBlamedLines)
		case req.Line < 0 || req.Line > len(req.Lines):
			return Blamed{}, memory.Errorf(memory.Invalid, "the file has no line %d; give 1 to %d", req.Line, len(req.Lines))
		}
		return blame(tx, req)
	})
}

func blame(tx *gate.Tx, req BlameRequest) (Blamed, error) {
	writers, err := Writers(tx, req.Lines, mostWriters)
	if err != nil {
		return Blamed{}, err
	}
	wanted := nearestLongLine(req.Lines, req.Line-1)
	result := Blamed{Entries: []BlamedEntry{}}
	listed := map[string]int{}
	for _, w := range writers {
		if !w.Changed(req.File) && len(w.Lines) < fewestMovedLines || req.Line > 0 && !slices.Contains(w.Lines, wanted) {
			continue
		}
		e, err := EpisodeOf(tx, w.Memory)
		if err != nil {
			return result, err
		}
		if len(e.Exchanges) == 0 {
			continue
		}
		place, known := listed[e.First().ID]
		if !known {
			entry, err := recall.EntryOf(tx, w.Memory)
			if err != nil {
				return result, err
			}
			entry.Content, place = e.Card(episode.Focus{Turn: w.ID}).Text, len(result.Entries)
			result.Entries, listed[e.First().ID] = append(result.Entries, BlamedEntry{Entry: entry}), place
		}
		entry := &result.Entries[place]
		for _, line := range w.Lines {
			entry.Lines = append(entry.Lines, line+1)
		}
		slices.Sort(entry.Lines)
		entry.Lines = slices.Compact(entry.Lines)
	}
	result.Count = len(result.Entries)
	return result, nil
}

// nearestLongLine returns the place of the closest line that has a hash, the earlier of two, or -1.
func nearestLongLine(lines []memory.Clue, at int) int {
	for distance := range shortLineReach + 1 {
		for _, near := range []int{at - distance, at + distance} {
			if near >= 0 && near < len(lines) && lines[near] != 0 {
				return near
			}
		}
	}
	return -1
}
