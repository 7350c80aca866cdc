package importer_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bowhead/internal/importer"
)

func TestClaudeCodesNotesGoToTheirOwnProjects(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	folderOf := func(workspace string) string {
		return filepath.Join(home, ".claude", "projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(filepath.Join(home, workspace), "-"))
	}
	for _, workspace := range []string{"a-gone", "b.listed", "c/my_app", "d-lost", "excluded/e"} {
		write(t, filepath.Join(folderOf(workspace), "memory", "MEMORY.md"), "# Memory\n- [Me](me.md) — who\n- [Spec](spec.md) is lost")
		write(t, filepath.Join(folderOf(workspace), "memory", "me.md"), "---\nname: Me\ndescription: who\ntype: user\n---\nA potter.")
	}
	write(t, filepath.Join(folderOf("a-gone"), "0.jsonl"), fmt.Sprintf(`{"cwd":%q}`, filepath.Join(home, "elsewhere")))
	write(t, filepath.Join(folderOf("a-gone"), "1.jsonl"), fmt.Sprintf("{\"type\":\"summary\"}\n{\"cwd\":%q}", filepath.Join(home, "a-gone")))
	write(t, filepath.Join(home, ".claude.json"), fmt.Sprintf(`{"projects":{%q:{"allowedTools":[]}}}`, filepath.Join(home, "b.listed")))
	write(t, filepath.Join(home, "c", "my", "other"), "")
	write(t, filepath.Join(home, "c", "my_app", "main.go"), "")

	var got []string
	for _, found := range importer.Find(t.Context(), importer.Machine{Home: home}, options()) {
		if found.Err != nil {
			t.Fatal(found.Err)
		}
		if err := found.Source.Each(func(e importer.Entry) error {
			got = append(got, fmt.Sprint(e.Content, "|", regexp.MustCompile(`:.*-d-`).ReplaceAllString(e.Place.Name, ":d-"), "|", e.Place.Excluded))
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	var want []string
	for _, place := range []string{"a-gone|false", "b.listed|false", "my_app|false", "named:d-lost|false", "e|true"} {
		want = append(want, "[Spec](spec.md) is lost|"+place, "A potter.|"+place)
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	expect(t, filepath.Join(folderOf("c/my_app"), "memory"),
		`"[Spec](spec.md) is lost" scope=project place=my_app`, `"A potter." level=user scope=project place=my_app title=Me`)
}
