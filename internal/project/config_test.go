package project

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// FuzzConfigIsReadAsGitReadsIt compares the remotes' addresses, in any file that Git accepts.
func FuzzConfigIsReadAsGitReadsIt(f *testing.F) {
	f.Add("[core]\n\tbare\n[remote \"origin\"]\n\turl = git@example.com:acme/shop.git\n\tpushurl = other\n")
	f.Add("\uFEFF# [remote \"no\"]\r\n[Remote \"Up\\\"stream\"] URL=\"C:\\\\my repos\\\\shop\" ; a comment\r\n")
	f.Add("[remote.Origin]\nurl = https://example.com/\\\nacme/\"#\"shop  # a comment\n[alias]\nx = \"!a \\\n[remote \\\"b\\\"] url = c\"")
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		for key, value := range configEntries(text) {
			if strings.HasSuffix(key, ".url") && strings.HasPrefix(key, "remote.") {
				got = append(got, key+"\n"+value)
			}
		}
		git := exec.Command("git", "config", "--file", "-", "--null", "--list")
		git.Stdin = strings.NewReader(text)
		listed, err := git.Output()
		if _, refused := errors.AsType[*exec.ExitError](err); refused || strings.Contains(text, "\x00") {
			return
		}
		for entry := range strings.SplitSeq(string(listed), "\x00") {
			if key, value, _ := strings.Cut(entry, "\n"); strings.HasSuffix(key, ".url") && strings.HasPrefix(key, "remote.") {
				want = append(want, key+"\n"+value)
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("read %q, and Git %q, %v", got, want, err)
		}
	})
}
