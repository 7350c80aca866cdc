package tools

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

type model struct {
	t      *testing.T
	engine *engine.Engine
	caller engine.Caller
}

func newModel(t *testing.T) *model {
	t.Helper()
	e, err := engine.Open(t.Context(), engine.Config{Environment: settings.Environment{Home: t.TempDir(), EmbeddingModel: "none"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return &model{t, e, engine.Caller{Place: memory.Place{Name: "shop", Marks: []memory.Mark{"name:shop"}}}}
}

// call returns a tool's value as a program would decode it, and its text.
func (m *model) call(name, arguments string) (value map[string]any, text string) {
	m.t.Helper()
	result, err := Call(m.t.Context(), m.engine, m.caller, name, json.RawMessage(arguments))
	if err != nil {
		m.t.Fatalf("%s %s: %v", name, arguments, err)
	}
	encoded, _ := json.Marshal(result.Value)
	if err := json.Unmarshal(encoded, &value); err != nil {
		m.t.Fatal(err)
	}
	return value, result.Text
}

func (m *model) remember(arguments string) string {
	m.t.Helper()
	value, _ := m.call("memory_remember", arguments)
	return value["id"].(string)
}

// found returns the contents in a result's list.
func (m *model) found(name, arguments string) []string {
	m.t.Helper()
	value, _ := m.call(name, arguments)
	items, _ := value["hits"].([]any)
	if entries, ok := value["entries"].([]any); ok {
		items = entries
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, item.(map[string]any)["content"].(string))
	}
	slices.Sort(texts)
	return texts
}

func wantFields(t *testing.T, value any, names string) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		if value.(map[string]any)[name] == nil {
			t.Errorf("%s is missing from %v", name, value)
		}
	}
}

func TestTheGuideAndSchemasStayUnderEightKilobytes(t *testing.T) {
	encoded, err := json.Marshal(List())
	if size := len(encoded) + len(Guide); err != nil || size >= 8000 {
		t.Fatalf("they take %d bytes (%v)", size, err)
	}
	if strings.Contains(string(encoded)+Guide, "{{") {
		t.Fatal("DSH would read a double brace as a variable")
	}
}

func TestResultsHaveTheFieldsOfVaultAndMeow(t *testing.T) {
	m := newModel(t)
	saved, _ := m.call("memory_remember", `{"content": "Nightly builds run on the ARM runner."}`)
	wantFields(t, saved, "id count ok level merged keywords project superseded conflicts")
	id := `{"id": "` + saved["id"].(string) + `"`
	m.remember(`{"content": "Weekly builds run on the large runner."}`)

	recalled, text := m.call("memory_recall", `{"query": "nightly"}`)
	wantFields(t, recalled, "entries count")
	entry := recalled["entries"].([]any)[0]
	wantFields(t, entry, "id content tags createdAt created_at level status freshness")
	if !strings.Contains(text, saved["id"].(string)) || !strings.Contains(text, "ARM runner") {
		t.Errorf("the model reads %q", text)
	}
	searched, _ := m.call("memory_search", `{"query": "nightly", "explain": true}`)
	wantFields(t, searched, "note hits")
	wantFields(t, searched["hits"].([]any)[0], "id level title content score dream_at updated_at keywords project explain")
	similar, _ := m.call("memory_find_similar", id+"}")
	wantFields(t, similar["hits"].([]any)[0], "id level title content similarity")
	read, _ := m.call("memory_read", id+"}")
	wantFields(t, read, "found id level title content importance status keywords project goal corrected created_at updated_at")
	updated, _ := m.call("memory_update", id+`, "importance": 3}`)
	wantFields(t, updated, "ok id level")
	overview, _ := m.call("memory_project", `{"project": "shop"}`)
	wantFields(t, overview, "project text")
	for _, want := range []float64{1, 0} {
		if forgotten, _ := m.call("memory_forget", id+"}"); forgotten["deleted"] != want {
			t.Errorf("forgetting gave %v, want %v", forgotten, want)
		}
	}
}

func TestAnUnknownIDIsAnsweredAsBefore(t *testing.T) {
	m := newModel(t)
	for name, want := range map[string]map[string]any{
		"memory_read":   {"found": false},
		"memory_forget": {"deleted": 0.0},
		"memory_update": {"ok": false, "id": "nope", "level": ""},
	} {
		if got, _ := m.call(name, `{"id": "nope", "content": "x"}`); !maps.Equal(got, want) {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestNumbersAndListsMayComeAsStrings(t *testing.T) {
	m := newModel(t)
	for _, keywords := range []string{`["alpha", "beta"]`, `"[\"alpha\", \"beta\"]"`, `"alpha, beta"`, `"alpha，beta"`} {
		id := m.remember(`{"content": 4821, "level": " Lesson", "importance": "3", "corrected": "true", "title": null, "tags": "", "keywords": ` + keywords + `}`)
		read, _ := m.call("memory_read", `{"id": "`+id+`"}`)
		if read["content"] != "4821" || read["level"] != "lesson" || read["importance"] != 3.0 || read["corrected"] != true ||
			!slices.Equal(read["keywords"].([]any), []any{"alpha", "beta"}) {
			t.Errorf("%s gives %v", keywords, read)
		}
		m.call("memory_forget", `{"id": "`+id+`"}`)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	m := newModel(t)
	for _, c := range [][3]string{
		{"memory_remember", `{}`, "content is missing"},
		{"memory_remember", `{"content": "  "}`, "content is missing"},
		{"memory_remember", `{"content": {"a": 1}}`, "content must be text"},
		{"memory_remember", `{"content": "x", "importance": "high"}`, "importance must be a number"},
		{"memory_remember", `{"content": "x", "importance": "NaN"}`, "importance must be a number"},
		{"memory_remember", `{"content": "x", "level": "turn"}`, "level must be one of soul,"},
		{"memory_recall", `[]`, "not a JSON object"},
		{"memory_search", `{"query": "x", "level": "fact,fcat"}`, `unknown level "fcat"`},
		{"memory_forget", ``, "give an id or a tag"},
	} {
		_, err := Call(t.Context(), m.engine, m.caller, c[0], json.RawMessage(c[1]))
		if !errors.Is(err, memory.Invalid) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s gives %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestSearchFiltersAsMeowDoes(t *testing.T) {
	m := newModel(t)
	m.remember(`{"content": "cache one", "project": "api"}`)
	m.remember(`{"content": "cache two", "project": "web,docs"}`)
	m.remember(`{"content": "cache three", "project": "全局"}`)
	for content, subcategory := range map[string]string{"cache four": "todo", "cache five": "ops"} {
		id := m.remember(`{"content": "` + content + `", "level": "project", "subcategory": "` + subcategory + `"}`)
		m.call("memory_update", `{"id": "`+id+`", "status": "stale"}`)
	}
	for filter, want := range map[string][]string{
		`"k": "50"`:                            {"cache one", "cache three", "cache two"},
		`"project": "Docs"`:                    {"cache three", "cache two"},
		`"project": "global"`:                  {"cache three"},
		`"level": ["project"]`:                 {"cache four"},
		`"level": "project", "status": "all"`:  {"cache five", "cache four"},
		`"project": "global","content_max": 2`: {"ca…"},
	} {
		if got := m.found("memory_search", `{"query": "cache", `+filter+`}`); !slices.Equal(got, want) {
			t.Errorf("%s finds %q, want %q", filter, got, want)
		}
	}
}

func TestRecallLimitCapsTheModel(t *testing.T) {
	m := newModel(t)
	preferences := settings.Default().Preferences
	preferences.RecallLimit, m.caller.Preferences = 2, &preferences
	for _, content := range []string{"shelf one", "shelf two", "shelf three"} {
		m.remember(`{"content": "` + content + `"}`)
	}
	for limit, want := range map[string]int{"null": 2, "40": 2, "1": 1, "0": 1} {
		if got := m.found("memory_recall", `{"query": "shelf", "limit": `+limit+`}`); len(got) != want {
			t.Errorf("limit %s finds %q", limit, got)
		}
	}
}

func TestTheOverviewGroupsAProject(t *testing.T) {
	m := newModel(t)
	m.remember(`{"content": "Keep handlers thin.", "level": "rules"}`)
	m.remember(`{"content": "We chose gRPC.", "level": "project", "subcategory": "decisions", "project": "api"}`)
	m.remember(`{"content": "We chose Svelte.", "level": "project", "subcategory": "decisions", "project": "web"}`)
	done := m.remember(`{"content": "Add paging.", "level": "project", "subcategory": "todo", "project": "api"}`)
	m.call("memory_update", `{"id": "`+done+`", "status": "stale"}`)
	_, text := m.call("memory_project", `{"project": "api"}`)
	rest := text
	for _, part := range []string{"## rules", "handlers thin", "## decisions", "gRPC", "## finished", "Add paging"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found || strings.Contains(text, "Svelte") {
			t.Fatalf("at %q the overview is wrong:\n%s", part, text)
		}
	}
}

func FuzzArgumentsNormaliseToWhatTheToolDecodes(f *testing.F) {
	f.Add(`{"content": "x", "tags": "[1]", "importance": 1e3, "project": ["a", 2], "pin": 1}`)
	f.Fuzz(func(t *testing.T, arguments string) {
		if normal, err := rememberTool().Parameters.normalise(json.RawMessage(arguments)); err == nil {
			if err := json.Unmarshal(normal, &rememberArguments{}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
