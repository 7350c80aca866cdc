package embed

import (
	"context"
	"errors"
	"math"

	"bowhead/internal/simd"
)

// scratch is the working memory for one text at a time. Each matrix has a row for each token.
type scratch struct {
	state, normed, projected, attended, inner simd.Matrix
	keys, values, scores                      []float32
}

func shape(m *simd.Matrix, rows, cols int) {
	*m = simd.Matrix{Data: sized(m.Data, rows*cols), Rows: rows, Cols: cols, Stride: cols}
}

func sized(values []float32, size int) []float32 {
	if cap(values) < size {
		return make([]float32, size)
	}
	return values[:size]
}

// encode returns the embedding of some tokens, with a length of 1.
func (n *network) encode(ctx context.Context, s *scratch, ids []int32) ([]float32, error) {
	if len(ids) == 0 {
		return nil, errors.New("the tokenizer gave no tokens")
	}
	shape(&s.state, len(ids), n.Width)
	shape(&s.normed, len(ids), n.Width)
	clear(s.state.Data)
	for i, id := range ids {
		row := s.state.Row(i)
		err := n.tokens.addRow(row, int(id))
		if err == nil && !n.modern() {
			err = errors.Join(n.positions.addRow(row, n.firstPosition()+i), n.types.addRow(row, 0))
		}
		if err != nil {
			return nil, err
		}
	}
	n.first.apply(s.state, s.state)
	for i := range n.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows := len(ids)
		if n.poolsFirst && i == len(n.layers)-1 {
			rows = 1
		}
		n.runLayer(&n.layers[i], s, rows)
	}
	if n.modern() {
		n.last.apply(s.state, s.state)
	}
	sum := make([]float32, n.Width)
	for i := range s.state.Rows {
		add(sum, s.state.Row(i))
	}
	return sum, normalise(sum)
}

// runLayer moves the state on, and keeps only its first rows.
func (n *network) runLayer(l *layer, s *scratch, rows int) {
	// before returns the input of a step, and after adds the step's output to the state.
	before := func(by norm) simd.Matrix {
		if !n.modern() || by.weight == nil {
			return s.state
		}
		by.apply(s.normed, s.state)
		return s.normed
	}
	after := func(step linear, in simd.Matrix, by norm) {
		step.apply(s.normed, in)
		add(s.state.Data, s.normed.Data)
		if !n.modern() {
			by.apply(s.state, s.state)
		}
	}
	shape(&s.projected, s.state.Rows, 3*n.Width)
	l.project.apply(s.projected, before(l.attentionNorm))
	shape(&s.state, rows, n.Width)
	shape(&s.normed, rows, n.Width)
	shape(&s.attended, rows, n.Width)
	for head := range n.Heads {
		s.attend(l, head, n.Width/n.Heads)
	}
	after(l.mix, s.attended, l.attentionNorm)

	shape(&s.inner, rows, l.widen.panels.Cols)
	l.widen.apply(s.inner, before(l.innerNorm))
	for i := range rows {
		values, gates := s.inner.Row(i)[:n.Inner], s.inner.Row(i)[n.Inner:]
		simd.Activate(values, n.activation)
		multiply(values[:len(gates)], gates)
	}
	after(l.narrow, s.inner.Columns(0, n.Inner), l.innerNorm)
}

func add(sums, values []float32) {
	values = values[:len(sums)]
	for i := range sums {
		sums[i] += values[i]
	}
}

func multiply(products, factors []float32) {
	factors = factors[:len(products)]
	for i := range products {
		products[i] *= factors[i]
	}
}

func scale(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}

func normalise(vector []float32) error {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if !(squares > 0) || math.IsInf(squares, 0) {
		return errors.New("the model gave a vector that is empty or not a number")
	}
	scale(vector, float32(1/math.Sqrt(squares)))
	return nil
}

// norm is a layer normalisation. Its width is a multiple of 4.
type norm struct {
	weight, bias []float32
	epsilon      float32
}

func (n norm) apply(out, in simd.Matrix) {
	for i := range in.Rows {
		row := in.Row(i)
		// Four at a time, so that no addition waits for the one before.
		var sum, squares float32
		for v := row; len(v) >= 4; v = v[4:] {
			sum += (v[0] + v[1]) + (v[2] + v[3])
		}
		mean := sum / float32(len(row))
		for v := row; len(v) >= 4; v = v[4:] {
			a, b, c, d := v[0]-mean, v[1]-mean, v[2]-mean, v[3]-mean
			squares += (a*a + b*b) + (c*c + d*d)
		}
		factor := float32(1 / math.Sqrt(float64(squares/float32(len(row))+n.epsilon)))
		result, weight, bias := out.Row(i)[:len(row)], n.weight[:len(row)], n.bias[:len(row)]
		for d, x := range row {
			result[d] = (x-mean)*factor*weight[d] + bias[d]
		}
	}
}
