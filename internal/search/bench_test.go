package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"bowhead/internal/memory"
)

// conversation returns turns of about 25 words, in sessions of 25.
func conversation(t testing.TB, count int) []Doc {
	sentences, random := fillerNotes(t, 2000), rand.New(rand.NewPCG(5, 6))
	docs := make([]Doc, count)
	for i := range docs {
		docs[i] = docOf(memory.Memory{
			Num:      int64(i),
			Content:  sentences[random.IntN(len(sentences))] + " " + sentences[random.IntN(len(sentences))],
			Level:    memory.LevelTurn,
			Source:   memory.Source{Session: fmt.Sprint(i / 25)},
			Position: int64(i),
			StatedAt: now().Add(-time.Duration(count-i) * time.Minute),
		})
	}
	return docs
}

func eachSize(b *testing.B, level memory.Level, run func(*testing.B, Source)) {
	for _, size := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s, d := newStore().Source, newDirections()
			for _, doc := range conversation(b, size) {
				doc.Level = level
				s.Index.Put(doc)
				s.Vectors.Set(doc.Num, Quantise(d.next()))
			}
			b.ReportAllocs()
			run(b, reloaded(b, s))
		})
	}
}

func benchmarkSearch(b *testing.B, prefix string, vector []float32) {
	queries := fillerNotes(b, 200)
	eachSize(b, memory.LevelTurn, func(b *testing.B, s Source) {
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			Search([]Source{s}, Query{Text: prefix + queries[len(times)%len(queries)], Vector: vector, Now: now(), Limit: 10})
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)*95/100]), "p95-ns")
	})
}

func BenchmarkSearchByWords(b *testing.B)    { benchmarkSearch(b, "", nil) }
func BenchmarkSearchHybrid(b *testing.B)     { benchmarkSearch(b, "", newDirections().next()) }
func BenchmarkSearchLongPrompt(b *testing.B) { benchmarkSearch(b, pastedLog(250), nil) }

func BenchmarkSimilar(b *testing.B) {
	terms := analyse("The freight exporter hangs when the disk is nearly full.")
	for name, vector := range map[string][]float32{"words": nil, "hybrid": newDirections().next()} {
		b.Run(name, func(b *testing.B) {
			eachSize(b, memory.LevelFact, func(b *testing.B, s Source) {
				for b.Loop() {
					Similar([]Source{s}, terms, vector, 8, nil)
				}
			})
		})
	}
}

func BenchmarkReadIndex(b *testing.B) {
	eachSize(b, memory.LevelTurn, func(b *testing.B, s Source) {
		data := snapshot(b, s.Index)
		for b.Loop() {
			if _, err := ReadIndex(data); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(s.Index.Bytes()), "index-bytes")
	})
}

func BenchmarkAnalyse(b *testing.B) {
	notes := fillerNotes(b, 1000)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		Analyse(&memory.Memory{Content: notes[i%len(notes)], StatedAt: now()})
	}
}

// BenchmarkRepetitiveText shows that the time for the longest text stays in proportion to it.
func BenchmarkRepetitiveText(b *testing.B) {
	for _, piece := range []string{"a ", "_", "a_", "aB", "b/", "b.", "1", "1 ", "缓", "十", "x\n", "\u0301", "in May ", "ﷺ"} {
		b.Run(fmt.Sprintf("%+q", piece), func(b *testing.B) {
			text := strings.Repeat(piece, memory.MaxTurn/len(piece))
			for b.Loop() {
				newStore(text).search(Query{Text: text, Limit: 10})
			}
		})
	}
}
