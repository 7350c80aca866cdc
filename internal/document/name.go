// Package document names the Markdown files that notes are imported from, and knows which of those
// files each agent reads by itself.
package document

import (
	"os"
	"path/filepath"
	"strings"
)

const homeMark = "~/"

// Name returns what a note's Documents call a file: its path from root, so that every clone of a
// project agrees, else from "~/", else its whole path. Root may be empty.
func Name(file, root string) string {
	file = filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file))
	if relative, ok := below(root, file); ok {
		return relative
	}
	if relative, ok := below(homeFolder(), file); ok {
		return homeMark + relative
	}
	return filepath.ToSlash(file)
}

// Path is the inverse of Name. It is empty for a project's file if root is.
func Path(name, root string) string {
	if relative, inHome := strings.CutPrefix(name, homeMark); inHome {
		name, root = relative, homeFolder()
	}
	switch name = filepath.FromSlash(name); {
	case filepath.IsAbs(name):
		return name
	case root == "":
		return ""
	}
	return filepath.Join(root, name)
}

// Within reports whether a named file lies in a folder or below it.
func Within(folder, name, root string) bool {
	_, ok := below(resolved(folder), Path(name, root))
	return ok
}

// InProject reports whether a name is a path from a project's top folder.
func InProject(name string) bool {
	return !strings.HasPrefix(name, homeMark) && !strings.HasPrefix(name, "/") && !filepath.IsAbs(name)
}

func below(folder, file string) (string, bool) {
	relative, err := filepath.Rel(folder, file)
	return filepath.ToSlash(relative), folder != "" && err == nil && filepath.IsLocal(relative)
}

// homeFolder is empty for a user who has none.
func homeFolder() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return resolved(home)
}

// resolved follows links, as a project's top folder does. A folder that is gone stays as it is.
func resolved(folder string) string {
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		return target
	}
	return folder
}
