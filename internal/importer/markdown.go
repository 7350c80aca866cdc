package importer

import (
	"bytes"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"bowhead/internal/exporter"
	"bowhead/internal/memory"
)

var (
	headingPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ {0,3}(#{1,6})\s+(.*?)[\s#]*$`) })
	bulletPattern  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-*+•]|\d{1,9}[.)])(?:\s+(?:\[([ xX])\]\s+)?|$)`)
	})
	// categoryPattern is the end of a heading in meow's PROJECT.md.
	categoryPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\s*[(（](fact|mistake|preference|user_said|lesson|detail)[)）]$`)
	})
)

func startsLikeMarkdown(head []byte) bool {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return headingPattern().Match(line) || len(line) > 0 && bulletPattern().Match(line) || string(bytes.TrimSpace(line)) == "---"
}

// readMarkdown reads notes that people and agents keep by hand.
func (r *reader) readMarkdown(text io.Reader) error {
	r.Format = Markdown
	data, err := r.readAll(text)
	if err != nil {
		return err
	}
	if err := r.checkText(node{raw: data, line: 1}); err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte(exporter.MarkdownMark)) {
		return r.unrecognised(`Bowhead's Markdown export is for reading; import the JSON Lines that "bowhead export" writes`)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t") // Editors add and strip these, and the note stays the same.
	}
	var base Entry
	base.Importance = defaultImportance
	if base.Place, err = r.placeOf(r.meowWorkspace()); err != nil {
		return err
	}
	start := 0
	for start < len(lines) && strings.TrimSpace(lines[start]) == "" {
		start++
	}
	if matter, body := frontMatter(lines, start, r.Zone); matter != nil {
		if matter.has("id") || matter.has("name") && matter.has("description") {
			return r.readMatterNotes(lines, start, base)
		}
		if applyMatter(matter, &base); matter.err != nil {
			return failAt(r.Path, lineAt(start+1), matter.err)
		}
		base.Title, start = "", body
	}
	o := outline{reader: r, base: base, section: base, meow: strings.HasPrefix(strings.ToLower(filepath.Base(r.Path)), "project.md")}
	o.read(lines, start)
	return nil
}

// outline cuts a document into notes: each item of a list, with all that is nested under it, and
// each paragraph. A code block stays with the text before it, and so does what a colon introduces.
type outline struct {
	*reader
	// base is what every note of the file has, and section what those under this heading have.
	base, section Entry
	meow          bool
	headings      int

	// note is the entry being read, and lines are its lines so far.
	note  Entry
	lines []string
	// indent is the column of the open item's marker, or -1 in a paragraph; width is where its text starts.
	indent, width int
	// introduced is true while a paragraph that ended in a colon takes in its list.
	introduced bool
}

func (o *outline) read(lines []string, start int) {
	afterBlank := true
	for i := start; i < len(lines); i++ {
		line := lines[i]
		text := strings.TrimSpace(line)
		indent := indentOf(line)
		open := len(o.lines) > 0
		nested := open && (o.indent >= 0 || o.introduced) && indent >= o.indent+2
		switch bullet := bulletPattern().FindStringSubmatch(text); {
		case text == "":
			o.extend("")
		case strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~"):
			i = o.fence(lines, i)
		case nested:
			o.extend(line)
		case strings.HasPrefix(text, "<!--"):
			for i < len(lines)-1 && !strings.Contains(lines[i], "-->") {
				i++
			}
		case headingPattern().MatchString(line):
			match := headingPattern().FindStringSubmatch(line)
			o.heading(match[2], len(match[1]))
		case isRule(text) && len(o.lines) == 1 && o.indent < 0 && !afterBlank && strings.Trim(text, "=-") == "":
			title := o.lines[0] // The rule underlines a heading.
			o.lines = nil
			o.heading(title, 1+strings.Count(text[:1], "-"))
		case isRule(text):
			o.flush()
		case bullet != nil && open && o.indent < 0 && (o.introduced || o.endsInColon()):
			o.introduced = true
			o.extend(line)
		case bullet != nil:
			o.begin(i, indent, indent+len(bullet[0]))
			o.lines = []string{text[len(bullet[0]):]}
			o.task(bullet[1])
		case o.meow && o.headings <= 1 && text[0] == '>': // meow's own remark on the file.
		case open && (!afterBlank || o.indent < 0 && o.endsInColon()):
			o.extend(line)
		default:
			o.begin(i, -1, 0)
			o.lines = []string{text}
		}
		afterBlank = text == ""
	}
	o.flush()
}

func indentOf(line string) int {
	space := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(space) + 3*strings.Count(space, "\t")
}

func isRule(text string) bool {
	marks := strings.ReplaceAll(text, " ", "")
	return len(marks) >= 3 && strings.Contains("-*_=", marks[:1]) && strings.Trim(marks, marks[:1]) == ""
}

func (o *outline) begin(index, indent, width int) {
	o.flush()
	o.note, o.indent, o.width, o.introduced = o.section, indent, width, false
	o.note.Where = lineAt(index + 1)
}

// extend adds a line to the open note, without the indentation that its item gives it.
func (o *outline) extend(line string) {
	if len(o.lines) == 0 || line == "" && o.lines[len(o.lines)-1] == "" {
		return
	}
	o.lines = append(o.lines, o.dedent(line))
}

func (o *outline) dedent(line string) string {
	margin := len(line) - len(strings.TrimLeft(line, " "))
	return strings.TrimRight(line[min(margin, o.width):], " \t")
}

// fence adds the code block that opens at index, and returns the index of its last line.
func (o *outline) fence(lines []string, index int) int {
	if len(o.lines) == 0 {
		o.begin(index, -1, 0)
	}
	opening := strings.TrimSpace(lines[index])
	marks := opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))]
	o.lines = append(o.lines, o.dedent(lines[index]))
	if strings.Contains(opening[len(marks):], marks) { // It closes on the same line.
		return index
	}
	for index++; index < len(lines); index++ {
		o.lines = append(o.lines, o.dedent(lines[index]))
		if text := strings.TrimSpace(lines[index]); strings.HasPrefix(text, marks) && strings.Trim(text, marks[:1]) == "" {
			break
		}
	}
	return index
}

func (o *outline) endsInColon() bool {
	last := o.lines[len(o.lines)-1]
	if last == "" && len(o.lines) > 1 {
		last = o.lines[len(o.lines)-2]
	}
	last = strings.TrimRight(last, "* ")
	return strings.HasSuffix(last, ":") || strings.HasSuffix(last, "：")
}

// task makes a to-do of an item that has a check box.
func (o *outline) task(box string) {
	if box == "" {
		return
	}
	o.note.Level, o.note.Subcategory = memory.LevelProject, "todo"
	if box != " " {
		o.note.Status = memory.StatusStale
	}
}

func (o *outline) flush() {
	if o.note.Content = strings.TrimSpace(strings.Join(o.lines, "\n")); o.note.Content != "" {
		if o.note.Level.GlobalByDefault() {
			o.note.Place = nil
		}
		o.add(o.note)
	}
	o.lines = nil
}

// heading starts a section, whose notes take its title as a tag, or the level that meow gave it.
func (o *outline) heading(title string, depth int) {
	o.flush()
	o.section = o.base
	o.headings++
	match := categoryPattern().FindStringSubmatch(title)
	if match == nil {
		// The document's own title says nothing about a note.
		if isTitle := depth == 1 && o.headings == 1; !isTitle && title != "" && len(title) <= memory.MaxName {
			o.section.Tags = append([]string{strings.Trim(title, "*_`: ")}, o.base.Tags...)
		}
		return
	}
	switch strings.ToLower(match[1]) {
	case "mistake":
		o.section.Level, o.section.Corrected = memory.LevelLesson, true
	case "lesson":
		o.section.Level = memory.LevelLesson
	case "preference":
		o.section.Level = memory.LevelUser
	case "user_said":
		o.section.Level, o.section.Subcategory = memory.LevelProject, "quotes"
	case "detail":
		o.section.Level = memory.LevelProject
	}
}
