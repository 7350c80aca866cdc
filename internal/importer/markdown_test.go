package importer_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/importer"
)

func notesIn(t testing.TB, name, text string) (notes []string) {
	t.Helper()
	source, err := importer.Read(t.Context(), name, strings.NewReader(text), importer.Options{})
	if err == nil {
		err = source.Each(func(e importer.Entry) error {
			notes = append(notes, e.Content)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return notes
}

func TestMarkdownNotesMakeSenseAlone(t *testing.T) {
	long := strings.Repeat("- Rush a firing\n", 600)
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"every heading above": {
			"# Never\n## Git\n### Main\n- Force-push\n## Data\n- Drop tables\n# Always\n- Force-push\n",
			[]string{"Never > Git > Main: Force-push", "Never > Data: Drop tables", "Always: Force-push"},
		},
		"a title that names the file": {"# CLAUDE.md\n\nUse pnpm.\n\n## C# ##\n- Use var", []string{"Use pnpm.", "C#: Use var"}},
		"a title in front matter":     {"---\ntitle: Mistakes\n---\n- Wet glaze", []string{"Mistakes: Wet glaze"}},
		"underlined headings":         {"Avoid\n=====\nClay\n----\n- Dust", []string{"Avoid > Clay: Dust"}},
		"prose above a ruler":         {"Use pnpm.\n---\nUse Go,\nnot C\n---\n- Rest", []string{"Use pnpm.", "Use Go,\nnot C", "Rest"}},
		"bold headings":               {"## Git\n**Don't:**\n- Rebase\n\n**Do**\n\n- Merge", []string{"Git > Don't: Rebase", "Git > Do: Merge"}},
		"other emphasis":              {"**Never**:\n- Rebase\n\n__Always__\n- Lint\n\n*Avoid*\n\n- Mocks", []string{"Never: Rebase", "Always: Lint", "Avoid: Mocks"}},
		"a bold line under prose":     {"Be kind.\n**Never**\n- Rebase\n- Squash", []string{"Be kind.\n**Never**\n- Rebase\n- Squash"}},
		"a sentence that points on":   {"Do none of the following.\n\n- Rebase\n- Squash\n\nMerge.\n\n- Tag", []string{"Do none of the following.\n\n- Rebase\n- Squash", "Merge.", "Tag"}},
		"loose marks":                 {"##\u00a0Never\n-\u00a0Rebase\n1.\u3000Squash\n##Always\n- Lint\n```\n##raw\n• raw\n```", []string{"Never: Rebase", "Never: Squash", "Always: Lint\n```\n##raw\n• raw\n```"}},
		"an HTML heading":             {"## Do\n\n<h2 id=\"n\">Never</h2>\n\n- Rebase", []string{"Never: Rebase"}},
		"a bold sentence":             {"**Never rebase.**\n\n- Merge", []string{"**Never rebase.**", "Merge"}},
		"a label with no colon":       {"Never do these\n- Rebase\n- Squash\n\nMerge.", []string{"Never do these\n- Rebase\n- Squash", "Merge."}},
		"shallow nesting":             {"1. Never\n  - rebase\n2. Avoid:\n- squash\n- amend", []string{"Never\n- rebase", "Avoid:\n- squash\n- amend"}},
		"indented code": {
			"# DB\nReset it so.\n\n    # stop it first\n    make stop\n\n\n    - make reset\n\nThen wait.",
			[]string{"DB: Reset it so.\n\n    # stop it first\n    make stop\n\n\n    - make reset", "DB: Then wait."},
		},
		"code alone": {"# Test\n````md\n```\n# no\n```\n````\n# Run\n\n    make", []string{"Test:\n````md\n```\n# no\n```\n````", "Run:\n    make"}},
		"tagged snippets": {
			"Log errors.\n\n<bad_example>\n# swallow\n\n- catch {}\n</bad_example>\n<example a=\"b\">x\n\n<example>\n\ny</example>\n\nz\n</example>\n# Git\n- Merge",
			[]string{"Log errors.", "<bad_example>\n# swallow\n\n- catch {}\n</bad_example>", "<example a=\"b\">x\n\n<example>\n\ny</example>\n\nz\n</example>", "Git: Merge"},
		},
		"a snippet after its text": {"Do so:\n\n<good>\na\n\nb\n</good>", []string{"Do so:\n\n<good>\na\n\nb\n</good>"}},
		"a long tagged stretch":    {"<never>\n" + long + "</never>\n- Rest", append(slices.Repeat([]string{"never: Rush a firing"}, 600), "Rest")},
		"HTML before a heading":    {"<br>\n## Never\n- Rebase", []string{"Never: Rebase"}},
		"comments":                 {"<!-- a\n\n- b\n-->\n- One\n\n<!-- c --> Two.\n\n<!-- open\n\nThree.", []string{"One", "<!-- c --> Two.", "<!-- open", "Three."}},
		"an included file":         {"@AGENTS.md\n\n@ana owns it.", []string{"@ana owns it."}},
		"a table":                  {"# Ports\n| a | b |\n|---|---|\n| 1 | 2 |", []string{"Ports:\n| a | b |\n|---|---|\n| 1 | 2 |"}},
		"pasted bullets":           {"• One\n• Two", []string{"One", "Two"}},
	} {
		if got := notesIn(t, "notes.md", c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %.900q\nwant %.900q", name, got, c.want)
		}
	}
}

func TestMarkdownLosesNoProse(t *testing.T) {
	forms := []string{"%s.", "%s:", "- %s", "  - %s", "\t* %s", "1. %s", "    %s", "> %s", "<b>%s</b>", "", "", "# Head", "```", "***", "<ex>", "</ex>", "*"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var lines, words []string
		for i := range 1 + random.IntN(12) {
			form := forms[random.IntN(len(forms))]
			if strings.Contains(form, "%s") {
				words = append(words, fmt.Sprintf("w%dw", i))
				form = fmt.Sprintf(form, words[len(words)-1])
			}
			lines = append(lines, form)
		}
		notes := strings.Join(notesIn(t, "notes.md", strings.Join(lines, "\n")+"\n\nEnd."), "\n")
		for _, word := range words {
			if !strings.Contains(notes, word) {
				t.Fatalf("%s of %q is not in %q", word, lines, notes)
			}
		}
	}
}

func TestAWorkspacesInstructionsAreRules(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		".git/HEAD": "", "README.md": "- readme", ".cursor/mcp.json": `{"content":"x"}`, ".claude/commands/a.md": "- command",
		"AGENTS.md":                  "## Never\n- Rebase\n- [ ] Tidy up",
		".cursorrules":               "Be brief.",
		".claude/rules/api.md":       "---\npaths:\n  - \"api/**/*.{go,sql}\"\n---\n- Wrap errors",
		".cursor/rules/always.mdc":   "---\ndescription:\nglobs: *.ts\nalwaysApply: true\n---\n- Use tabs",
		".cursor/rules/asked.mdc":    "---\nname: Release\ndescription: When releasing\nglobs:\nalwaysApply: false\n---\n- Tag first",
		".cursor/rules/web/list.mdc": "---\nglobs: [\"a/*\", \"b/*\"]\n---\nNo CSS.",
		".cursor/rules/web/long.mdc": "---\n# Why\nglobs: [\n  \"c/*\", # old\n  \"d/*\"\n] # web\n---\nNo PHP.",
		".cursor/rules/web/ts.mdc":   "---\ndescription: Types\nglobs: src/**/*.{ts,tsx}, *.mts\n---\n# Avoid\n- any",
	} {
		write(t, filepath.Join(root, name), text)
	}
	expect(t, root,
		`"Never: Rebase" level=rules tags=[Never] importance=0`,
		`"Never: Tidy up" level=project tags=[Never] sub=todo importance=0`,
		`"Be brief." level=rules importance=0`,
		`"For api/**/*.{go,sql}: Wrap errors" level=rules importance=0`,
		`"Use tabs" level=rules importance=0`,
		`"Release: Tag first"`,
		`"For a/*, b/*: No CSS." level=rules importance=0`,
		`"For c/*, d/*: No PHP." level=rules importance=0`,
		`"For src/**/*.{ts,tsx}, *.mts > Avoid: any" level=rules importance=0`)
}
