package project

import (
	"os"
	"path/filepath"
	"slices"
)

// packageOf returns the nearest folder from dir up that has a manifest, relative to root. Root itself is none.
func packageOf(root, dir string) string {
	manifests := []string{
		"package.json", "deno.json", "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "Gemfile", "composer.json",
		"pom.xml", "build.gradle", "build.gradle.kts", "mix.exs", "pubspec.yaml", "Package.swift",
	}
	relative, err := filepath.Rel(root, dir)
	for ; err == nil && relative != "." && filepath.IsLocal(relative); relative = filepath.Dir(relative) {
		if slices.ContainsFunc(manifests, func(name string) bool {
			_, err := os.Stat(filepath.Join(root, relative, name))
			return err == nil
		}) {
			return filepath.ToSlash(relative)
		}
	}
	return ""
}
