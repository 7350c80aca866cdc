package document

import (
	"os"
	"path/filepath"
	"testing"

	"bowhead/internal/memory"
)

func newHome(t *testing.T) string {
	home := resolved(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func TestANameLeadsBackToItsFile(t *testing.T) {
	home := newHome(t)
	root, outside := filepath.Join(home, "shop"), filepath.Join(filepath.Dir(home), "notes.md")
	for file, want := range map[string]string{
		filepath.Join(root, "web", "AGENTS.md"):    "web/AGENTS.md",
		filepath.Join(home, "shop-2", "AGENTS.md"): "~/shop-2/AGENTS.md",
		outside: filepath.ToSlash(outside),
	} {
		if name := Name(file, root); name != want || Path(name, root) != file {
			t.Errorf("%s is named %s, which leads to %s", file, name, Path(name, root))
		}
	}
}

func TestWhoReadsAFile(t *testing.T) {
	root := filepath.Join(newHome(t), "shop")
	for _, c := range []struct {
		reader       Reader
		name, author string
		want         bool
	}{
		{Reader{Agent: "claude"}, "web/CLAUDE.md", "", true},
		{Reader{Agent: "claude"}, "NOT-CLAUDE.md", "", false},
		{Reader{Agent: "claude"}, "~/.claude/CLAUDE.md", "", true},
		{Reader{Agent: "dsh"}, "~/.claude/CLAUDE.md", "", false},
		{Reader{Agent: "claude"}, "~/.claude/projects/-shop/memory/MEMORY.md", "", true},
		{Reader{Agent: "claude"}, "~/.claude/projects/-shop/memory/topic.md", "", false},
		{Reader{Agent: "cursor"}, ".cursor/rules/web/a.mdc", "", true},
		{Reader{Agent: "claude", Root: root}, "~/shop/CLAUDE.md", "", true},
		{Reader{Agent: "claude", Root: root}, "~/bank/CLAUDE.md", "", false},
		{Reader{Agent: "claude", Root: root}, "AGENTS.md", "", true},
		{Reader{Agent: "opencode", Root: root}, "CLAUDE.md", "", true},
		{Reader{Agent: "claude", Account: "bob"}, "CLAUDE.md", "ann", true},
		{Reader{Agent: "claude", Account: "bob"}, "AGENTS.md", "ann", false},
		{Reader{Agent: "claude", Account: "bob"}, "CLAUDE.local.md", "ann", false},
		{Reader{Agent: "claude", Account: "bob"}, "~/.claude/CLAUDE.md", "ann", false},
	} {
		if got := c.reader.Reads(&memory.Memory{Source: memory.Source{Documents: []string{c.name}, Author: c.author}}); got != c.want {
			t.Errorf("%+v reads %s: %v", c.reader, c.name, got)
		}
	}
}

func TestALinkLeadsAnAgentToTheOtherFile(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "AGENTS.md"), []byte("- Lint"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(filepath.Join(root, "AGENTS.md"), filepath.Join(root, "CLAUDE.md")); err != nil {
		t.Fatal(err)
	}
	if !(Reader{Agent: "claude", Root: root}).loads("AGENTS.md", true) {
		t.Error("Claude Code is taken not to read the file that its own is a link to")
	}
}
