package search

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bowhead/internal/memory"
)

func snapshot(t interface{ Fatal(...any) }, from io.WriterTo) []byte {
	var data bytes.Buffer
	if n, err := from.WriteTo(&data); err != nil || int(n) != data.Len() {
		t.Fatal(n, err)
	}
	return data.Bytes()
}

func reloaded(t interface{ Fatal(...any) }, s Source) Source {
	ix, indexErr := ReadIndex(snapshot(t, s.Index))
	vs, vectorsErr := ReadVectors(snapshot(t, s.Vectors))
	if err := errors.Join(indexErr, vectorsErr); err != nil {
		t.Fatal(err)
	}
	return Source{ix, vs}
}

func TestResultsDependOnlyOnWhatIsHeld(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		words := rapid.SampledFrom([]string{"cache", "queue", "lock", "Ada", "缓存", "why?", "yesterday", "retry_limit"})
		return strings.Join(rapid.SliceOfN(words, 0, 4).Draw(t, "words"), " ")
	})
	vector := rapid.SliceOfN(rapid.Float32Range(-1, 1), 3, 3)
	num := rapid.Int64Range(0, 24)
	rapid.Check(t, func(t *rapid.T) {
		changed := newStore().Source
		docs, vectors := map[int64]Doc{}, map[int64][]int8{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				doc := docOf(memory.Memory{
					Num:      num.Draw(t, "num"),
					Content:  text.Draw(t, "content"),
					Level:    rapid.SampledFrom([]memory.Level{memory.LevelTurn, memory.LevelTurn, memory.LevelFact}).Draw(t, "level"),
					Source:   memory.Source{Session: rapid.SampledFrom([]string{"a", "b", ""}).Draw(t, "session")},
					Speaker:  rapid.SampledFrom([]string{"Ada", "user"}).Draw(t, "speaker"),
					Position: rapid.Int64Range(0, 5).Draw(t, "position"),
					StatedAt: now().Add(-day * time.Duration(rapid.IntRange(0, 2).Draw(t, "age"))),
				})
				docs[doc.Num] = doc
				changed.Index.Put(doc)
			},
			"touch": func(t *rapid.T) {
				if doc, found := docs[num.Draw(t, "num")]; found {
					doc.UsedAt, doc.Pinned = now(), !doc.Pinned
					docs[doc.Num] = doc
					changed.Index.Put(doc)
				}
			},
			"embed": func(t *rapid.T) {
				n := num.Draw(t, "num")
				vectors[n] = Quantise(vector.Draw(t, "vector"))
				changed.Vectors.Set(n, vectors[n])
			},
			"remove": func(t *rapid.T) {
				n := num.Draw(t, "num")
				delete(docs, n)
				delete(vectors, n)
				changed.Index.Remove(n)
				changed.Vectors.Remove(n)
			},
			"reload": func(t *rapid.T) { changed = reloaded(t, changed) },
		})

		fresh := newStore().Source
		for _, n := range slices.Sorted(maps.Keys(docs)) {
			fresh.Index.Put(docs[n])
		}
		for n, v := range vectors {
			fresh.Vectors.Set(n, v)
		}
		if changed.Index.Len() != len(docs) || changed.Vectors.Len() != len(vectors) {
			t.Fatalf("holds %d memories and %d vectors", changed.Index.Len(), changed.Vectors.Len())
		}
		for _, v := range [][]float32{nil, vector.Draw(t, "query's vector")} {
			q := Query{Text: text.Draw(t, "query"), Vector: v, Now: now(), HalfLife: halfLife, Limit: 8}
			if got, want := Search([]Source{changed}, q), Search([]Source{fresh}, q); !reflect.DeepEqual(got, want) {
				t.Fatalf("got  %+v\nwant %+v", got, want)
			}
		}
	})
}

func TestLargeIndexesRankAlikeInAnyOrder(t *testing.T) {
	docs := conversation(t, 3000)
	forwards, backwards := NewIndex(), NewIndex()
	for i := range docs {
		forwards.Put(docs[i])
		backwards.Put(docs[len(docs)-1-i])
	}
	for _, text := range append(fillerNotes(t, 20), "depot", "today") {
		q := Query{Text: text, Now: now(), Limit: 10}
		got, want := Search([]Source{{Index: backwards}}, q), Search([]Source{{Index: forwards}}, q)
		if len(got) != 10 || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, want %v", text, numsOf(got), numsOf(want))
		}
	}
}

func TestRemovedMemoriesGiveTheirSpaceBack(t *testing.T) {
	const kept = 100
	ix := NewIndex()
	for i, doc := range conversation(t, 10_000) {
		ix.Put(doc)
		ix.Remove(int64(i - kept))
	}
	hits := Search([]Source{{Index: ix}}, Query{Text: "the service or page or form or worker"})
	if len(ix.records) > kept+repackAfter+1 || ix.Bytes() > 1<<20 || len(hits) == 0 || slices.Min(numsOf(hits)) < 10_000-kept {
		t.Errorf("%d slots and %d bytes give %v", len(ix.records), ix.Bytes(), numsOf(hits))
	}
}

func TestSearchesRunAtOnce(t *testing.T) {
	s := newStore(fillerNotes(t, 500)...)
	var group sync.WaitGroup
	for _, text := range s.texts[:8] {
		q := Query{Text: text, Limit: 5}
		want := fmt.Sprint(s.search(q))
		group.Go(func() {
			for range 50 {
				if got := fmt.Sprint(s.search(q)); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
	group.Wait()
}

func smallStore() *store {
	s := newStore("cache one")
	s.say("a", "user", "cache two?")
	s.say("a", "assistant", "cache three")
	s.Vectors.Set(0, Quantise([]float32{1, 2}))
	s.Vectors.Set(2, Quantise([]float32{2, 1}))
	return s
}

func TestDamagedSnapshotsAreRefused(t *testing.T) {
	s := smallStore()
	for _, data := range [][]byte{snapshot(t, s.Index), snapshot(t, s.Vectors)} {
		for at := range data {
			flipped := slices.Clone(data)
			flipped[at] ^= 4
			for _, damaged := range [][]byte{flipped, data[:at]} {
				_, indexErr := ReadIndex(damaged)
				_, vectorsErr := ReadVectors(damaged)
				if !errors.Is(indexErr, memory.Damaged) || !errors.Is(vectorsErr, memory.Damaged) {
					t.Fatalf("at byte %d: %v, %v", at, indexErr, vectorsErr)
				}
			}
		}
	}
}

func TestAnIndexGoesOnFromItsSnapshot(t *testing.T) {
	for offset := range 2 {
		data := append(make([]byte, offset), snapshot(t, smallStore().Index)...)[offset:]
		ix, err := ReadIndex(data)
		if err != nil {
			t.Fatal(err)
		}
		ix.Remove(1)
		ix.Put(docOf(memory.Memory{Num: 0, Content: "cache one", Pinned: true}))
		ix.Put(docOf(memory.Memory{Num: 7, Content: "cache", Level: memory.LevelTurn, Source: memory.Source{Session: "a"}}))
		if hits := Search([]Source{{Index: ix}}, Query{Text: "cache"}); len(hits) != 3 {
			t.Errorf("at offset %d, found %v", offset, numsOf(hits))
		}
	}
}

// FuzzSnapshot gives damage a valid checksum, so that it reaches the checks behind it.
func FuzzSnapshot(f *testing.F) {
	for _, data := range [][]byte{snapshot(f, smallStore().Index), snapshot(f, smallStore().Vectors)} {
		f.Add(data[:len(data)-crc32.Size])
	}
	f.Fuzz(func(_ *testing.T, body []byte) {
		data := binary.NativeEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
		s := smallStore()
		if ix, err := ReadIndex(data); err == nil {
			s.Index = ix
		}
		if vs, err := ReadVectors(data); err == nil {
			s.Vectors = vs
		}
		for num := range int64(4) {
			s.search(Query{Text: "cache two today", Vector: []float32{1, 1}})
			Similar([]Source{s.Source}, analyse("cache"), []float32{1, 1}, 3, nil)
			s.say("a", "user", "cache")
			s.Vectors.Set(num+1, Quantise([]float32{3, 1}))
			s.Index.Remove(num)
			s.Vectors.Remove(num)
		}
		s.Index.pack()
	})
}
