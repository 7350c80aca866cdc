package project

import (
	"os"
	"path/filepath"
	"testing"
)

func TestExcludeHonoursWildcards(t *testing.T) {
	home := canonical(t.TempDir())
	t.Setenv("HOME", home)
	for _, folder := range []string{"clients", "disk/bolt"} {
		if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"clients/bolt": "disk/bolt", "linked": "disk"} {
		if err := os.Symlink(filepath.Join(home, target), filepath.Join(home, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		rule, folder, remote string
		want                 bool
	}{
		{"~/clients/*", "clients/acme/web", "", true},
		{"~/clients/*/", "clients/acme", "", true},
		{"~/clients/*", "disk/bolt/web", "", true},
		{"~/clients/*", "clients-old/acme", "", false},
		{"~/clients/**", "clients/acme/web", "", true},
		{"~/linked/**/private", "disk/a/b/private/c", "", true},
		{"~/*/private", "work/public", "", false},
		{"**/private", "a/private/b", "", true},
		{"*/private", "a/private/b", "", true},
		{"~/[old]", "[old]/a", "", true},
		{"Client-*", "work/client-acme", "", true},
		{"client-*", "work/shop", "", false},
		{"host/acme/*", "shop", "host/acme/shop", true},
		{"git@host:Acme/sho?.git", "shop", "host/acme/shop", true},
		{"https://*.corp.example", "shop", "git.corp.example/acme/shop", true},
		{"host/acme/*", "shop", "host/acme-labs/shop", false},
		{"~/clients/{acme,bolt}/{web,api}", "clients/acme/api", "", true},
		{"~/clients/{acme,bolt}", "clients/cask", "", false},
		{"~/clients/[!b]*", "clients/acme", "", true},
		{" ${HOME}/clients/* ", "clients/acme", "", true},
		{"$NO_SUCH_FOLDER/*", "clients/acme", "", false},
		{"./clients/*", "work/clients/acme/web", "", true},
		{"clients", "work/clients/acme", "", false},
		{"*-private", "acme-private/web", "", true},
		{"acme/*", "shop", "host/acme/shop", true},
		{"host/{acme,bolt}/*", "shop", "host/bolt/shop", true},
		{"acme", "shop", "host/acme/shop", false},
		{"", "shop", "host/acme/shop", false},
	} {
		folder := filepath.Join(home, c.folder)
		if got := excludedBy([]string{"other", c.rule}, []string{folder}, c.remote, filepath.Base(folder), ""); (got != "") != c.want || c.want && got != c.rule {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
