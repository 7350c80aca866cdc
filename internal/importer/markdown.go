package importer

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bowhead/internal/exporter"
)

func markdownImporter() importer {
	extensions := []string{".md", ".markdown", ".mdc"}
	return importer{
		format: Markdown, extensions: extensions,
		isFile: func(r *reader, head []byte) bool {
			if slices.Contains(extensions, r.extension()) || r.extension() == cursorRulesFile {
				return true
			}
			return !strings.Contains(r.extension(), "json") && markdownStart().Match(head)
		},
		readFile: readMarkdown, inWorkspace: instructionPaths(), onMachine: claudeNotes,
	}
}

// markdownStart is a first line that is a heading, a list's item or the start of front matter.
var markdownStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:#{1,6}|[-*+•]|\d{1,9}[.)]|---)(?:\s|$))`)
})

// readMarkdown reads notes that people and agents keep by hand.
func readMarkdown(_ context.Context, r *reader, text io.Reader) error {
	lines, err := r.markdownLines(text)
	if err != nil {
		return err
	}
	base, err := r.markdownBase()
	if err != nil {
		return err
	}
	r.markdown = r.markdownFile(base.Place)
	start := max(0, slices.IndexFunc(lines, func(line string) bool { return line != "" }))
	matter, body := frontMatter(lines, start, r.Zone)
	if matter == nil {
		matter = newRecord(nil, r.Zone)
	}
	o := outline{reader: r, meow: strings.HasPrefix(strings.ToLower(filepath.Base(r.Path)), "project.md")}
	file := r.instructionKind()
	if file == nil && (matter.has("id") || matter.has("name") && matter.has("description")) {
		return r.readMatterNotes(lines, start, base)
	}
	applyMatter(matter, &base)
	if file != nil {
		o.applyInstructions(file, matter, &base)
	}
	if matter.err != nil {
		return failAt(r.Path, lineAt(start+1), matter.err)
	}
	if base.Title != "" {
		o.headings = append(o.headings, heading{depth: 1, title: shortened(base.Title)})
	}
	base.Title = ""
	o.base, o.section = base, base
	clear(lines[:body])
	o.read(lines)
	return nil
}

func (r *reader) markdownLines(text io.Reader) ([]string, error) {
	data, err := r.readAll(text)
	if err != nil {
		return nil, err
	}
	if err := r.checkText(node{raw: data, line: 1}); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte(exporter.MarkdownMark)) {
		return nil, r.unrecognised(`Bowhead's Markdown export is for reading; import the JSON Lines that "bowhead export" writes`)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t") // Editors add and strip these, and the note stays the same.
		if nesting(lines[i]) > maxNesting {
			return nil, r.damaged(lineAt(i+1), "lists and quotes are nested more than %d deep; flatten them", maxNesting)
		}
	}
	return lines, nil
}

// markdownBase returns what every note of the file has, and above all where it lands.
func (r *reader) markdownBase() (base Entry, err error) {
	base.Importance = defaultImportance
	if folder := r.claudeProjectFolder(); folder != "" {
		// Claude Code shows even a note about the user in one project alone.
		base.Scope = projectScope
		base.Place, err = r.claudePlace(folder)
		return base, err
	}
	base.Place, err = r.placeOf(r.meowWorkspace())
	return base, err
}

// addItem keeps a note of a Markdown file.
func (r *reader) addItem(e Entry) {
	if e.Scope == "" && e.Level.GlobalByDefault() {
		e.Place = nil
	}
	r.add(e)
}
