package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func TestListingsArePaged(t *testing.T) {
	k := newKit(t)
	var lines strings.Builder
	for i := range 130 {
		fmt.Fprintf(&lines, `{"content": "Note %d."}`+"\n", i)
	}
	k.api("POST /import", lines.String()).is(200, `"imported":130`)
	for query, want := range map[string]int{"": 100, "?limit=": 100, "?offset=100": 30, "?limit=7&offset=126": 4, "?limit=0": 130, "?levels=fact&levels=RULES&limit=2": 2} {
		if page := decoded[engine.Page](k.api("GET /memories"+query, "")); page.Count != want || page.Total != 130 {
			t.Errorf("%q gave %d of %d, want %d of 130", query, page.Count, page.Total, want)
		}
	}
}

func TestBadRequestsAreRefusedInOneShapeAndChangeNothing(t *testing.T) {
	k := newKit(t)
	for _, c := range []struct {
		request, body string
		status        int
		says          string
	}{
		{"GET /nothing", "", 404, "openapi.json"},
		{"DELETE /memories", "", 405, "GET or POST or PATCH"},
		{"GET /memories?limit=many", "", 400, "a whole number"},
		{"GET /memories?limit=1&limit=2", "", 400, "only once"},
		{"GET /memories?limit=-1", "", 400, "negative"},
		{"GET /memories?level=fact", "", 400, "levels"},
		{"GET /memories?levels=myth", "", 400, "unknown level"},
		{"GET /memories?pinned=maybe", "", 400, "true or false"},
		{"GET /memories?tag=%zz", "", 400, "query string"},
		{"GET /memories?project=nowhere", "", 404, "no project"},
		{"GET /growth?days=99999", "", 400, "3660"},
		{"GET /export?format=pdf", "", 400, "jsonl"},
		{"POST /memories", "", 400, "empty"},
		{"POST /memories", `{"content": "x"`, 400, "correct the body"},
		{"POST /memories", `{"content": 1}`, 400, "content does not fit; give a string"},
		{"POST /memories", `["x"]`, 400, "an object"},
		{"POST /memories", `{"content": "x", "tag": "y"}`, 400, "unknown field"},
		{"POST /memories", `{"content": "x"}{"content": "y"}`, 400, "one object"},
		{"POST /memories", `{"tags":` + strings.Repeat("[", 1<<20), 400, "depth"},
		{"POST /memories", `{"content": "` + strings.Repeat("x", memory.MaxNote+1) + `"}`, 413, "limit"},
		{"POST /import?into=elsewhere", `{"content": "x"}`, 400, "global or project"},
		{"POST /import", "{\"content\": \"x\"}\n{\"content\"", 400, "line 2"},
	} {
		k.api(c.request, c.body).is(c.status, `{"error":{"code":"`, c.says)
	}
	k.api("POST /memories", `{"content": "x"}`, api.CallerHeader, "%7B").is(400, api.CallerHeader)
	k.api("POST /memories", `{"content": "x"}`, api.CallerHeader, `{"writer":"upkeep"}`).is(400, "writer")
	k.api("GET /memories?all_projects=true", "").is(200, `"total":0`)
	k.api("POST /memories", "\uFEFF{\"content\": \"Saved by Notepad.\"}\r\n").is(200)
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) { e.read += len(p); return len(p), nil }

func TestABodyIsReadNoFurtherThanItsLimit(t *testing.T) {
	handler := NewHandler(newKit(t).server.Config)
	for length, most := range map[int64]int{-1: memory.MaxRequest + 1, 1 << 40: 0} {
		body, w := &endless{}, httptest.NewRecorder()
		r := httptest.NewRequest("POST", api.Prefix+"/memories", body)
		r.ContentLength = length
		if handler.ServeHTTP(w, r); w.Code != 413 || body.read > most {
			t.Errorf("length %d: status %d after %d bytes", length, w.Code, body.read)
		}
	}
}

func TestAWriteWithAKeyIsDoneOnce(t *testing.T) {
	k := newKit(t)
	for _, token := range []string{ownerToken, k.addUser("ann", false).Secret} {
		caller := engine.Caller{Place: place("shop"), Session: "s", Receipt: "one"}
		for i, want := range []error{nil, engine.ErrDelivered} {
			r, err := api.NewRequest(t.Context(), k.base, "Capture", caller, engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: "user", Text: "Hello there."}}})
			must(t, err)
			r.Header.Set("Authorization", "Bearer "+token)
			resp, err := k.client.Do(r) //nolint:bodyclose // ReadResponse closes it.
			must(t, err)
			if err := api.ReadResponse(resp, &engine.Captured{}); !errors.Is(err, want) {
				t.Fatalf("try %d: %v, want %v", i+1, err, want)
			}
		}
		k.as(token, "GET /memories?levels=turn&all_projects=true", "").is(200, `"total":1`)
	}
}

func TestAClientTellsBowheadsRefusalsFromAnOutage(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   memory.Code
	}{
		{404, `{"error":{"code":"not_found","message":"no"}}`, memory.NotFound},
		{429, `{"error":{"code":"rate_limited","message":"wait"}}`, memory.Unavailable},
		{502, "<h1>Bad Gateway</h1>", memory.Unavailable},
		{200, "<h1>Sign in to the Wi-Fi</h1>", memory.Unavailable},
	} {
		err := api.ReadResponse(&http.Response{StatusCode: c.status, Body: io.NopCloser(strings.NewReader(c.body))}, &engine.None{})
		if !errors.Is(err, c.want) {
			t.Errorf("%d %s: %v, want %s", c.status, c.body, err, c.want)
		}
	}
}

func TestADownloadImportsWithoutLoss(t *testing.T) {
	from, to := newKit(t), newKit(t)
	from.api("POST /memories", `{"content": "<b>鲸</b> is the mascot.", "tags": ["art"]}`).is(200)
	file := from.api("GET /export", "").is(200, "鲸")
	if got := file.header.Get("Content-Disposition"); !strings.HasPrefix(got, "attachment;") {
		t.Errorf("the export is sent as %q", got)
	}
	to.api("POST /import?dry_run=true", file.body).is(200, `"imported":1`)
	to.api("GET /export", "").is(200).lacks("鲸")
	to.api("POST /import?name=all.jsonl", file.body).is(200, `"imported":1`)
	to.api("POST /import", file.body).is(200, `"imported":0`)
	to.api("GET /tags", "").is(200, `[{"tag":"art","count":1}]`)
	to.api("GET /export?format=markdown", "").is(200, "is the mascot.")
}

func TestSettingsChangeByKey(t *testing.T) {
	k := newKit(t)
	k.api("PATCH /settings", `{"recallLimit": 7, "projects": {"/a": "a"}}`).is(200)
	k.api("PATCH /settings", `{"dream": {"enabled": false}, "projects": {"/b": "b"}}`).is(200)
	k.api("PATCH /settings", `{"recallLimit": 900, "projects": {"/c": "c"}}`).is(400, "recallLimit")
	k.api("PATCH /settings", `{"recalLimit": 9}`).is(400, "recalLimit")
	k.api("PATCH /settings", `{"chat": {"url": "http://127.0.0.1:1/v1", "model": "m"}}`).is(403, "settings set")
	got, err := k.server.Settings.Load()
	must(t, err)
	if got.RecallLimit != 7 || got.Dream.Enabled || got.Dream.WindowEnd != 7 || fmt.Sprint(got.Projects) != "map[/b:b]" || got.Chat.URL != "" {
		t.Errorf("the file holds %+v", got)
	}
}

type bearer struct{ token string }

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
}

func TestToolsWorkOverStreamableHTTP(t *testing.T) {
	k := newKit(t)
	ann := k.addUser("ann", false).Secret
	k.as(ann, "POST /memories", `{"content": "The mascot is a heron."}`, api.CallerHeader, `{"place":{"name":"shop","marks":["name:shop"]}}`).is(200)
	transport := &sdk.StreamableClientTransport{Endpoint: k.base + "/mcp?project=shop", HTTPClient: &http.Client{Transport: bearer{ann}}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	defer session.Close()
	use := func(tool string, arguments object) string {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		must(t, err)
		return result.Content[0].(*sdk.TextContent).Text
	}
	if text := use("memory_recall", object{"query": "mascot"}); !strings.Contains(text, "heron") {
		t.Errorf("recalled %q", text)
	}
	use("memory_remember", object{"content": "Releases go out on Fridays."})
	k.as(ann, "GET /memories?project=shop&limit=1", "").is(200, "Fridays", `"writer":"agent"`, `"author":"ann"`)
}

func FuzzDecode(f *testing.F) {
	f.Add(uint8(0), "limit=3&levels=fact&pinned=1", "")
	f.Add(uint8(1), "project=a", `{"content": "x", "tags": ["y"]}`)
	all := routes()
	f.Fuzz(func(t *testing.T, n uint8, query, body string) {
		rt := all[int(n)%len(all)]
		r := httptest.NewRequest(rt.Method, "/", strings.NewReader(body))
		r.URL.RawQuery = query
		if err := rt.decode(r, reflect.New(rt.Request).Interface()); err != nil && !errors.Is(err, memory.Invalid) {
			t.Fatal(err)
		}
	})
}

func TestOnlyTheOwnerImportsFromTheServersMachineAndOnlyWhatWasFound(t *testing.T) {
	k := newKit(t)
	operator := k.addUser("ada", true).Secret
	k.as(operator, "GET /import/found", "").is(403)
	k.as(operator, "POST /import/found", `{"paths": ["kit_test.go"]}`).is(403)
	k.api("POST /import/found", `{"paths": ["kit_test.go"]}`).is(404, "not among")
	k.api("POST /import/found", `{}`).is(400)
}
