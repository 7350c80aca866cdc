package project

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func commitFile(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-q", "-m", "change")
}

func TestHistoryGivesTheLinesAddedToTheNamedFiles(t *testing.T) {
	dir, before := newRepository(t), time.Now().Add(-time.Hour)
	if added, whole := AddedSince(dir, before, []string{"main"}, []string{"[id].ts"}); added != "" || !whole {
		t.Errorf("with no commit: %q, %v", added, whole)
	}
	commitFile(t, dir, "[id].ts", "first\n")
	commitFile(t, dir, "i.ts", "other\n")
	commitFile(t, dir, "[id].ts", "second\n")
	if added, whole := AddedSince(dir, before, []string{"main"}, []string{"[id].ts"}); added != "first\nsecond\n" || !whole {
		t.Errorf("got %q, %v", added, whole)
	}
	if added, _ := AddedSince(dir, before.Add(48*time.Hour), nil, []string{"[id].ts"}); added != "" {
		t.Errorf("older commits gave %q", added)
	}
}

func TestTooMuchHistoryIsNotTakenForAllOfIt(t *testing.T) {
	before := time.Now().Add(-time.Hour)
	large := newRepository(t)
	commitFile(t, large, "a", strings.Repeat("some line of code\n", historyBytes/10))
	if added, whole := AddedSince(large, before, nil, []string{"a"}); added == "" || whole {
		t.Errorf("a large change gave %d bytes, and whole is %v", len(added), whole)
	}

	long := newRepository(t)
	commits := exec.Command("git", "-C", long, "fast-import", "--quiet")
	commit := fmt.Sprintf("commit refs/heads/trunk\ncommitter test <test@example.com> %d +0000\ndata 0\n", time.Now().Unix())
	commits.Stdin = strings.NewReader(strings.Repeat(commit, historyCommits+1))
	if out, err := commits.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if _, whole := AddedSince(long, before, []string{"trunk"}, []string{"a"}); whole {
		t.Error("a long history was taken for whole")
	}
}

func TestHistoryIsNotFetchedForAPartialClone(t *testing.T) {
	origin := newRepository(t)
	commitFile(t, origin, "a", "first\n")
	commitFile(t, origin, "a", "second\n")
	git(t, origin, "config", "uploadpack.allowFilter", "true")
	clone := filepath.Join(t.TempDir(), "clone")
	git(t, ".", "clone", "-q", "--filter=blob:none", "file://"+filepath.ToSlash(origin), clone)
	if added, whole := AddedSince(clone, time.Now().Add(-time.Hour), nil, []string{"a"}); strings.Contains(added, "first") || whole {
		t.Errorf("got %q, %v", added, whole)
	}
}
