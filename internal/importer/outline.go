package importer

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"

	"bowhead/internal/memory"
)

var (
	// markPattern starts an item, with its check box if it has one.
	markPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s*(?:\[([ xX])\]\s+)?`) })
	// boldPattern is a line in bold or italics, which people write in place of a heading.
	boldPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\*{1,3}([^*\n]+)\*{1,3}|_{1,3}([^_\n]+)_{1,3})[:：]?$`)
	})
	// htmlHeadingPattern is a heading in HTML.
	htmlHeadingPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<h([1-6])[^>]*>([^<\n]+)</h[1-6]>$`) })
	// leadInPattern is in a sentence that is about what comes next.
	leadInPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:following|follows|below|these)\b|以下|如下|下列`)
	})
	// includePattern is lines such as "@AGENTS.md", which tell an agent to read another file.
	includePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:@[\w~./-]*\.\w+\s*)+$`) })
	// categoryPattern is the end of a heading in meow's PROJECT.md.
	categoryPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\s*[(（](fact|mistake|preference|user_said|lesson|detail)[)）]$`)
	})
)

// Markdown's own headings have the depths 1 to 6.
const (
	// depthFile is that of a heading over the whole file.
	depthFile = 0
	// depthInformal is that of a line in bold, or of a tag around a long stretch.
	depthInformal = 7
)

type heading struct {
	depth int
	title string
}

// outline cuts a document into notes: each item of a list, with all that is nested under it, and
// each paragraph. Code stays with the text before it, and so does what a colon introduces.
// A note starts with the headings above it, since "Force-push" under "Never do" is not advice.
type outline struct {
	*reader
	// base is what every note of the file has, and section what those under this heading have.
	base, section Entry
	headings      []heading
	// sections counts the headings so far.
	sections int
	meow     bool

	// note is the entry being read, and lines are its lines so far.
	note  Entry
	lines []string
	// indent is the column of the open item's mark, or -1 in a paragraph; width is where its text starts.
	indent, width int
	// list is the list that the open note has introduced, and takes in whole.
	list ast.Node
}

func (o *outline) read(lines []string) {
	for _, b := range blocks(lines) {
		text := strings.TrimSpace(strings.Join(b.lines, "\n"))
		open := len(o.lines) > 0
		switch kind := b.Kind(); {
		case kind == ast.KindHeading:
			o.readHeading(b)
		case kind == ast.KindThematicBreak:
			o.flush()
			o.leave(depthInformal)
		case kind == ast.KindHTMLBlock && strings.HasPrefix(text, "<!--"), includePattern().MatchString(text):
		case kind == ast.KindBlockquote && o.meow && o.sections <= 1: // meow's own remark on the file.
		case kind == ast.KindHTMLBlock && loneTag().MatchString(text):
			o.readLoneTag(loneTag().FindStringSubmatch(text))
		case informalTitle(b, text) != "":
			o.enter(informalTitle(b, text), depthInformal)
		case htmlHeadingPattern().MatchString(text):
			match := htmlHeadingPattern().FindStringSubmatch(text)
			o.enter(match[2], int(match[1][0]-'0'))
		case open && o.takesIn(b):
			o.extend(b.lines)
		case kind == ast.KindListItem:
			o.beginItem(b)
		default:
			o.begin(b.line, b.lines)
		}
	}
	o.flush()
}

// informalTitle returns the words of a paragraph that stands for a heading, or "". Italics do only over a list.
func informalTitle(b block, text string) string {
	match, next := boldPattern().FindStringSubmatch(text), b.NextSibling()
	if match == nil || b.Kind() != ast.KindParagraph || next == nil || next.Kind() == ast.KindHeading {
		return ""
	}
	title := match[1] + match[2]
	if strings.ContainsAny(title, ".!。！") || next.Kind() != ast.KindList && text[0] != text[1] {
		return ""
	}
	return title
}

// takesIn reports whether a block belongs to the open note.
func (o *outline) takesIn(b block) bool {
	adjacent := o.lines[len(o.lines)-1] != ""
	switch {
	case b.Kind() == ast.KindCodeBlock:
		return true
	case o.indent >= 0 && indentOf(b.lines[0]) >= o.indent+2: // People indent by two under "1." too, where CommonMark wants three.
		return true
	case b.Kind() == ast.KindListItem:
		startsList := b.PreviousSibling() == nil
		if startsList && (o.endsInColon() || o.indent < 0 && o.list == nil && o.isLabel()) {
			o.list = b.Parent()
		}
		return o.list == b.Parent()
	}
	return o.indent < 0 && o.endsInColon() || adjacent && b.Kind() != ast.KindParagraph && b.PreviousSibling().Kind() != ast.KindHTMLBlock
}

func (o *outline) lastLine() string {
	for _, line := range slices.Backward(o.lines) {
		if line != "" {
			return strings.TrimRight(line, "*_ ")
		}
	}
	return ""
}

func (o *outline) endsInColon() bool {
	return strings.HasSuffix(o.lastLine(), ":") || strings.HasSuffix(o.lastLine(), "：")
}

// isLabel reports whether the open note ends in what a list under it cannot do without: a line that is
// no sentence, such as "Never do", or a sentence that points to the list.
func (o *outline) isLabel() bool {
	line := o.lastLine()
	if lastSentence := line[strings.LastIndex(line, ". ")+1:]; leadInPattern().MatchString(lastSentence) ||
		strings.HasPrefix(line, "**") && !strings.ContainsAny(line[2:], "*.!。！") {
		return true
	}
	return line == strings.TrimRight(o.lines[0], "*_ ") && line == strings.TrimRight(line, ".!。！>`)")
}

func indentOf(line string) int {
	space := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(space) + 3*strings.Count(space, "\t")
}

func (o *outline) begin(index int, lines []string) {
	o.flush()
	o.note, o.indent, o.width, o.list = o.section, -1, 0, nil
	o.note.Where = lineAt(index + 1)
	o.lines = slices.Clone(lines)
}

// beginItem also makes a to-do of an item that has a check box.
func (o *outline) beginItem(b block) {
	first := mended(b.lines[0])
	mark := markPattern().FindStringSubmatch(first)
	if mark == nil {
		o.begin(b.line, b.lines)
		return
	}
	o.begin(b.line, []string{first[len(mark[0]):]})
	o.indent, o.width = indentOf(b.lines[0]), b.Node.(*ast.ListItem).Offset()
	o.extend(b.lines[1:])
	if box := mark[1]; box != "" {
		o.note.Level, o.note.Subcategory = memory.LevelProject, "todo"
		if box != " " {
			o.note.Status = memory.StatusStale
		}
	}
}

// extend adds lines to the open note, without the indentation that its item gives them.
func (o *outline) extend(lines []string) {
	for _, line := range lines {
		margin := len(line) - len(strings.TrimLeft(line, " "))
		o.lines = append(o.lines, line[min(margin, o.width):])
	}
}

func (o *outline) flush() {
	text := strings.Trim(strings.Join(o.lines, "\n"), "\n")
	o.lines = nil
	if strings.TrimSpace(text) == "" || o.pointsToNote(text) {
		return
	}
	var titles []string
	for _, h := range o.headings {
		titles = append(titles, h.title)
	}
	if indentOf(text) < 4 {
		text = strings.TrimSpace(text)
	}
	o.note.Bare = strings.TrimSpace(text)
	switch path := strings.Join(titles, " > "); {
	case path == "":
		o.note.Content = text
	case strings.ContainsAny(text[:1], " \t<|>") || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~"):
		o.note.Content = path + ":\n" + text // Code, tags and tables need a line of their own.
	default:
		o.note.Content = path + ": " + text
	}
	o.addItem(o.note)
}

func (o *outline) readHeading(b block) {
	h := b.Node.(*ast.Heading)
	if h.HeadingKind == ast.HeadingKindATX {
		title := strings.TrimLeft(strings.TrimSpace(mended(b.lines[0])), "#")
		if bare := strings.TrimRight(title, "#"); strings.HasSuffix(bare, " ") { // Not the end of "C#".
			title = bare
		}
		o.enter(title, h.Level)
		return
	}
	// Prose with a ruler right under it is a heading to CommonMark, but not to its writer.
	if lines := b.lines[:len(h.Source())]; len(lines) > 1 || strings.HasSuffix(lines[0], ".") || strings.HasSuffix(lines[0], "。") {
		o.begin(b.line, lines)
		o.flush()
		return
	}
	o.enter(b.lines[0], h.Level)
}

func (o *outline) readLoneTag(match []string) {
	switch closes, name := match[1] != "", match[2]; {
	case closes:
		o.flush()
		o.leave(depthInformal)
	case name != "br" && name != "hr":
		o.enter(name, depthInformal)
	}
}

// leave ends the sections of this depth and deeper.
func (o *outline) leave(depth int) {
	o.headings = slices.DeleteFunc(o.headings, func(h heading) bool { return h.depth >= depth })
}

// enter starts a section, whose notes also take its title as a tag, or the level that meow gave it.
func (o *outline) enter(title string, depth int) {
	o.flush()
	o.leave(depth)
	o.section = o.base
	o.sections++
	title = strings.TrimRight(strings.Trim(strings.ReplaceAll(title, "**", ""), " \t"), ":： ")
	if match := categoryPattern().FindStringSubmatch(title); match != nil {
		applyCategory(strings.ToLower(match[1]), &o.section)
		return
	}
	isTitle := depth == 1 && o.sections == 1
	if title == "" || isTitle && o.namesFile(title) {
		return
	}
	o.headings = append(o.headings, heading{depth, shortened(title)})
	if tag := strings.Trim(title, "*_` "); !isTitle && tag != "" && len(tag) <= memory.MaxName {
		o.section.Tags = append([]string{tag}, o.base.Tags...)
	}
}

// namesFile reports whether a title is a file's name, which says nothing about a note.
func (o *outline) namesFile(title string) bool {
	title = strings.ToLower(title)
	return strings.HasSuffix(title, ".md") && !strings.Contains(title, " ") || title == "memory" && strings.EqualFold(filepath.Base(o.Path), "MEMORY.md")
}

// shortened bounds a heading, which every note under it repeats.
func shortened(title string) string {
	if len(title) <= memory.MaxName {
		return title
	}
	return strings.ToValidUTF8(title[:memory.MaxName], "") + "…"
}

func applyCategory(category string, e *Entry) {
	switch category {
	case "mistake":
		e.Level, e.Corrected = memory.LevelLesson, true
	case "lesson":
		e.Level = memory.LevelLesson
	case "preference":
		e.Level = memory.LevelUser
	case "user_said":
		e.Level, e.Subcategory = memory.LevelProject, "quotes"
	case "detail":
		e.Level = memory.LevelProject
	}
}
