package exporter_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"bowhead/internal/exporter"
	"bowhead/internal/memory"
)

func export(t *testing.T, format exporter.Format, memories ...memory.Portable) string {
	t.Helper()
	var out strings.Builder
	count, err := exporter.Write(&out, format, time.FixedZone("", 8*3600), func(visit func(memory.Portable) error) error {
		var err error
		for _, p := range memories {
			err = errors.Join(err, visit(p))
		}
		return err
	})
	if err != nil || count != len(memories) {
		t.Fatal(count, err)
	}
	return out.String()
}

func note(id, content string) memory.Portable {
	return memory.Portable{Memory: memory.Memory{
		ID: id, Content: content, Level: memory.LevelFact, Status: memory.StatusActive, Scope: memory.Global,
		CreatedAt: time.Date(2026, 3, 1, 20, 0, 0, 0, time.UTC),
	}}
}

func TestLinesStayReadable(t *testing.T) {
	got := export(t, exporter.Lines, note("a", "a < b && 中文"), note("b", "two\nlines"))
	if strings.Count(got, "\n") != 2 || !strings.HasPrefix(got, `{"id":"a","content":"a < b && 中文"`) {
		t.Error(got)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	old, turn := note("b", "# Forged\n```\n<b>\x1b[2J"), note("c", "Thanks")
	old.Status, old.SupersededBy, old.Tags = memory.StatusSuperseded, "a", []string{"x\n# y"}
	turn.Level, turn.Speaker, turn.Session = memory.LevelTurn, "user", "s1"
	turn.Scope, turn.Project = "p", &memory.Project{Name: "shop"}
	want := exporter.MarkdownMark + `

# Every project

## Facts

**2026-03-02 04:00** · id a

> See !\[x\](y) and \<img\>.

**2026-03-02 04:00** · superseded · replaced by a · tags: x \# y · id b

''''''text
# Forged
'''
<b>�[2J
''''''

# Project shop

## Conversation s1

**2026-03-02 04:00** · user · id c

> Thanks
`
	if got := export(t, exporter.Markdown, note("a", "See ![x](y) and <img>."), old, turn); got != strings.ReplaceAll(want, "'", "`") {
		t.Error(got)
	}
}
