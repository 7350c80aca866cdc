package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-C", dir}
	if out, err := exec.Command("git", append(identity, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func newRepository(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "shop")
	git(t, ".", "init", "-q", dir)
	return dir
}

func locate(t *testing.T, dir string, s settings.Settings) memory.Place {
	t.Helper()
	place, err := Locate(t.Context(), dir, "", s)
	if err != nil {
		t.Error(err)
	}
	return place
}

func TestEverySpellingOfARemoteIsOne(t *testing.T) {
	for want, urls := range map[string][]string{
		"example.com/acme/shop": {
			"https://example.com/acme/shop", "https://Example.com/Acme/Shop.git/", "git@example.com:acme/shop.git",
			"ssh://git@example.com:2222/acme/shop.git", "example.com:/acme/shop", "example.com/acme/shop",
			"https://bot:p@ss/w:rd@example.com/acme/shop.git", "https://example.com/acme/shop.git?token=abc",
		},
		"/srv/git/a@b": {"/srv/git/a@b.git", "file:///srv/git/a@b/.git", "/srv/git/a@b/.", "/srv/x/../git/a@b/./.git"},
		"c:/git/shop":  {`C:\git\shop.git`},
		"":             {"", " "},
	} {
		for _, url := range urls {
			if got := NormaliseRemote(url); got != want {
				t.Errorf("%q gives %q, want %q", url, got, want)
			}
		}
	}
}

func FuzzRemoteKeepsNoPassword(f *testing.F) {
	f.Add("p@ss:/?#")
	f.Fuzz(func(t *testing.T, password string) {
		if got := NormaliseRemote("https://bot:" + password + "@example.com/acme/shop.git"); got != "example.com/acme/shop" {
			t.Fatalf("got %q", got)
		}
	})
}

func TestRacingFirstSightsAgreeOnTheRepository(t *testing.T) {
	dir := newRepository(t)
	marks := make([]memory.Mark, 8)
	var racers sync.WaitGroup
	for i := range marks {
		racers.Go(func() { marks[i] = locate(t, dir, settings.Default()).Marks[0] })
	}
	racers.Wait()
	if len(slices.Compact(marks)) != 1 {
		t.Fatalf("got %v", marks)
	}
}

func TestACopyIsAnotherRepositoryAndARenameIsNot(t *testing.T) {
	dir := newRepository(t)
	original := locate(t, dir, settings.Default()).Marks[0]
	if err := os.CopyFS(dir+"-copy", os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	if locate(t, dir+"-copy", settings.Default()).Marks[0] == original {
		t.Error("a copy has the original's mark")
	}
	if err := os.Rename(dir, dir+"-renamed"); err != nil {
		t.Fatal(err)
	}
	if locate(t, dir+"-renamed", settings.Default()).Marks[0] != original {
		t.Error("a rename changed the mark")
	}
}

func TestOriginNamesTheProject(t *testing.T) {
	dir := newRepository(t)
	git(t, dir, "remote", "add", "backup", "https://example.com/acme/mirror")
	git(t, dir, "remote", "add", "origin", "git@example.com:acme/store.git")
	if place := locate(t, dir, settings.Default()); place.Name != "store" || place.Marks[0] != "remote:example.com/acme/store" {
		t.Fatalf("got %+v", place)
	}
}

func TestSettingsNameAndExcludeProjects(t *testing.T) {
	dir := newRepository(t)
	git(t, dir, "remote", "add", "origin", "git@example.com:acme/store.git")
	git(t, dir, "commit", "-q", "--allow-empty", "-m", "first")
	worktree := filepath.Join(t.TempDir(), "hotfix")
	git(t, dir, "worktree", "add", "-q", worktree)

	for pattern, want := range map[string]bool{
		dir: true, filepath.Dir(dir): true, "Store": true, "https://example.com/acme/store": true, "example.com/acme": true,
		strings.TrimSuffix(dir, "p"): false, "example.com/acme/st": false, "": false, "other": false,
	} {
		for _, folder := range []string{dir, worktree} {
			if got := locate(t, folder, settings.Settings{Exclude: []string{pattern}}).Excluded; got != want {
				t.Errorf("exclude %q in %s: got %v", pattern, folder, got)
			}
		}
	}

	web := filepath.Join(dir, "web")
	if err := os.Mkdir(web, 0o700); err != nil {
		t.Fatal(err)
	}
	named := settings.Settings{Projects: map[string]string{dir: "Mono", web: "Web"}}
	for folder, want := range map[string]memory.Mark{dir: "name:mono", worktree: "name:mono", web: "name:web"} {
		if got := locate(t, folder, named).Marks; !slices.Equal(got, []memory.Mark{want}) {
			t.Errorf("%s has marks %v, want %s", folder, got, want)
		}
	}
	named.Exclude = []string{"store"}
	if !locate(t, dir, named).Excluded {
		t.Error("naming a project lifted its exclusion")
	}
}
