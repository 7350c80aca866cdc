package importer_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"bowhead/internal/importer"
	"bowhead/internal/memory"
)

func options() importer.Options {
	return importer.Options{
		Zone: time.FixedZone("", 8*3600),
		Now:  time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC),
		Locate: func(dir string) (memory.Place, error) {
			return memory.Place{Name: filepath.Base(dir), Root: dir, Excluded: strings.Contains(dir, "excluded")}, nil
		},
		Named: func(name string) (memory.Place, error) { return memory.Place{Name: "named:" + name}, nil },
	}
}

// describe puts an entry's text, and what else it has that is not the default, on one line.
func describe(e importer.Entry) string {
	if e.Skip != "" {
		return "skip " + string(e.Skip)
	}
	line := []string{fmt.Sprintf("%q", e.Content)}
	if e.Origin == string(importer.Engram) {
		e.ID = ""
	}
	place := cmp.Or(e.Place, &memory.Place{}).Name
	for _, field := range [][2]any{
		{"id", e.ID}, {"level", e.Level}, {"status", e.Status}, {"scope", e.Scope}, {"place", place}, {"title", e.Title},
		{"tags", e.Tags}, {"keywords", e.Keywords}, {"labels", e.Labels}, {"sub", e.Subcategory}, {"goal", e.Goal}, {"key", e.Key},
		{"importance", e.Importance}, {"pinned", e.Pinned}, {"corrected", e.Corrected}, {"by", e.SupersededBy},
		{"session", e.Session}, {"speaker", e.Speaker}, {"at", strings.TrimSuffix(e.CreatedAt.Format(time.RFC3339Nano), ":00Z")},
	} {
		if value := fmt.Sprint(field[1]); !slices.Contains([]string{"", "[]", "1", "false", "0001-01-01T00:00"}, value) {
			line = append(line, fmt.Sprintf("%s=%s", field[0], value))
		}
	}
	return strings.Join(line, " ")
}

func readAll(t testing.TB, path string) ([]string, error) {
	sources, _, err := importer.Open(t.Context(), path, options())
	var lines []string
	for i := 0; err == nil && i < len(sources); i++ {
		err = sources[i].Each(func(e importer.Entry) error {
			lines = append(lines, describe(e))
			return nil
		})
	}
	return lines, err
}

func expect(t *testing.T, path string, want ...string) {
	t.Helper()
	if got, err := readAll(t, path); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s: %v\n got %s\nwant %s", path, err, strings.Join(got, "\n     "), strings.Join(want, "\n     "))
	}
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.TempDir(), path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fixtures() map[string][]string {
	return map[string][]string{
		"vault.json": {
			`"Kiln firings are booked on Tuesdays." id=m-mm7k2p00-a1b2c3 scope=global tags=[kiln project:pottery] at=2026-03-01T09:00:00.25Z`,
			`"釉料配方记在蓝色本子里。\r\n\t第二页" id=m-mm8zq400-d4e5f6 scope=global at=2026-03-02T09:00`,
		},
		"fish.json": {
			`"The studio opens at eight." id=mm7k2p001 status=superseded tags=[hours] key=opening by=mm8zq4002 at=2026-03-01T09:00`,
			`"The studio opens at ten." id=mm8zq4002 keywords=[doors] key=opening at=2026-03-15T09:00`,
			`"Clay comes from the north quarry." id=mm9aa0003 status=superseded at=2026-03-03T09:00`,
			`"用户是左撇子。" id=mm9cc0005 importance=3 pinned=true at=2026-03-05T09:00`,
			`skip deleted`,
		},
		"engram.json": {
			`"The timer drifted because it counted local time." level=lesson title=Timer drift tags=[bugfix] labels=[pottery] key=pottery/kiln/timer session=s1 at=2026-03-01T09:00`,
			`"Temperatures are in Celsius." level=user scope=global title=Units tags=[preference] session=s1 at=2026-03-21T10:00`,
			`skip deleted`,
			`"Why is the timer late?" level=turn labels=[pottery] session=s1 speaker=user at=2026-03-01T08:30`,
			`"Mended the kiln timer." level=turn session=s1 speaker=assistant at=2026-03-01T12:00`,
		},
		"mem0.json": {
			`"Prefers stoneware" id=5b1f0c52-7a43-4f0e-9d57-0c1e6a2b9f10 scope=global tags=[taste] labels=[ana] at=2026-03-01T09:00:00.123456Z`,
			`"Is away in March" id=8c2d1e63-1b54-4a1f-8e68-1d2f7b3c0a21 status=archived scope=global at=2026-02-20T09:00`,
		},
		"reference.jsonl": {
			`"Big kiln: Holds 40 mugs, stacked" scope=global tags=[Big kiln equipment]`,
			`"Big kiln: Needs 3-phase power" scope=global tags=[Big kiln equipment]`,
			`"Annex: room" scope=global tags=[Annex room]`,
			`"Big kiln stands in Annex" scope=global tags=[Big kiln Annex]`,
		},
		"own.jsonl": {
			`"Wedge the clay before throwing." id=n1 level=rules tags=[clay habits] importance=2 pinned=true at=2026-03-21T09:00`,
			`"架子每周五清理。" id=n2 level=fact tags=[shelves] at=2026-03-22T00:00`,
			`"Is the café's order ready?" id=t1 level=turn session=s1 speaker=user at=2026-03-23T15:30`,
		},
		"MEMORY.md": {
			`"Studio memory: The studio is shared with a printmaker,\nwho has the key on Mondays."`,
			`"Studio memory > Glazes: Celadon needs reduction.\n- Close the damper at 900 °C." tags=[Glazes]`,
			`"Studio memory > Glazes: Tenmoku runs;\nkeep it off the foot." tags=[Glazes]`,
			`"Studio memory > Glazes: To mix a batch:\n\n1. Weigh the frit.\n2. Sieve twice." tags=[Glazes]`,
			"\"Studio memory > Tools: Log each firing with\\n\\n```sh\\n# one line a firing\\n- kiln log\\n```\" tags=[Tools]",
			`"Studio memory > Tools: Buy a pyrometer" level=project status=stale tags=[Tools] sub=todo`,
		},
		"PROJECT.md": {
			`"The shop sells mugs only."`,
			`"素烧之前必须干透。" level=lesson corrected=true`,
			`"Answers in metric." level=user`,
			`"\"No handles on tea bowls.\"" level=project sub=quotes`,
		},
		"mem0.md": {
			`"Use a monotonic clock.\n\n---\n\nIt survives a change of zone." id=1d3e2f74-2c65-4b20-9f79-2e308c4d1b32 tags=[timing decision] keywords=[kiln/timer.go kiln/log.go] at=2026-03-01T09:00`,
			`"Logs rotate weekly." id=2e4f3085-3d76-4c31-a08a-3f419d5e2c43 at=2026-03-22T09:00`,
		},
		"feedback.md": {
			`"Fire a test tile before a full load.\n\n**Why:** a new glaze crawled." level=lesson title=Test tiles first`,
		},
	}
}

func TestEveryFormatArrivesWholeHoweverItWasSaved(t *testing.T) {
	for name, want := range fixtures() {
		text := fixture(t, name)
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(text)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), "\n" + text + "\n\n", string(wide)} {
			expect(t, write(t, name, saved), want...)
		}
	}
}

func TestJSONIsRecognisedByContent(t *testing.T) {
	for _, name := range []string{"vault.json", "fish.json", "engram.json", "mem0.json"} {
		expect(t, write(t, "store.jsonl", strings.ReplaceAll(fixture(t, name), "\n", "")), fixtures()[name]...)
	}
	expect(t, write(t, "memory.json", fixture(t, "reference.jsonl")), fixtures()["reference.jsonl"]...)
	for _, text := range []string{
		`[{"content":"a"}, {"content":"b"}]`,
		"{\n \"content\": \"a\"\n}\n{\n \"content\": \"b\"\n}\n",
		`{"entries":[{"content":"a"},{"content":"b"}],"count":2}`,
		"{}\n{\"content\":\"a\"}\n{\"content\":\"\",\"id\":null}\n{\"content\":\"b\"}",
	} {
		expect(t, write(t, "notes.jsonl", text), `"a"`, `"b"`)
	}
	expect(t, write(t, "empty.jsonl", ""))
	expect(t, write(t, "e.json", `{"version":"0.1.0","exported_at":"2026-01-01 00:00:00","sessions":null,"observations":null,"prompts":null}`))
}

func TestOwnLinesAreReadAsPeopleWriteThem(t *testing.T) {
	for line, want := range map[string]string{
		`{"Content":"a","ID":7,"Level":" Lessons ","Tags":"x, y；z","Pinned":"Yes","importance":"2"}`: `"a" id=7 level=lesson tags=[x y z] importance=2 pinned=true`,
		`{"text":"a","level":"RULE","tags":"#x #y","createdAt":"2026-03-01"}`:                        `"a" level=rules tags=[x y] at=2026-02-28T16:00`,
		`{"content":"a","tags":"['x', 'y']","project":"web, 全局"}`:                                    `"a" scope=global tags=[x y] labels=[web]`,
		`{"content":" a ","level":"turn","role":"User","session":3,"tags":[2026," x ",null]}`:        `" a " level=turn tags=[2026 x] session=3 speaker=user`,
		`{"content":"a","superseded_by":"b","importance":0}`:                                         `"a" status=superseded importance=0 by=b`,
		`{"content":"a","status":"Deleted"}`:                                                         `skip deleted`,
	} {
		expect(t, write(t, "notes.jsonl", line), want)
	}
}

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-20T16:00": {"2026-03-21", "2026/3/21", "2026.03.21", "20260321", "21/03/2026", "3/21/2026", "21.03.2026", "21-Mar-2026",
			"March 21st, 2026", "Saturday, 21 March 2026", "2026年3月21日", "2026-03-21 12:00 AM"},
		"2026-03-21T07:30": {"2026-03-21 15:30", "2026-03-21T15:30:00", "2026-03-21 15:30:00.000", "2026-03-21t07:30:00z", "2026-03-21 07:30:00 UTC",
			"2026-03-21 07:30:00+00", "2026-03-20T23:30:00-0800", "3/21/2026, 3:30\u202fPM", "Sat, 21 Mar 2026 07:30:00 GMT", "2026年3月21日 下午3:30",
			"Sat Mar 21 2026 15:30:00 GMT+0800 (China Standard Time)", "2026-03-21 15:30:00 +0800 CST", "Mar 21, 2026 at 3:30 pm",
			"Sat Mar 21 15:30:00 2026", "20260321T073000Z", "1774078200", "1774078200000", "1774078200000000", "1.7740782e9"},
	} {
		for _, spelling := range spellings {
			expect(t, write(t, "t.jsonl", fmt.Sprintf(`{"content":"a","created_at":%q}`, spelling)), `"a" at=`+want)
		}
	}
}

func TestDamageIsNamedWithItsPlace(t *testing.T) {
	const good = "{\"content\":\"fine\"}\n"
	for _, c := range []struct{ name, text, want string }{
		{"a.jsonl", good + `{"content":"cut`, "a.jsonl, line 2: the JSON stops short"},
		{"a.jsonl", `{"content" "x"}` + "\n" + good, "line 1: this is not valid JSON"},
		{"a.jsonl", good + "\n" + `"text"`, "line 3: this is not a JSON object"},
		{"a.jsonl", good + `{"id":"x"}`, `line 2: "content" is missing`},
		{"a.jsonl", good + "{\"content\":\"caf\xe9\"}", "line 2: the text is not UTF-8"},
		{"a.jsonl", `{"content":"x","level":"memo"}`, `line 1: unknown level "memo"`},
		{"a.jsonl", `{"content":"x","Content":"y"}`, "given twice"},
		{"a.jsonl", `{"content":["x"]}`, "give it one value"},
		{"a.jsonl", `{"content":"x","pinned":"maybe"}`, "neither true nor false"},
		{"a.jsonl", `{"content":"x","created_at":"03/04/2026"}`, `"03/04/2026", which does not show which number is the day`},
		{"a.jsonl", `{"content":"x","created_at":"21/03/26"}`, "does not show which"},
		{"a.jsonl", `{"content":"x","created_at":"2026-03-21 10:00 CST"}`, "several zones"},
		{"a.jsonl", `{"content":"x","created_at":"2026-02-30"}`, "is not a time"},
		{"a.jsonl", `{"content":"x","created_at":46102}`, "is not a time"},
		{"a.jsonl", `{"content":"` + strings.Repeat("x", memory.MaxNote+1) + `"}`, "line 1: the content has 65537 bytes"},
		{"a.jsonl", good + strings.Repeat("x", 2*memory.MaxImportLine), "line 2: the line is over the limit"},
		{"a.jsonl", `{"content":` + strings.Repeat("[", 20_000), "line 1: this is not valid JSON"},
		{"v.json", fixture(t, "vault.json")[:300], "v.json, line 10: the JSON stops short"},
		{"v.json", strings.Replace(fixture(t, "vault.json"), `"tool"`, `tool`, 1), "line 11: this is not valid JSON"},
		{"v.json", strings.Replace(fixture(t, "vault.json"), "2026-03-02T", "soon", 1), `line 13: "createdAt" is`},
		{"f.json", `{"version":2,"memories":"none","deleted":[]}`, `"memories" is not a list`},
		{"package.json", `{"name":"x"}`, "is in no format"},
		{"a.csv", "content\nx\n", "is in no format"},
		{"a.md", "- fine\n- caf\xe9\n", "line 2: the text is not UTF-8"},
		{"a.md", "- fine\n" + strings.Repeat("> ", 5000) + "deep", "line 2: lists and quotes are nested more than 100 deep"},
		{"a.mdc", "---\nglobs: *.{ts,tsx\n---\nx", `"globs" opens a {`},
		{"history.jsonl", `{"session_id":"s","ts":1774078200,"text":"fix it"}`, "Codex's list of prompts"},
		{"g.jsonl", `{"type":"entity","name":"a","observations":[{"note":"x"}]}`, `holds an object with no "text"`},
		{"g.jsonl", `{"type":"entity","name":"a","observations":[{"text":"x","timestamp":"soon"}]}`, `line 1: "timestamp" is`},
		{"a.jsonl.gz", "\x1f\x8bjunk", "cannot be unpacked"},
		{"memory.db", "junk", "not a SQLite database"},
	} {
		_, err := readAll(t, write(t, c.name, c.text))
		if err == nil || !strings.Contains(err.Error(), c.want) || memory.CodeOf(err) == memory.Internal {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestAGraphsObservationsKeepTheirTimes(t *testing.T) {
	expect(t, write(t, "memory.jsonl", `{"type":"entity","name":"Kiln","entityType":"tool","observations":[`+
		`{"text":"Holds 40 mugs","timestamp":"2026-03-01T09:00:00Z"},"Is gas-fired",{"text":"Was relined","timestamp":1774078200000},null]}`),
		`"Kiln: Holds 40 mugs" scope=global tags=[Kiln tool] at=2026-03-01T09:00`,
		`"Kiln: Is gas-fired" scope=global tags=[Kiln tool]`,
		`"Kiln: Was relined" scope=global tags=[Kiln tool] at=2026-03-21T07:30`)
}

func TestEngramProjectsKeepTheirFolders(t *testing.T) {
	folder := filepath.Dir(write(t, "studio/x", ""))
	got, err := readAll(t, write(t, "e.json", strings.ReplaceAll(fixture(t, "engram.json"), `"gone"`, fmt.Sprintf("%q", folder))))
	if err != nil || !strings.Contains(got[0], "place=studio") || !strings.Contains(got[0], "key=kiln/timer") || strings.Contains(got[1], "place") {
		t.Error(got, err)
	}
}

func FuzzRead(f *testing.F) {
	for name := range fixtures() {
		f.Add(fixture(f, name), strings.HasSuffix(name, ".md"))
	}
	f.Add(`{"content":"a","created_at":"Mar 21, 2026 at 3:30 pm GMT+8"}`, false)
	f.Fuzz(func(t *testing.T, text string, markdown bool) {
		name := map[bool]string{true: "PROJECT.md", false: "store"}[markdown]
		source, err := importer.Read(t.Context(), name, strings.NewReader(text), importer.Options{})
		if err == nil {
			err = source.Each(func(e importer.Entry) error {
				if e.Skip == "" && (strings.TrimSpace(e.Content) == "" || e.Where == "" || e.Importance < 0) {
					t.Errorf("let through %+v", e)
				}
				return nil
			})
		}
		if err != nil && (memory.CodeOf(err) == memory.Internal || !strings.HasPrefix(err.Error(), name)) {
			t.Errorf("unclear error: %v", err)
		}
	})
}
