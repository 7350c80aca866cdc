package embed

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func embedAt(t *testing.T, path string, handler http.HandlerFunc, texts ...string) ([][]float32, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	model, err := Choice{Name: "small", URL: server.URL + path, Key: "sesame"}.Open()
	must(t, err)
	return model.Embed(t.Context(), Passage, texts, 1)
}

func TestEndpointVectorsComeInOrderWithALengthOfOne(t *testing.T) {
	for _, path := range []string{"/v1", "/v1/", "/v1/embeddings"} {
		vectors, err := embedAt(t, path, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer sesame" {
				t.Errorf("got a request for %s with %q", r.URL, r.Header)
			}
			fmt.Fprint(w, `{"data": [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [4, 0]}]}`)
		}, "a", "b")
		if got := fmt.Sprint(vectors, err); got != "[[1 0] [0 1]] <nil>" {
			t.Errorf("%s gives %s", path, got)
		}
	}
}

func TestAnEndpointGetsItsPrefixesOnceHoweverATextIsCut(t *testing.T) {
	var got []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Input[0]) > 300 {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		got = append(got, request.Input...)
		fmt.Fprint(w, `{"data": [{"embedding": [1]}]}`)
	}))
	defer server.Close()
	open := func(query, document string) Model {
		model, err := Choice{Name: "small", URL: server.URL, QueryPrefix: query, DocumentPrefix: document}.Open()
		must(t, err)
		return model
	}
	model := open("query: ", "passage: ")
	_, err := model.Embed(t.Context(), Query, []string{"port"}, 1)
	must(t, err)
	_, err = model.Embed(t.Context(), Passage, []string{strings.Repeat("x", 400)}, 1)
	must(t, err)
	if !slices.Equal(got, []string{"query: port", "passage: " + strings.Repeat("x", 200)}) {
		t.Errorf("the endpoint got %q", got)
	}
	if plain := open("query: ", "").ID(); plain != "small@endpoint" || model.ID() == plain || model.ID() == open("query: ", "document: ").ID() {
		t.Errorf("vectors of different prefixes would mix: %s and %s", plain, model.ID())
	}
}

func TestOneLongTextDoesNotBlockAnEndpointsBatch(t *testing.T) {
	vectors, err := embedAt(t, "", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if json.NewDecoder(r.Body).Decode(&request) != nil || slices.ContainsFunc(request.Input, func(text string) bool { return len(text) > 600 }) {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		fmt.Fprint(w, `{"data": [{"embedding": [1]}]}`)
	}, "short", strings.Repeat("长", 9000))
	if err != nil || len(vectors) != 2 {
		t.Fatal(vectors, err)
	}
}

func TestEndpointFailuresNameTheCauseAndNoSecret(t *testing.T) {
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for want, handler := range map[string]http.HandlerFunc{
		"401":             answer(http.StatusUnauthorized, `{"error": "bad key sesame"}`),
		"400":             answer(http.StatusBadRequest, ""),
		"307":             answer(http.StatusTemporaryRedirect, ""),
		"invalid":         answer(http.StatusOK, "<html>"),
		"0 vectors for 1": answer(http.StatusOK, "{}"),
		"empty":           answer(http.StatusOK, `{"data": [{"embedding": [0, 0]}]}`),
	} {
		_, err := embedAt(t, "/v1?key=sesame", handler, "a")
		if wantError(t, err, memory.Unavailable, want); strings.Contains(err.Error(), "sesame") {
			t.Errorf("the key is in %q", err)
		}
	}
	_, err := Choice{Name: "small", URL: "localhost:11434"}.Open()
	wantError(t, err, memory.Invalid, "embedding.url")
}
