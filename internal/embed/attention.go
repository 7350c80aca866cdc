package embed

import (
	"math"

	"bowhead/internal/simd"
)

const (
	// queryBlock queries are scored at a time, against only the keys that they can see.
	queryBlock = 32
	// hidden is a score that the softmax turns into nothing.
	hidden = -1e30
)

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// attend fills one head's columns of s.attended from s.projected.
func (s *scratch) attend(l *layer, head, size int) {
	count, width := s.projected.Rows, s.attended.Cols
	queries := s.projected.Columns(head*size, size)
	keys, values := s.projected.Columns(width+head*size, size), s.projected.Columns(2*width+head*size, size)
	if l.rotation != nil {
		l.rotation.apply(queries)
		l.rotation.apply(keys)
	}
	padded := roundUp(count, simd.PanelWidth)
	s.keys, s.values, s.scores = sized(s.keys, padded*size), sized(s.values, count*size), sized(s.scores, queryBlock*padded)
	factor := float32(1 / math.Sqrt(float64(size)))
	for token := range count {
		column := s.keys[simd.PanelIndex(size, 0, token):]
		for d, x := range keys.Row(token) {
			column[d*simd.PanelWidth] = x * factor
		}
		for d := 0; d < size; d += simd.PanelWidth {
			copy(s.values[simd.PanelIndex(count, token, d):][:simd.PanelWidth], values.Row(token)[d:])
		}
	}

	for first := 0; first < s.attended.Rows; first += queryBlock {
		rows := min(queryBlock, s.attended.Rows-first)
		from, to := max(first-l.reach, 0)/simd.PanelWidth*simd.PanelWidth, min(first+rows+l.reach, count)
		cols := roundUp(to-from, simd.PanelWidth)
		scores := simd.Matrix{Data: s.scores, Rows: rows, Cols: cols, Stride: cols}
		simd.MatMul(scores, queries.Slice(first, rows), simd.Panels{Depth: size, Cols: cols, Float32: s.keys[from*size:]}, nil)
		var sums [queryBlock]float32
		for i := range rows {
			row, token := scores.Row(i)[:roundUp(to-from, simd.Lanes)], first+i
			hide(row[:max(token-l.reach-from, 0)])
			hide(row[min(token+l.reach+1, to)-from:])
			sums[i] = simd.Exp(row)
		}
		out := s.attended.Slice(first, rows).Columns(head*size, size)
		for d := 0; d < size; d += simd.PanelWidth {
			panel := simd.Panels{Depth: to - from, Cols: simd.PanelWidth, Float32: s.values[simd.PanelIndex(count, from, d):]}
			simd.MatMul(out.Columns(d, simd.PanelWidth), scores.Columns(0, to-from), panel, nil)
		}
		for i := range rows {
			scale(out.Row(i), 1/sums[i])
		}
	}
}

func hide(scores []float32) {
	for i := range scores {
		scores[i] = hidden
	}
}

// rotation is a rotary position embedding: for each position, the angles of half a head.
type rotation struct{ cos, sin []float32 }

func newRotation(theta float64, size int) *rotation {
	half := size / 2
	r := &rotation{make([]float32, MaxTokens*half), make([]float32, MaxTokens*half)}
	for d := range half {
		frequency := math.Pow(theta, -float64(d)/float64(half))
		for position := range MaxTokens {
			sin, cos := math.Sincos(float64(position) * frequency)
			r.cos[position*half+d], r.sin[position*half+d] = float32(cos), float32(sin)
		}
	}
	return r
}

func (r *rotation) apply(head simd.Matrix) {
	half := head.Cols / 2
	for position := range head.Rows {
		row := head.Row(position)
		low, high, cos, sin := row[:half], row[half:][:half], r.cos[position*half:][:half], r.sin[position*half:][:half]
		for d, x := range low {
			low[d], high[d] = x*cos[d]-high[d]*sin[d], high[d]*cos[d]+x*sin[d]
		}
	}
}
