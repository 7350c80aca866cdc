package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Profile is what one of DSH's profiles has installed.
type Profile struct {
	Name string
	// Listed is true if the profile depends on the plugin.
	Listed bool
	// Version is that of the plugin's files, and empty if they are missing.
	Version string
	// Rivals are the other plugins that look like memory plugins.
	Rivals []string
}

var rivalName = regexp.MustCompile(`(?i)memor(y|ies)|mnemo|engram|\bmem0?\b`)

// Profiles reads every profile that has been used. It does not start DSH.
func (d *DSH) Profiles() ([]Profile, error) {
	root := filepath.Join(d.home, "profiles")
	manifests, err := fs.Glob(os.DirFS(root), "*/package.json")
	var profiles []Profile
	for _, path := range manifests {
		dir := filepath.Join(root, filepath.Dir(path))
		own, errOwn := readManifest(dir)
		plugin, errPlugin := readManifest(filepath.Join(dir, "node_modules", dshPackage))
		if failed := errors.Join(errOwn, errPlugin); failed != nil {
			err = errors.Join(err, failed)
			continue
		}
		profiles = append(profiles, Profile{
			Name: filepath.Base(dir), Listed: own.Dependencies[dshPackage] != "", Version: plugin.Version,
			Rivals: slices.DeleteFunc(slices.Sorted(maps.Keys(own.Dependencies)), func(name string) bool { return !rivalName.MatchString(name) }),
		})
	}
	return profiles, err
}

type manifest struct {
	Version      string
	Dependencies map[string]string
}

// readManifest reads a folder's package.json, which may be missing.
func readManifest(dir string) (m manifest, err error) {
	path := filepath.Join(dir, "package.json")
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return m, fmt.Errorf("read %s: %w", path, err)
	}
	return m, nil
}
