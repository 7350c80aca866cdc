package exporter

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"bowhead/internal/memory"
)

// MarkdownMark starts a Markdown export. An import refuses such a file, whose superseded and
// trashed notes would come back as current ones.
const MarkdownMark = "<!-- Exported by Bowhead for reading. To move memories, export JSON Lines. -->"

// document writes Markdown. Its writer keeps the first error and returns it from every later call.
type document struct {
	out     *bufio.Writer
	zone    *time.Location
	scope   memory.Scope
	section string
}

func newDocument(out *bufio.Writer, zone *time.Location) *document {
	fmt.Fprintln(out, MarkdownMark)
	return &document{out: out, zone: zone}
}

func (d *document) write(p memory.Portable) error {
	if p.Scope != d.scope {
		d.scope, d.section = p.Scope, ""
		title := "Every project"
		if p.Project != nil {
			title = "Project " + inline(p.Project.Name)
		}
		fmt.Fprintf(d.out, "\n# %s\n", title)
	}
	if section := sectionOf(&p.Memory); section != d.section {
		d.section = section
		fmt.Fprintf(d.out, "\n## %s\n", section)
	}
	fmt.Fprintf(d.out, "\n%s\n\n", strings.Join(d.details(&p.Memory), " · "))
	_, err := d.out.WriteString(quoted(p.Content))
	return err
}

// grouped orders memories for reading: global ones first, then by project, level and conversation.
func grouped(memories Memories) Memories {
	return func(visit func(memory.Portable) error) error {
		var all []*memory.Portable
		if err := memories(func(p memory.Portable) error { all = append(all, &p); return nil }); err != nil {
			return err
		}
		levels, global := memory.Levels(), &memory.Project{}
		slices.SortStableFunc(all, func(a, b *memory.Portable) int {
			order := cmp.Or(
				cmp.Compare(cmp.Or(a.Project, global).Name, cmp.Or(b.Project, global).Name), cmp.Compare(a.Scope, b.Scope),
				cmp.Compare(slices.Index(levels, a.Level), slices.Index(levels, b.Level)))
			if order == 0 && a.IsTurn() {
				order = cmp.Or(cmp.Compare(a.Session, b.Session), cmp.Compare(a.Position, b.Position))
			}
			return cmp.Or(order, a.CreatedAt.Compare(b.CreatedAt))
		})
		for _, p := range all {
			if err := visit(*p); err != nil {
				return err
			}
		}
		return nil
	}
}

func sectionOf(m *memory.Memory) string {
	if m.IsTurn() {
		return strings.TrimSpace("Conversation " + inline(m.Session))
	}
	return map[memory.Level]string{
		memory.LevelSoul: "Soul", memory.LevelUser: "User", memory.LevelRules: "Rules", memory.LevelProject: "Project",
		memory.LevelFact: "Facts", memory.LevelLesson: "Lessons", memory.LevelTopic: "Topics",
	}[m.Level]
}

// details is the line above a memory's text.
func (d *document) details(m *memory.Memory) []string {
	details := []string{"**" + m.CreatedAt.In(d.zone).Format("2006-01-02 15:04") + "**"}
	add := func(label, value string) {
		if value != "" {
			details = append(details, label+inline(value))
		}
	}
	add("", cmp.Or(m.Speaker, m.Title))
	if m.Status != memory.StatusActive {
		add("", string(m.Status))
	}
	add("replaced by ", m.SupersededBy)
	if m.Pinned {
		add("", "pinned")
	}
	add("", m.Subcategory)
	add("goal: ", m.Goal)
	add("key: ", m.Key)
	add("labels: ", strings.Join(m.Labels, ", "))
	add("tags: ", strings.Join(m.Tags, ", "))
	add("id ", m.ID)
	return details
}

// quoted sets a memory's text apart, so that it cannot add a heading, a link or HTML to the page.
// One plain line is a quotation; anything else is a code block, which keeps every character.
func quoted(text string) string {
	text = visible(strings.ReplaceAll(text, "\r\n", "\n"))
	first := []rune(text + " ")[0]
	if unicode.IsLetter(first) && !strings.ContainsAny(text, "\n\t") {
		return "> " + inline(text) + "\n"
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// inline escapes text for the middle of a line.
func inline(text string) string {
	var out strings.Builder
	for _, c := range visible(text) {
		switch {
		case c == '\n' || c == '\t':
			c = ' '
		case strings.ContainsRune("\\`*_[]<>&#~$", c):
			out.WriteByte('\\')
		}
		out.WriteRune(c)
	}
	return out.String()
}

// visible replaces the control characters that could drive a terminal.
func visible(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' {
			return unicode.ReplacementChar
		}
		return c
	}, text)
}
