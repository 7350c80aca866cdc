package project

import (
	"context"
	"os"
	"os/exec"
	"strings"
)

// branch reads HEAD itself, since every hook asks and starting Git takes longer than a hook may.
func (r repository) branch(ctx context.Context) string {
	head, _ := os.ReadFile(r.head)
	name, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !onBranch {
		return ""
	}
	if name == ".invalid" {
		// The repository keeps its references in a table that only Git reads.
		name, _ = r.git(ctx, "branch", "--show-current")
	}
	return name
}

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	out, err := gitIn(ctx, r.root, args...).Output()
	return strings.TrimSpace(string(out)), err
}

// gitIn makes a command that only reads.
func gitIn(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	// A partial clone would otherwise fetch what it lacks. Git before 2.45 heeds only the second.
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return cmd
}

// HasBranch reports whether the repository around root has a branch of this name, its own or a remote's.
func HasBranch(root, name string) bool {
	repo, found := findRepository(root)
	if !found {
		return false
	}
	refs, err := repo.git(context.Background(), "for-each-ref", "--count=1", "refs/heads/"+name, "refs/remotes/*/"+name)
	// Where Git cannot say, a branch is not taken for deleted.
	return refs != "" || err != nil
}
