package project

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"strings"
	"time"
)

// A prompt waits while history is read, so only this much of it is.
const historyCommits, historyBytes = 2000, 4 << 20

// AddedSince returns the lines that commits since some time added to some files, in the history of HEAD
// and of those trunks that exist. whole is false if there is too much history, or Git cannot show it.
func AddedSince(root string, since time.Time, trunks, files []string) (added string, whole bool) {
	if _, found := findRepository(root); !found || len(files) == 0 {
		return "", true
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	args := []string{"rev-list", "--reverse", "--no-merges", "--ignore-missing", "--max-count=" + strconv.Itoa(historyCommits), "--since=" + since.Format(time.RFC3339), "HEAD"}
	for _, trunk := range trunks {
		args = append(args, "refs/heads/"+trunk, "refs/remotes/origin/"+trunk)
	}
	commits, err := gitIn(ctx, root, append(args, "--")...).Output()
	if len(commits) == 0 {
		return "", err == nil
	}
	// Unlike `git log`, this prints a plain patch, whatever the settings for colour and for converting files.
	diffs := gitIn(ctx, root, append([]string{"--literal-pathspecs", "diff-tree", "--stdin", "--root", "-r", "--unified=0", "--"}, files...)...)
	diffs.Stdin = bytes.NewReader(commits)
	out, err := diffs.StdoutPipe()
	if err != nil || diffs.Start() != nil {
		return "", false
	}
	patch, err := io.ReadAll(io.LimitReader(out, historyBytes))
	if len(patch) == historyBytes {
		cancel()
	}
	whole = diffs.Wait() == nil && err == nil && len(patch) < historyBytes && bytes.Count(commits, []byte("\n")) < historyCommits
	return addedLines(string(patch)), whole
}

func addedLines(patch string) string {
	var added strings.Builder
	for line := range strings.Lines(patch) {
		if text, isAdded := strings.CutPrefix(line, "+"); isAdded && !strings.HasPrefix(line, "+++ ") {
			added.WriteString(text)
		}
	}
	return added.String()
}
