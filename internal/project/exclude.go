package project

import (
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// excludedBy returns the first rule that fits one of a project's folders, its remote or one of its names, or "".
func excludedBy(rules, folders []string, remote string, names ...string) string {
	for _, rule := range rules {
		named := func(name string) bool { return name != "" && fits(strings.ToLower(rule), strings.ToLower(name)) }
		if slices.ContainsFunc(names, named) || coversFolder(rule, folders) || coversRemote(rule, remote) {
			return rule
		}
	}
	return ""
}

func coversFolder(rule string, folders []string) bool {
	pattern := expand(rule)
	if !filepath.IsAbs(pattern) && !strings.HasPrefix(pattern, "*") {
		return false
	}
	// Folders are known by their real paths, and the pattern may lead through links.
	matches, _ := filepath.Glob(pattern)
	patterns := []string{pattern}
	if wild := strings.IndexAny(pattern, "*?["); wild > 0 {
		fixed, _ := filepath.Split(pattern[:wild])
		patterns = append(patterns, filepath.Join(canonical(fixed), pattern[len(fixed):]))
	}
	if filepath.IsAbs(pattern) && slices.ContainsFunc(matches, func(match string) bool { return anyInside(folders, canonical(match)) }) {
		return true
	}
	for _, pattern := range patterns {
		// "*/private" is meant at any depth.
		if strings.HasPrefix(filepath.ToSlash(pattern), "*/") {
			pattern = "*" + pattern
		}
		if slices.ContainsFunc(folders, func(folder string) bool { return covers(folderParts(pattern), folderParts(folder)) }) {
			return true
		}
	}
	return false
}

func folderParts(folder string) []string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		folder = strings.ToLower(folder)
	}
	return strings.Split(strings.TrimSuffix(filepath.ToSlash(folder), "/"), "/")
}

// coversRemote lets "github.com/acme" exclude every repository of that owner.
func coversRemote(rule, remote string) bool {
	// In a URL, "?" would start the query.
	pattern := NormaliseRemote(strings.ReplaceAll(rule, "?", "[^\x00]"))
	return remote != "" && covers(strings.Split(pattern, "/"), strings.Split(remote, "/"))
}

// covers reports whether a pattern fits a path or one of its parents. "**" stands for any number of parts.
func covers(pattern, parts []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case pattern[0] == "**":
		return covers(pattern[1:], parts) || len(parts) > 0 && covers(pattern, parts[1:])
	}
	return len(parts) > 0 && fits(pattern[0], parts[0]) && covers(pattern[1:], parts[1:])
}

// fits also takes a pattern as it is spelt, since a folder may be called "[old]".
func fits(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched || pattern == name
}
