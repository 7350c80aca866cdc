package project

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// excludedBy returns the first rule that fits one of a project's folders, its remote or one of its names, or "".
func excludedBy(rules, folders []string, remote string, names ...string) string {
	for _, rule := range rules {
		for _, pattern := range spellings(strings.TrimSpace(rule)) {
			named := func(name string) bool { return name != "" && fits(strings.ToLower(pattern), strings.ToLower(name)) }
			if slices.ContainsFunc(names, named) || coversFolder(pattern, folders) || coversRemote(pattern, remote) {
				return rule
			}
		}
	}
	return ""
}

// maxSpellings bounds what the braces of one rule multiply to.
const maxSpellings = 1024

// spellings returns a rule as it is written, and as a shell would read its variables, {a,b} and [!a].
func spellings(rule string) []string {
	read := os.Expand(strings.ReplaceAll(rule, "[!", "[^"), func(name string) string { return cmp.Or(os.Getenv(name), "$"+name) })
	all := slices.Compact([]string{rule, read})
	for i := len(all) - 1; i < len(all) && len(all) < maxSpellings; i++ {
		before, after, closed := strings.Cut(all[i], "}")
		if open := strings.LastIndexByte(before, '{'); closed && open >= 0 {
			for choice := range strings.SplitSeq(before[open+1:], ",") {
				all = append(all, before[:open]+choice+after)
			}
		}
	}
	return all
}

func coversFolder(rule string, folders []string) bool {
	pattern := expand(rule)
	if !filepath.IsAbs(pattern) {
		// "clients/*" and "*-private" are meant at any depth. A plain name is a project's.
		parts := append([]string{"**"}, folderParts(filepath.Clean(pattern))...)
		return (len(parts) > 2 || strings.HasPrefix(pattern, "*")) &&
			slices.ContainsFunc(folders, func(folder string) bool { return covers(parts, folderParts(folder)) })
	}
	// Folders are known by their real paths, and the pattern may lead through links.
	matches, _ := filepath.Glob(pattern)
	patterns := []string{pattern}
	if wild := strings.IndexAny(pattern, "*?["); wild > 0 {
		fixed, _ := filepath.Split(pattern[:wild])
		patterns = append(patterns, filepath.Join(canonical(fixed), pattern[len(fixed):]))
	}
	if slices.ContainsFunc(matches, func(match string) bool { return anyInside(folders, canonical(match)) }) {
		return true
	}
	for _, pattern := range patterns {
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
	wanted, parts := strings.Split(pattern, "/"), strings.Split(remote, "/")
	// "acme/*" leaves the host out.
	return remote != "" && (covers(wanted, parts) || len(wanted) > 1 && covers(wanted, parts[1:]))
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
