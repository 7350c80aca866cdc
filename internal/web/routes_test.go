package web

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/settings"
)

// local are the engine's operations that have no route on purpose, with the reason.
var local = map[string]string{
	"Index":  "it takes every core for as long as it needs, and a server embeds in the background anyway",
	"Rescan": "it rewrites every account's memories and the backups, by the patterns in this machine's settings",
}

func TestEveryOperationHasARouteOrIsLocalOnPurpose(t *testing.T) {
	byName := map[string]*route{}
	for _, rt := range routes() {
		if byName[rt.Name] != nil {
			t.Errorf("two routes are called %s", rt.Name)
		}
		byName[rt.Name] = rt
	}
	for method := range reflect.TypeFor[*engine.Engine]().Methods() {
		signature := method.Type
		if signature.NumIn() < 4 || signature.In(2) != reflect.TypeFor[engine.Caller]() {
			continue
		}
		_, offered := reflect.TypeFor[engine.Service]().MethodByName(method.Name)
		switch rt := byName[method.Name]; {
		case rt == nil && (offered || local[method.Name] == ""):
			t.Errorf("%s has no route; add it to api.Routes or, if it is not in engine.Service, to local in this file", method.Name)
		case rt != nil && local[method.Name] != "":
			t.Errorf("%s has a route, and is listed as local", method.Name)
		case rt != nil && (rt.Request != signature.In(3) || rt.Result != signature.Out(0)):
			t.Errorf("the route %s calls another operation", method.Name)
		}
	}
}

func TestEveryRouteNeedsAToken(t *testing.T) {
	k := newKit(t)
	for _, rt := range routes() {
		request := rt.Method + " " + api.Prefix + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(rt.Path, "x")
		k.send(request, "").is(401, `"code":"unauthorized"`)
		k.send(request, "", "Authorization", "Bearer bwh_unknown").is(401)
	}
	for _, request := range []string{"POST /mcp", "GET /metrics", "GET /api/v1/memories?token=" + ownerToken} {
		k.send(request, "").is(401)
	}
}

// fill gives v a random value.
func fill(random *rand.Rand, v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMilli(1 + random.Int64N(1<<42)).UTC()))
	case v.Kind() == reflect.String:
		texts := []string{"a", ".", "..", "a/b", "//", "50%", "%2F", "a b+c&d=e;f", "{id}", "鲸?#", "\"\\\r\n\x00", "🐋,🐋"}
		v.SetString(texts[random.IntN(len(texts))])
	case v.Kind() == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(random.Int64N(3))
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.String:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(random, v.Index(0))
		fill(random, v.Index(1))
	case v.Kind() == reflect.Struct:
		fields := api.FieldsOf(v.Type())
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			fill(random, v.FieldByIndex(fields[name].Index))
		}
	}
}

func TestWhatAClientSendsIsWhatTheEngineGets(t *testing.T) {
	var gotRoute *route
	var gotRequest any
	var gotCaller engine.Caller
	var failure error
	mux := http.NewServeMux()
	for _, rt := range routes() {
		mux.HandleFunc(rt.Method+" "+api.Prefix+rt.Path, func(_ http.ResponseWriter, r *http.Request) {
			target := reflect.New(rt.Request)
			if failure = rt.decode(r, target.Interface()); failure == nil {
				gotCaller, failure = Config{}.caller(r)
			}
			gotRoute, gotRequest = rt, target.Elem().Interface()
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		for _, rt := range routes() {
			req, caller := reflect.New(rt.Request).Elem(), engine.Caller{}
			fill(random, req)
			fill(random, reflect.ValueOf(&caller).Elem())
			if caller.Writer = "agent"; req.Kind() == reflect.Struct && rt.InPath(api.SessionParameter) {
				if field, ok := api.FieldsOf(rt.Request)[api.SessionParameter]; ok {
					req.FieldByIndex(field.Index).SetString(caller.Session)
				}
			}
			r, err := rt.NewRequest(t.Context(), "http://127.0.0.1/", caller, req.Interface())
			if err != nil {
				t.Fatal(err)
			}
			gotRoute = nil
			mux.ServeHTTP(httptest.NewRecorder(), r)
			if gotRoute == nil || gotRoute.Name != rt.Name || failure != nil || !reflect.DeepEqual(gotRequest, req.Interface()) || !reflect.DeepEqual(gotCaller, caller) {
				t.Fatalf("%s %s: %v\nsent %+v %+v\n got %+v %+v", rt.Name, r.URL, failure, req, caller, gotRequest, gotCaller)
			}
		}
	}
}

func TestAnswersFitTheOpenAPIDocument(t *testing.T) {
	k := newKit(t)
	doc := decoded[struct {
		Paths      map[string]map[string]json.RawMessage
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}](k.send("GET "+api.Prefix+"/openapi.json", ""))
	fits := func(name string, a answer) {
		t.Helper()
		var value any
		must(t, json.Unmarshal([]byte(a.body), &value))
		resolved, err := doc.Components.Schemas[name].Resolve(nil)
		must(t, err)
		if err := resolved.Validate(value); err != nil {
			t.Errorf("%s does not fit %s: %v", a.request, name, err)
		}
	}
	note := k.api("POST /memories", `{"content": "The mascot is a heron.", "tags": ["birds"]}`)
	fits("RememberResult", note)
	fits("CaptureResult", k.api("POST /capture?session=s", `{"turns": [{"speaker": "user", "text": "Which mascot?"}]}`).is(200))
	fits("ContextResult", k.api("POST /context?session=s", `{"prompt": "Which mascot?"}`).is(200))
	fits("RecallResult", k.api("POST /recall", `{"query": "mascot"}`).is(200, "heron"))
	fits("Failure", k.api("GET /memories/zzz", "").is(404))
	for _, rt := range routes() {
		if doc.Paths[rt.Path][strings.ToLower(rt.Method)] == nil {
			t.Errorf("the document lacks %s", rt.Name)
		}
		query := map[string]string{"Find": "?text=mascot"}[rt.Name]
		aboutANote := strings.HasPrefix(rt.Path, "/memories/{id}")
		if rt.Method == http.MethodGet && rt.Gives == "" && (aboutANote || !strings.Contains(rt.Path, "{")) {
			fits(rt.Name+"Result", k.api("GET "+strings.Replace(rt.Path, "{id}", decoded[engine.Remembered](note).ID, 1)+query, "").is(200))
		}
	}
}

func TestTheManualListsEveryRoute(t *testing.T) {
	manual, err := os.ReadFile("../../docs/api.md")
	must(t, err)
	for _, rt := range routes() {
		if row := "| `" + rt.Method + " " + rt.Path + "` | "; !strings.Contains(string(manual), row) {
			t.Errorf("docs/api.md lacks the row: %s%s |", row, rt.Summary)
		}
	}
}

func TestASettingThatAClientDoesNotKnowGetsItsDefault(t *testing.T) {
	caller, err := parseCaller(`{"preferences":{"recallLimit":7,"reflect":false}}`)
	must(t, err)
	want := settings.Default().Preferences
	want.RecallLimit, want.Reflect = 7, false
	if !reflect.DeepEqual(*caller.Preferences, want) {
		t.Errorf("got %+v, want %+v", *caller.Preferences, want)
	}
}
