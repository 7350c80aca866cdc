//go:build model

package embed

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// openReal opens a model that `scripts/test model` has pulled.
func openReal(t testing.TB, name string) *local {
	t.Helper()
	model, err := Choice{Name: name, Models: os.Getenv("BOWHEAD_MODELS")}.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { model.Close() })
	return model.(*local)
}

func TestRealModelsMatchSentenceTransformers(t *testing.T) {
	data, err := os.ReadFile("testdata/reference.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for _, listed := range Catalogue() {
		t.Run(listed.Name, func(t *testing.T) {
			model, compared, lowest := openReal(t, listed.Name), 0, 1.0
			for line := range strings.Lines(string(data)) {
				var want struct {
					Model, Part string
					Times       int
					IDs         []int32
					Vector      []byte
				}
				if err := json.Unmarshal([]byte(line), &want); err != nil {
					t.Fatal(err)
				}
				if want.Model != listed.Name {
					continue
				}
				text := strings.Repeat(want.Part, want.Times)
				if ids := model.tokens(Passage, text); !slices.Equal(ids, want.IDs) {
					t.Errorf("%q has the ids\n%v, want\n%v", want.Part, ids, want.IDs)
				}
				vectors, err := model.Embed(t.Context(), Passage, []string{text}, 1)
				if err != nil {
					t.Fatal(err)
				}
				var cosine float64
				for d, x := range vectors[0] {
					cosine += float64(x * fromFloat16(want.Vector[2*d:]))
				}
				if !(cosine >= 0.999) {
					t.Errorf("%q has a cosine of %.5f with the reference", want.Part, cosine)
				}
				compared, lowest = compared+1, min(lowest, cosine)
			}
			if compared == 0 {
				t.Fatal("there is no reference; run testdata/reference.py")
			}
			t.Logf("the lowest cosine of %d is %.5f", compared, lowest)
		})
	}
}
