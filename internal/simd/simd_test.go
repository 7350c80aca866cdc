package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet runs test with every set of kernels that this processor has.
func eachSet(t *testing.T, test func(*testing.T, isa, *rand.Rand)) {
	sets := []isa{best()}
	if best() == "AVX-512" {
		sets = append(sets, "AVX2")
	}
	for _, set := range sets {
		t.Run(string(set), func(t *testing.T) { test(t, set, rand.New(rand.NewPCG(1, 2))) })
	}
}

func floats(random *rand.Rand, count int, spread float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(random.NormFloat64() * spread)
	}
	return values
}

func assertClose(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("value %d of %d is %g, want %g", i, len(want), got[i], want[i])
		}
	}
}

func TestDotsMatchPlainGo(t *testing.T) {
	eachSet(t, func(t *testing.T, set isa, random *rand.Rand) {
		for _, size := range []int{0, 1, 15, 16, 17, 100, 384, 4096} {
			for _, count := range []int{0, 1, 7} {
				values := make([]int8, size*(count+1))
				for i := range values {
					values[i] = []int8{-128, 127, int8(random.Int())}[random.IntN(3)]
				}
				got, want := slices.Repeat([]int32{9}, count), make([]int32, count)
				dotsInt8(set, values[:size], values[size:], got)
				dotsInt8(plain, values[:size], values[size:], want)
				if !slices.Equal(got, want) {
					t.Fatalf("size %d: got %v, want %v", size, got, want)
				}
			}
		}
	})
}

func TestExpMatchesPlainGo(t *testing.T) {
	eachSet(t, func(t *testing.T, set isa, random *rand.Rand) {
		for _, count := range []int{3, 8, 16, 512} {
			for _, spread := range []float64{0.1, 3, 500} {
				got := floats(random, count, spread)
				got[1] = float32(math.Inf(-1))
				want := slices.Clone(got)
				gotSum, wantSum := exp(set, got), exp(plain, want)
				assertClose(t, append(got, gotSum), append(want, wantSum), 1e-5)
			}
		}
	})
}

func TestActivationsMatchPlainGoAndTheirDefinitions(t *testing.T) {
	definitions := map[Activation]func(float64) float64{
		SiLU(): func(x float64) float64 { return x / (1 + math.Exp(-x)) },
		GELU(): func(x float64) float64 { return x / 2 * (1 + math.Erf(x/math.Sqrt2)) },
	}
	eachSet(t, func(t *testing.T, set isa, random *rand.Rand) {
		for f, definition := range definitions {
			got := append(floats(random, 4096, 3), floats(random, 64, 1000)...)
			twin, want := slices.Clone(got), slices.Clone(got)
			for i, x := range want {
				want[i] = float32(definition(float64(x)))
			}
			activate(set, got, f)
			activate(plain, twin, f)
			assertClose(t, got, twin, 1e-5)
			assertClose(t, got, want, 3e-5)
		}
	})
}

func randomPanels(random *rand.Rand, depth, cols int) (full, narrow Panels) {
	values := floats(random, depth*cols, 1)
	for i, value := range values {
		values[i] = math.Float32frombits(math.Float32bits(value) &^ 0xffff)
	}
	words, _ := Narrow(values)
	return Panels{Depth: depth, Cols: cols, Float32: values}, Panels{Depth: depth, Cols: cols, BFloat16: words}
}

func TestMatMulMatchesPlainGoAndWritesOnlyItsOutput(t *testing.T) {
	eachSet(t, func(t *testing.T, set isa, random *rand.Rand) {
		for _, rows := range []int{1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 16, 96, 97, 131} {
			depth, cols := 1+random.IntN(70), PanelWidth*(1+random.IntN(3))
			in := Matrix{floats(random, rows*(depth+3), 1), rows, depth, depth + 3}
			full, narrow := randomPanels(random, depth, cols)
			for _, bias := range [][]float32{nil, floats(random, cols, 1)} {
				before := floats(random, (rows+8)*(cols+5), 1)
				want := Matrix{slices.Clone(before), rows, cols, cols + 5}
				matMul(plain, want, in, full, bias)
				for _, right := range []Panels{full, narrow} {
					for _, set := range []isa{set, plain} {
						got := Matrix{slices.Clone(before), rows, cols, cols + 5}
						matMul(set, got, in, right, bias)
						assertClose(t, got.Data, want.Data, 1e-4)
					}
				}
			}
		}
	})
}

func TestNarrowRefusesToRound(t *testing.T) {
	if _, ok := Narrow(slices.Repeat([]float32{0.1}, PanelWidth)); ok {
		t.Error("0.1 was narrowed")
	}
}

func BenchmarkMatMul(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	_, right := randomPanels(random, 384, 1536)
	for _, rows := range []int{16, 64} {
		in := Matrix{floats(random, rows*384, 1), rows, 384, 384}
		out := Matrix{make([]float32, rows*1536), rows, 1536, 1536}
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				MatMul(out, in, right, nil)
			}
			b.ReportMetric(float64(2*rows*384*1536*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}

func BenchmarkDotsInt8(b *testing.B) {
	query, rows, out := make([]int8, 384), slices.Repeat([]int8{1}, 384*100_000), make([]int32, 100_000)
	for b.Loop() {
		DotsInt8(query, rows, out)
	}
}
