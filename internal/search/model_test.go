//go:build model

package search

import (
	"os"
	"testing"

	"bowhead/internal/embed"
)

// realModel returns the id of the model that BOWHEAD_EMBEDDING_MODEL names, and its vectors.
func realModel(t testing.TB) (string, func(string) []float32) {
	model, err := embed.Choice{Name: os.Getenv("BOWHEAD_EMBEDDING_MODEL"), Models: os.Getenv("BOWHEAD_MODELS")}.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { model.Close() })
	known := map[string][]float32{}
	return model.ID(), func(text string) []float32 {
		if known[text] == nil {
			vectors, err := model.Embed(t.Context(), embed.Passage, []string{text}, 1)
			if err != nil {
				t.Fatal(err)
			}
			known[text] = vectors[0]
		}
		return known[text]
	}
}

func TestRealModelStaysQuiet(t *testing.T) {
	model, vectorOf := realModel(t)
	// The pastes would take most of the time, so they go by words here.
	got := measureInjection(t, 30, model, func(text string) []float32 {
		if len(text) > 400 {
			return nil
		}
		return vectorOf(text)
	})
	if got.answered[asQuestion] < 95 || got.answered[asTask] < 95 || got.answered[asParaphrase] < 40 || got.noisy >= 5 {
		t.Errorf("%+v", got)
	}
}

// BenchmarkInjection is the whole measurement, which takes too long for a test.
func BenchmarkInjection(b *testing.B) {
	model, vectorOf := realModel(b)
	for b.Loop() {
		for _, size := range []int{30, 5000} {
			if got := measureInjection(b, size, model, vectorOf); got.noisy >= 5 {
				b.Errorf("%+v", got)
			}
		}
	}
}
