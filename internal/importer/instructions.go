package importer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

const cursorRulesFile = ".cursorrules"

// instructionFile is a kind of file in which people write instructions for agents.
type instructionFile struct {
	// name is the file's name, or the folder that holds such files.
	name string
	// globs is the field of its front matter that narrows it to some files.
	globs string
	// onRequest is true if a file holds for all work only where its front matter says so.
	onRequest bool
}

func instructionFiles() []instructionFile {
	return []instructionFile{
		{name: "CLAUDE.md"},
		{name: "CLAUDE.local.md"},
		{name: "AGENTS.md"},
		{name: "AGENTS.local.md"},
		{name: "AGENTS.override.md"},
		{name: "GEMINI.md"},
		{name: cursorRulesFile},
		{name: ".claude/rules", globs: "paths"},
		{name: ".cursor/rules", globs: "globs", onRequest: true},
	}
}

// instructionPaths returns where a workspace keeps its instructions.
func instructionPaths() []string {
	paths := []string{".claude/CLAUDE.md"}
	for _, file := range instructionFiles() {
		paths = append(paths, file.name)
	}
	return paths
}

// instructionFile returns the kind of the file being read, or nil if it holds plain notes.
func (r *reader) instructionFile() *instructionFile {
	path := filepath.ToSlash(r.absolutePath())
	for _, file := range instructionFiles() {
		if strings.EqualFold(filepath.Base(r.Path), file.name) || file.globs != "" && strings.Contains(path, "/"+file.name+"/") ||
			file.onRequest && r.extension() == ".mdc" {
			return &file
		}
	}
	return nil
}

// apply makes rules of a file's notes, and heads them with the files that they are for.
func (f instructionFile) apply(matter *record, base *Entry, o *outline) {
	var globs []string
	always := matter.flag("alwaysApply")
	if f.globs != "" && !always {
		globs = globsIn(matter, f.globs)
	}
	if len(globs) > 0 {
		o.headings = append(o.headings, heading{depthFile, shortened("For " + strings.Join(globs, ", "))})
	}
	// YAML's "|" and ">" only announce a text on the lines below.
	base.Title = cmp.Or(base.Title, strings.TrimLeft(matter.text("description"), "|>-"))
	if always || len(globs) > 0 || !f.onRequest {
		// A file has many rules, and those that the user gave one by one come before them.
		base.Level, base.Importance = memory.LevelRules, 0
	}
}

// globsIn reads a list, or a text in which commas part the patterns, except those inside {a,b}.
func globsIn(matter *record, field string) (globs []string) {
	text, isText := matter.fields[field].(string)
	if !isText {
		return matter.list(field)
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	var open []string
	depth := 0
	for part := range strings.SplitSeq(text, ",") {
		open = append(open, part)
		depth += strings.Count(part, "{") - strings.Count(part, "}")
		if depth <= 0 {
			globs, open = append(globs, strings.Trim(strings.Join(open, ","), `"' `)), nil
		}
	}
	if len(open) > 0 {
		matter.fail(field, "opens a { that it does not close; correct the pattern")
	}
	return slices.DeleteFunc(globs, func(glob string) bool { return glob == "" })
}
