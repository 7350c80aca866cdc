package importer_test

import (
	"database/sql"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/importer"
)

// newMeow makes a database in WAL mode and leaves it open, as a running meow does.
// An early one lacks the rules table and the later columns.
func newMeow(t testing.TB, path string, early bool, statements ...string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", write(t, path, ""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	tables := map[string]string{"soul": "", "user": "", "project": ", project", "fact": ", project", "lesson": ", corrected, project", "topic": ", goal"}
	if !early {
		maps.Copy(tables, map[string]string{"rules": ", project", "project": ", project, subcategory", "topic": ", goal, project"})
	}
	script := []string{"PRAGMA journal_mode = WAL", "PRAGMA synchronous = OFF"}
	for table, more := range tables {
		script = append(script, fmt.Sprintf(`CREATE TABLE %s (id TEXT PRIMARY KEY, title, content, importance DEFAULT 1, keywords DEFAULT '[]',
			status DEFAULT 'active', source_session, hit_count DEFAULT 0, created_at DEFAULT 1772355600250, updated_at, last_accessed_at %s)`, table, more))
	}
	if _, err := db.Exec(strings.Join(append(script, statements...), ";")); err != nil {
		t.Fatal(err)
	}
	return db
}

func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	files, _ := os.ReadDir(folder)
	all := map[string]string{}
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(folder, file.Name()))
		all[file.Name()] = string(data)
	}
	return all
}

const meowTime = " at=2026-03-01T09:00:00.25Z"

func TestMeowRowsOnlyInTheWALArriveAndTheSourceIsUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "studio", ".dsh-meow", "memory.db")
	newMeow(t, path, false,
		`INSERT INTO user (id, content, importance) VALUES ('u', 'Throws left-handed.', 4)`,
		`INSERT INTO rules (id, content, project, keywords) VALUES ('r', 'Wear a mask.', '全局', '["dust"]')`,
		`INSERT INTO project (id, content, project, subcategory, status) VALUES ('p', 'Order frit.', 'glaze, shop', 'todo', 'stale')`,
		`INSERT INTO fact (id, content, status) VALUES ('f', 'Old price.', 'archived'), ('g', ' ', 'active'), ('h', hex(zeroblob(40000)), 'active')`,
		`INSERT INTO lesson (id, content, corrected, source_session) VALUES ('l', 'Dry slowly.', 1, 's1')`,
		`INSERT INTO topic (id, content, title, goal) VALUES ('t', 'Raku trials.', 'Raku', 'No cracks')`)
	before := contents(t, filepath.Dir(path))
	if strings.Contains(before["memory.db"], "Raku") {
		t.Fatal("the rows have left the WAL")
	}
	expect(t, path,
		`"Throws left-handed." id=u level=user status=active importance=4`+meowTime,
		`"Wear a mask." id=r level=rules status=active place=studio keywords=[dust]`+meowTime,
		`"Order frit." id=p level=project status=stale place=studio labels=[glaze shop] sub=todo`+meowTime,
		`"Old price." id=f level=fact status=archived place=studio`+meowTime,
		`skip empty`, `skip too_large`,
		`"Dry slowly." id=l level=lesson status=active place=studio corrected=true session=s1`+meowTime,
		`"Raku trials." id=t level=topic status=active place=studio title=Raku goal=No cracks`+meowTime)
	if !maps.Equal(before, contents(t, filepath.Dir(path))) {
		t.Error("the source was changed")
	}
	if _, err := readAll(t, write(t, "memory.db", before["memory.db"])); err == nil || !strings.Contains(err.Error(), "memory.db-wal") {
		t.Errorf("without its WAL: %v", err)
	}
}

func TestEarlyMeowOutsideAWorkspaceLandsHereAndADamagedOneNowhere(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.db")
	newMeow(t, path, true, `INSERT INTO topic (id, content) VALUES ('t', 'Raku trials.')`).Close()
	expect(t, path, `"Raku trials." id=t level=topic status=active`+meowTime)

	whole := contents(t, filepath.Dir(path))["memory.db"]
	for _, damaged := range []string{whole[:len(whole)/2], whole[:8192] + strings.Repeat("\xff", len(whole)-8192)} {
		if _, err := readAll(t, write(t, "memory.db", damaged)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Error(err)
		}
	}
}

func TestAFolderGivesWhatIsRecognised(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"MEMORY.md": "- top", "README.md": "- readme", "memory/day.md": "- day", "docs/a.md": "- doc",
		"notes.jsonl": `{"content":"line"}`, "package.json": `{"name":"x"}`, "log.jsonl": `{"level":"info"}`, "list.json": `[{"content":"x"}]`,
		"bench.json": `{"results":[{"ms":1}]}`, "node_modules/a.md": "- dependency", ".cache/a.md": "- hidden", "fish.json.bak": "{",
	} {
		write(t, filepath.Join(root, name), text)
	}
	expect(t, root, `"top"`, `"readme"`, `"doc"`, `"day"`, `"line"`)

	write(t, filepath.Join(root, ".git", "HEAD"), "")
	expect(t, root, `"top"`, `"day"`)

	write(t, filepath.Join(root, "memory", "dsh_memory.json"), fixture(t, "vault.json")[:300])
	if _, err := readAll(t, root); err == nil || !strings.Contains(err.Error(), "dsh_memory.json, line 10") {
		t.Errorf("with a damaged store: %v", err)
	}
}

func TestFindLooksWhereThePluginsKeepTheirStores(t *testing.T) {
	home := t.TempDir()
	at := func(name string) string { return filepath.Join(home, name) }
	write(t, at(".dsh/storages/dsh_memory.json"), fixture(t, "vault.json"))
	write(t, at(".dsh/storages/workspace.json"), fmt.Sprintf(`{"tables":{"workspaces":{"w":{"path":%q,"sessionIds":["s.1"]}}}}`, at("a")))
	write(t, at(".dsh-meow/window-index.json"), fmt.Sprintf(`{"s2":%q,"s3":%[1]q,"s4":%q}`, at("b"), at("gone")))
	write(t, at(".dsh/fish-memory/s_1.json"), fixture(t, "fish.json"))
	write(t, at(".dsh/fish-memory/s_2.json"), fixture(t, "fish.json")[:200])
	write(t, at(".dsh/fish-memory/s_3.json"), `{"version":2,"memories":[]}`)
	write(t, at(".dsh-mcp-reference-memory.jsonl"), fixture(t, "reference.jsonl"))
	newMeow(t, at("a/.notes/memory.db"), false, `INSERT INTO fact (id, content) VALUES ('f', 'x')`)
	write(t, at("b/.dsh-meow/PROJECT.md"), fixture(t, "PROJECT.md"))

	custom := options()
	custom.ProjectDir = ".notes"
	var got []string
	for _, found := range importer.Find(t.Context(), importer.Machine{Home: home}, custom) {
		line := fmt.Sprint(filepath.Base(found.Path), " ", found.Entries)
		if found.Err != nil {
			got = append(got, line+" damaged")
			continue
		}
		places := map[string]bool{}
		if err := found.Source.Each(func(e importer.Entry) error {
			if e.Place != nil {
				places[e.Place.Name] = true
			}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(line, " ", found.Source.Format, " ", places))
	}
	want := "dsh_memory.json 2 vault map[]; memory.db 1 meow map[a:true]; PROJECT.md 4 markdown map[b:true]; " +
		"s_1.json 4 fish map[a:true]; s_2.json 0 damaged; .dsh-mcp-reference-memory.jsonl 4 mcp-reference map[]"
	if strings.Join(got, "; ") != want {
		t.Error(strings.Join(got, "; "))
	}
}
