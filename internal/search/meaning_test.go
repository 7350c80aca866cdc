package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"bowhead/internal/memory"
)

const dimensions = 384

// directions makes vectors that, like a real model's, all lean the same way.
type directions struct{ *rand.Rand }

func newDirections() directions { return directions{rand.New(rand.NewPCG(3, 4))} }

func (d directions) near(v []float32, spread float64) []float32 {
	near := make([]float32, dimensions)
	for i := range near {
		near[i] = v[i] + float32(spread*d.NormFloat64())
	}
	return near
}

func (d directions) next() []float32 { return d.near(slices.Repeat([]float32{1}, dimensions), 1) }

func embeddedStore(t *testing.T, d directions, notes ...string) (*store, [][]float32) {
	s := newStore(append(notes, fillerNotes(t, 500)...)...)
	vectors := make([][]float32, len(s.texts))
	for num := range vectors {
		vectors[num] = d.next()
		s.Vectors.Set(int64(num), Quantise(vectors[num]))
	}
	return s, vectors
}

func TestQuantisingKeepsCosines(t *testing.T) {
	d, vs := newDirections(), NewVectors()
	for range 100 {
		a, b := d.next(), d.next()
		var ab, aa, bb float64
		for i := range a {
			ab, aa, bb = ab+float64(a[i]*b[i]), aa+float64(a[i]*a[i]), bb+float64(b[i]*b[i])
		}
		vs.Set(1, Quantise(b))
		if got, want := vs.cosine(quantise(a), 1), ab/math.Sqrt(aa*bb); math.Abs(got-want) > 0.003 {
			t.Fatalf("got %f, want %f", got, want)
		}
	}
}

func TestMeaningFindsWhatSharesNoWord(t *testing.T) {
	d := newDirections()
	s, vectors := embeddedStore(t, d, "The mirror is in Oslo.")
	hits := s.search(Query{Text: "Which city has our replica?", Vector: d.near(vectors[0], 0.4), Model: "unknown", Limit: 5})
	if hits[0].Num != 0 || hits[0].Score.Words != 0 || hits[0].Score.Relevance <= InjectAbove || hits[1].Score.Relevance > InjectAbove {
		t.Errorf("found %+v", hits)
	}
}

func TestMeaningFindsTheOnlyNotesOfANewStore(t *testing.T) {
	d, s := newDirections(), newStore()
	subject := d.next()
	for num := range int64(2) {
		s.add(memory.Memory{Content: "The mirror is in Oslo."})
		s.Vectors.Set(num, Quantise(d.near(subject, 0.2)))
		query := Query{Text: "Which city has our replica?", Vector: subject, Model: "granite-embedding-97m-multilingual-r2"}
		if got := s.injected(query); len(got) != int(num)+1 {
			t.Errorf("of %d notes, it draws %v", num+1, got)
		}
	}
}

func TestBeingNearestDoesNotMakeAMemoryRelevant(t *testing.T) {
	d := newDirections()
	s, _ := embeddedStore(t, d)
	for range 50 {
		if hit := s.search(Query{Text: "Name a flightless bird.", Vector: d.next(), Limit: 1})[0]; hit.Score.Relevance > InjectAbove {
			t.Fatalf("found %+v", hit)
		}
	}
}

func TestAnExactIdentifierBeatsTheNearestVector(t *testing.T) {
	d := newDirections()
	s, vectors := embeddedStore(t, d, "TKT-7731 is closed.", "TKT-7732 is closed.")
	for _, state := range []string{"embedded", "waiting for its vector"} {
		hits := s.search(Query{Text: "TKT-7731", Vector: d.near(vectors[1], 0.4), Limit: 5})
		if hits[0].Num != 0 || hits[0].Score.Relevance <= InjectAbove {
			t.Errorf("%s: found %+v", state, hits)
		}
		s.Vectors.Remove(0)
	}
}

func TestUnusableVectorsLeaveTheWords(t *testing.T) {
	s, _ := embeddedStore(t, newDirections(), "The mirror is in Oslo.")
	want := fmt.Sprint(s.search(Query{Text: "mirror"}))
	for _, v := range [][]float32{{1, 2}, make([]float32, dimensions), slices.Repeat([]float32{float32(math.NaN())}, dimensions)} {
		if got := fmt.Sprint(s.search(Query{Text: "mirror", Vector: v})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSimilarFindsNotesAndNeverTurns(t *testing.T) {
	d := newDirections()
	s, vectors := embeddedStore(t, d, "The mirror is in Oslo.", "The mirror is in Bergen.", "Our replica sits in Norway.")
	s.say("a", "user", "The mirror is in Oslo.")
	sources, terms := []Source{s.Source}, analyse("the mirror is in oslo")

	hits := Similar(sources, terms, nil, 5, nil)
	if !slices.Equal(numsOf(hits), []int64{0, 1}) || hits[0].Score.Total != 1 || hits[1].Score.Total != 0.5 {
		t.Errorf("by words, found %+v", hits)
	}
	hits = Similar(sources, terms, d.near(vectors[2], 0.2), 2, func(m Meta) bool { return m.Num != 0 })
	if !slices.Equal(numsOf(hits), []int64{2, 1}) {
		t.Errorf("by meaning, found %+v", hits)
	}
}

func TestSimilarFindsAnOldNoteAmongManyAlike(t *testing.T) {
	s := newStore()
	for i := range 5000 {
		s.add(memory.Memory{Content: fmt.Sprintf("Shelf %d holds crate %d.", i%7, 1000+i)})
	}
	if hits := Similar([]Source{s.Source}, analyse("Shelf 3 holds crate 1003 now."), nil, 1, nil); hits[0].Num != 3 {
		t.Errorf("found %+v", hits)
	}
}
