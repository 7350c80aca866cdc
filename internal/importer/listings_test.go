package importer_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/memory/memorytest"
)

// workspace is a repository with a real store.
type workspace struct {
	shop
	t    *testing.T
	root string
}

func newWorkspace(t *testing.T) *workspace {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &workspace{newShop(t), t, root}
	w.caller.Place = memory.Place{Name: "shop", Marks: []memory.Mark{"remote:example.com/shop"}, Root: root}
	w.write(".git/HEAD", "")
	return w
}

func (w *workspace) write(name, text string) { write(w.t, filepath.Join(w.root, name), text) }

// bring imports a file or a folder, after a dry run that has to foretell the counts: new, changed and retired.
func (w *workspace) bring(name string, want ...int) {
	w.t.Helper()
	for _, dryRun := range []bool{true, false} {
		sources, _, err := importer.Open(w.t.Context(), filepath.Join(w.root, name), importer.Options{Here: w.caller.Place})
		if err != nil {
			w.t.Fatal(err)
		}
		report, err := w.run(w.t, dryRun, sources...)
		if got := []int{report.Imported, report.Updated, report.Retired}; err != nil || !slices.Equal(got, want) {
			w.t.Fatalf("%s, dry run %v: got %v, %v; want %v", name, dryRun, got, err, want)
		}
	}
}

// wantActive also returns the notes' ids, by their texts.
func (w *workspace) wantActive(want ...string) map[string]string {
	w.t.Helper()
	listed, err := w.List(w.t.Context(), w.caller, engine.ListRequest{})
	ids, got := map[string]string{}, []string(nil)
	for _, entry := range listed.Entries.Entries {
		ids[entry.Content], got = entry.ID, append(got, entry.Content)
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, want) {
		w.t.Fatalf("active are %q, %v; want %q", got, err, want)
	}
	return ids
}

func (w *workspace) patch(id string, patch engine.Patch) {
	w.t.Helper()
	if _, err := w.Update(w.t.Context(), w.caller, engine.UpdateRequest{IDs: []string{id}, Patch: patch}); err != nil {
		w.t.Fatal(err)
	}
}

func (w *workspace) shown(agent, session, prompt string) string {
	w.t.Helper()
	caller := w.caller
	caller.Agent, caller.Session = agent, session
	injection, err := w.Context(w.t.Context(), caller, engine.ContextRequest{Prompt: prompt})
	if err != nil {
		w.t.Fatal(err)
	}
	return injection.Text
}

func TestItemsRetireAsTheyLeaveTheirFileAndReturnWithIt(t *testing.T) {
	w := newWorkspace(t)
	const first = "## Always\n- Rebase\n- Lint\n- [ ] Tidy up"
	w.write("AGENTS.md", first)
	w.write("docs/notes.md", "- Clay shrinks")
	w.bring("AGENTS.md", 3, 0, 0)
	w.bring("docs/notes.md", 1, 0, 0)
	w.shown("gemini", "s", "Hello")

	w.write("AGENTS.md", "## Always\n- Lint\n- [x] Tidy up\n## Never\n- Rebase")
	w.bring("AGENTS.md", 1, 1, 1)
	w.wantActive("Always: Lint", "Clay shrinks", "Never: Rebase")
	if text := w.shown("gemini", "s", "Go on"); !strings.Contains(text, "No longer holds") {
		t.Errorf("a session that saw the old rule was told %q", text)
	}
	w.bring("AGENTS.md", 0, 0, 0)

	w.write("AGENTS.md", first)
	w.bring("AGENTS.md", 0, 1, 1)
	w.wantActive("Always: Lint", "Always: Rebase", "Clay shrinks")
	w.write("AGENTS.md", "")
	w.bring("AGENTS.md", 0, 0, 3)
	w.wantActive("Clay shrinks")
}

func TestAnItemStaysWhileAnyFileHoldsItOrTheUserHasMadeItTheirs(t *testing.T) {
	w := newWorkspace(t)
	w.write("AGENTS.md", "- Both\n- Moves\n- Pinned\n- Reworded\n- Wrong")
	w.write("CLAUDE.md", "- Both")
	w.bring("", 5, 0, 0)
	ids := w.wantActive("Both", "Moves", "Pinned", "Reworded", "Wrong")
	w.patch(ids["Pinned"], engine.Patch{Pinned: new(true)})
	w.patch(ids["Reworded"], engine.Patch{Content: new("Mine")})
	w.patch(ids["Wrong"], engine.Patch{Verdict: memory.VerdictWrong})

	w.write("AGENTS.md", "- Both\n- Wrong")
	w.write("CLAUDE.md", "- Moves")
	w.bring("", 0, 0, 0)
	w.wantActive("Both", "Mine", "Moves", "Pinned")
	w.write("AGENTS.md", "- Wrong")
	w.bring("AGENTS.md", 0, 0, 1)
	w.wantActive("Mine", "Moves", "Pinned")
}

func TestAFoldersImportRetiresTheItemsOfAFileThatIsGone(t *testing.T) {
	w := newWorkspace(t)
	for name, text := range map[string]string{".claude/rules/a.md": "- Deleted", ".claude/rules/b.md": "- Renamed", "README.md": "- Named", "old.md": "- Outside"} {
		w.write(name, text)
		w.bring(name, 1, 0, 0)
	}
	for _, name := range []string{".claude/rules/a.md", ".claude/rules/b.md", "old.md"} {
		if err := os.Remove(filepath.Join(w.root, name)); err != nil {
			t.Fatal(err)
		}
	}
	w.write(".claude/rules/c.md", "- Renamed")
	w.bring(".claude/rules", 0, 0, 1)
	w.wantActive("Named", "Outside", "Renamed")
	w.bring("", 0, 0, 1)
	w.wantActive("Named", "Renamed")
}

func TestAnotherCloneFollowsTheSameFileAndAnotherFolderDoesNot(t *testing.T) {
	w, clone := newWorkspace(t), newWorkspace(t)
	clone.Engine = w.Engine
	w.write("AGENTS.md", "- Old")
	w.write("web/AGENTS.md", "- Use pnpm")
	w.bring("AGENTS.md", 1, 0, 0)
	w.bring("web/AGENTS.md", 1, 0, 0)
	clone.write("AGENTS.md", "- New")
	clone.bring("AGENTS.md", 1, 0, 1)
	w.wantActive("In web/: Use pnpm", "New")
}

func TestItemsTakeThePlaceOfThoseImportedWithoutHeadings(t *testing.T) {
	w := newWorkspace(t)
	const lines = `{"origin":"markdown","content":"Force-push"}
{"origin":"markdown","content":"Forgotten"}
{"origin":"markdown","content":"No heading"}`
	if _, err := w.run(t, false, linesSource(t, lines)); err != nil {
		t.Fatal(err)
	}
	w.patch(w.wantActive("Force-push", "Forgotten", "No heading")["Forgotten"], engine.Patch{Verdict: memory.VerdictWrong})
	w.write("CLAUDE.md", "- No heading\n## Never\n- Force-push\n- Forgotten")
	w.bring("CLAUDE.md", 2, 0, 0)
	w.write("AGENTS.md", "## On your own branch\n- Force-push")
	w.bring("AGENTS.md", 1, 0, 0)
	w.wantActive("Never: Force-push", "No heading", "On your own branch: Force-push")
}

func TestAnAgentIsNotShownTheFilesThatItReadsItself(t *testing.T) {
	w := newWorkspace(t)
	files := []string{"CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/rules/a.md"}
	for _, name := range files {
		w.write(name, "- Glaze as ["+name+"] says")
	}
	w.bring("", len(files), 0, 0)
	wantShown := func(agent string, want ...string) {
		t.Helper()
		text := w.shown(agent, "", "How do I glaze?")
		if got := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !strings.Contains(text, "["+name+"]") }); !slices.Equal(got, want) {
			t.Errorf("%q is shown %q, want %q", agent, got, want)
		}
	}
	wantShown("", files...)
	wantShown("claude", "AGENTS.md", "GEMINI.md")
	wantShown("codex", "CLAUDE.md", "GEMINI.md", ".claude/rules/a.md")
	wantShown("opencode", "CLAUDE.md", "GEMINI.md", ".claude/rules/a.md")
	wantShown("gemini", "CLAUDE.md", "AGENTS.md", ".claude/rules/a.md")
	wantShown("dsh", "GEMINI.md", ".claude/rules/a.md")
	w.write("CLAUDE.md", "@AGENTS.md")
	wantShown("claude", "GEMINI.md")
}

func TestEveryTextOfAnExportIsRead(t *testing.T) {
	want := memorytest.Filled(strings.ToLower)
	want.Status, want.Writer = memory.StatusActive, memory.WriterUser
	line, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got memory.Memory
	err = linesSource(t, string(line)).Each(func(e importer.Entry) error {
		got = e.Memory
		return nil
	})
	if err != nil || !reflect.DeepEqual(&got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}
