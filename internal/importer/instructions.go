package importer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bowhead/internal/document"
	"bowhead/internal/memory"
)

const cursorRulesFile = ".cursorrules"

// instructionPaths returns where a workspace keeps its instructions.
func instructionPaths() (paths []string) {
	for _, kind := range document.Kinds() {
		paths = append(paths, kind.Path)
	}
	return paths
}

// instructionKind returns the kind of the file being read, or nil if it holds plain notes.
func (r *reader) instructionKind() *document.Instructions {
	name := filepath.ToSlash(r.absolutePath())
	if r.extension() == ".mdc" { // One of Cursor's rules, wherever it was copied to.
		name = ".cursor/rules/" + filepath.Base(r.Path)
	}
	kind, _ := document.KindOf(name)
	return kind
}

// subfolder returns the part of the caller's project that the instructions being read are about, if not all of it.
func (r *reader) subfolder() string {
	if r.detached {
		return ""
	}
	name := document.Name(r.absolutePath(), r.Here.Root)
	// A hidden folder, such as .codex, is an agent's and no part of the work.
	if _, folder := document.KindOf(name); document.InProject(name) && !strings.HasPrefix(folder, ".") {
		return folder
	}
	return ""
}

// applyInstructions makes rules of a file's notes, and heads them with the files that they are for.
func (o *outline) applyInstructions(f *document.Instructions, matter *record, base *Entry) {
	if folder := o.subfolder(); folder != "" {
		o.headings = append(o.headings, heading{depthFile, shortened("In " + folder)})
	}
	var globs []string
	always := matter.flag("alwaysApply")
	if f.Globs != "" && !always {
		globs = globsIn(matter, f.Globs)
	}
	if len(globs) > 0 {
		o.headings = append(o.headings, heading{depthFile, shortened("For " + strings.Join(globs, ", "))})
	}
	// YAML's "|" and ">" only announce a text on the lines below.
	base.Title = cmp.Or(base.Title, strings.TrimLeft(matter.text("description"), "|>-"))
	if always || len(globs) > 0 || !f.OnRequest {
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
