package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func TestThePackageHoldsThePluginAndARunnableBinary(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "any name")
	if err := os.WriteFile(binary, []byte("the program"), 0o600); err != nil {
		t.Fatal(err)
	}
	tarball, err := PackDSH(binary)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := PackDSH(binary); !bytes.Equal(tarball, again) {
		t.Error("packing twice gave different bytes")
	}

	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		t.Fatal(err)
	}
	modes := map[string]int64{}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		modes[strings.TrimSuffix(header.Name, ".exe")] = header.Mode
	}
	for name, want := range map[string]int64{"package.json": 0o644, "cordis.patch.yml": 0o644, "index.js": 0o644, "tools.json": 0o644, "bin/bowhead": 0o755} {
		if got := modes["package/"+name]; got != want {
			t.Errorf("%s has mode %o, want %o", name, got, want)
		}
	}
}

func TestDSHHomeIsReadAsDSHReadsIt(t *testing.T) {
	user, err := os.UserHomeDir()
	if err != nil {
		t.Fatal(err)
	}
	elsewhere := t.TempDir()
	for value, want := range map[string]string{
		"":        filepath.Join(user, ".dsh"),
		"  ":      filepath.Join(user, ".dsh"),
		"~":       user,
		"~/tools": filepath.Join(user, "tools"),
		elsewhere: elsewhere,
	} {
		t.Setenv("DSH_HOME", value)
		if got, err := dshHome(); got != want || err != nil {
			t.Errorf("DSH_HOME=%q gives %q, %v; want %q", value, got, err, want)
		}
	}
}

func TestAProfileNameCannotLeaveTheProfilesFolder(t *testing.T) {
	dsh := &DSH{home: t.TempDir()}
	for _, profile := range []string{"", "..", "../web", `a\b`, "--help", "web & echo", "node_modules"} {
		if err := dsh.Install(t.Context(), profile, nil); !errors.Is(err, memory.Invalid) {
			t.Errorf("profile %q: got %v", profile, err)
		}
	}
	if entries, _ := os.ReadDir(dsh.home); len(entries) > 0 {
		t.Errorf("a refused install left %v", entries)
	}
}
