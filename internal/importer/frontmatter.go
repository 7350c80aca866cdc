package importer

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"bowhead/internal/memory"
)

// maxMatterLines bounds a block of front matter.
const maxMatterLines = 200

var matterFieldPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*([\w-]+):(?:\s+(.*))?$`) })

// frontMatter reads the "name: value" lines between the "---" at index and the next, and returns
// the index after them. It returns nil if there is no such block. Agents write these blocks
// without quoting, so many are not YAML.
func frontMatter(lines []string, index int, zone *time.Location) (*record, int) {
	if index >= len(lines) || strings.TrimSpace(lines[index]) != "---" {
		return nil, index
	}
	fields, last := map[string]any{}, ""
	for i := index + 1; i < min(len(lines), index+maxMatterLines); i++ {
		text := strings.TrimSpace(lines[i])
		match := matterFieldPattern().FindStringSubmatch(strings.TrimRight(lines[i], " \t"))
		switch {
		case text == "---" && last != "":
			return newRecord(fields, zone), i + 1
		case match != nil:
			last, fields[match[1]] = match[1], unquote(match[2])
		case text == "" || text[0] == '#':
		case last == "":
			return nil, index
		case isOpenList(fields[last]):
			fields[last] = fields[last].(string) + uncommented(text)
		case strings.HasPrefix(text, "- "):
			items, _ := fields[last].([]any)
			fields[last] = append(items, unquote(text[2:]))
		case indentOf(lines[i]) == 0:
			return nil, index
		}
	}
	return nil, index
}

// isOpenList reports whether a value is a list in brackets that goes on in the next line.
func isOpenList(value any) bool {
	text, _ := value.(string)
	return strings.HasPrefix(text, "[") && strings.Count(text, "[") > strings.Count(text, "]")
}

// uncommented cuts a comment off. Only after a bracket or a quote is "#" surely a comment's.
func uncommented(value string) string {
	if end := strings.LastIndex(value, " #"); end > 0 && strings.ContainsAny(value[:1], `[]"'`) && !strings.ContainsAny(value[end:], `]"'`) {
		return strings.TrimSpace(value[:end])
	}
	return value
}

func unquote(value string) string {
	value = uncommented(value)
	if len(value) >= 2 && strings.Contains(`"'`, value[:1]) && value[0] == value[len(value)-1] {
		return value[1 : len(value)-1]
	}
	if value == "null" || value == "None" || value == "~" {
		return ""
	}
	return value
}

// readMatterNotes reads a file in which each block of front matter starts one note: the export of
// mem0's coding plugin, or one of the files that a coding agent keeps beside its MEMORY.md.
func (r *reader) readMatterNotes(lines []string, start int, base Entry) error {
	for start < len(lines) {
		matter, body := frontMatter(lines, start, r.Zone)
		end := body
		for ; end < len(lines); end++ {
			if next, _ := frontMatter(lines, end, r.Zone); next != nil && next.has("id") {
				break
			}
		}
		e := base
		e.ID, e.Where = matter.text("id"), lineAt(start+1)
		e.Content = strings.TrimSpace(strings.Join(lines[body:end], "\n"))
		applyMatter(matter, &e)
		if matter.err != nil {
			return failAt(r.Path, e.Where, matter.err)
		}
		r.addItem(e)
		start = end
	}
	return nil
}

func applyMatter(matter *record, e *Entry) {
	e.Title = matter.text("title", "name")
	e.CreatedAt, e.UpdatedAt = matter.time("created_at", "created", "date"), matter.time("updated_at", "updated")
	e.Tags = append(matter.list("tags"), matter.list("categories")...)
	e.Keywords = matter.list("files")
	switch kind := matter.text("type"); strings.ToLower(kind) {
	case "":
	case "user":
		e.Level = memory.LevelUser
	case "feedback":
		e.Level = memory.LevelLesson
	case "project":
		e.Level = memory.LevelProject
	default:
		e.Tags = append(e.Tags, kind)
	}
}
