package embed

import (
	"cmp"
	"fmt"
	"strings"

	"bowhead/internal/simd"
)

// network is a transformer encoder. BERT normalises after each step and learns its positions.
// ModernBERT normalises before, rotates queries and keys, gates its inner layer, and lets most
// layers see only a window of the text.
type network struct {
	architecture
	activation               simd.Activation
	tokens, positions, types tensor
	// The last norm is ModernBERT's alone.
	first, last norm
	layers      []layer
	// poolsFirst is true if the first token's state is the embedding, and false for the mean of all.
	poolsFirst bool
}

type layer struct {
	// project gives the queries, keys and values side by side.
	project, mix, widen, narrow linear
	attentionNorm, innerNorm    norm
	// reach is how far a token sees to each side.
	reach    int
	rotation *rotation
}

type linear struct {
	panels simd.Panels
	bias   []float32
}

func (l linear) apply(out, in simd.Matrix) { simd.MatMul(out, in, l.panels, l.bias) }

// builder reads a network's parts, and keeps the first error.
type builder struct {
	architecture
	weights *weights
	// prefix is on every name in a model that was saved with a head, as in "bert.".
	prefix string
	// tables holds the matrices as panels. Those that it lacks are added.
	tables map[string][]byte
	err    error
}

func newNetwork(c config, w *weights, tables map[string][]byte) (*network, error) {
	b := &builder{architecture: c.architecture, weights: w, tables: tables}
	n := &network{architecture: c.architecture, poolsFirst: c.pooling.First}
	n.activation, b.err = c.activation()
	tokens := "embeddings.word_embeddings.weight"
	if c.modern() {
		tokens = "embeddings.tok_embeddings.weight"
	}
	for name := range w.tensors {
		if prefix, found := strings.CutSuffix(name, tokens); found {
			b.prefix = prefix
		}
	}
	n.tokens = b.tensor(tokens, c.Vocabulary, c.Width)
	if c.modern() {
		b.modernBERT(n)
	} else {
		b.classicBERT(n)
	}
	return n, b.err
}

func (b *builder) classicBERT(n *network) {
	n.positions = b.tensor("embeddings.position_embeddings.weight", b.Positions, b.Width)
	n.types = b.tensor("embeddings.token_type_embeddings.weight", b.Types, b.Width)
	n.first = b.norm("embeddings.LayerNorm")
	for i := range b.Layers {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		n.layers = append(n.layers, layer{
			project:       b.linear(b.Width, b.Width, at+"attention.self.query", at+"attention.self.key", at+"attention.self.value"),
			mix:           b.linear(b.Width, b.Width, at+"attention.output.dense"),
			attentionNorm: b.norm(at + "attention.output.LayerNorm"),
			widen:         b.linear(b.Width, b.Inner, at+"intermediate.dense"),
			narrow:        b.linear(b.Inner, b.Width, at+"output.dense"),
			innerNorm:     b.norm(at + "output.LayerNorm"),
			reach:         MaxTokens,
		})
	}
}

func (b *builder) modernBERT(n *network) {
	n.first, n.last = b.norm("embeddings.norm"), b.norm("final_norm")
	global, local := newRotation(b.GlobalTheta, b.Width/b.Heads), newRotation(b.LocalTheta, b.Width/b.Heads)
	for i := range b.Layers {
		at := fmt.Sprintf("layers.%d.", i)
		l := layer{
			project:   b.linear(b.Width, 3*b.Width, at+"attn.Wqkv"),
			mix:       b.linear(b.Width, b.Width, at+"attn.Wo"),
			innerNorm: b.norm(at + "mlp_norm"),
			widen:     b.linear(b.Width, 2*b.Inner, at+"mlp.Wi"),
			narrow:    b.linear(b.Inner, b.Width, at+"mlp.Wo"),
			reach:     min(b.Window/2, MaxTokens), rotation: local,
		}
		if i%b.GlobalEvery == 0 {
			l.reach, l.rotation = MaxTokens, global
		}
		if i > 0 {
			l.attentionNorm = b.norm(at + "attn_norm")
		}
		n.layers = append(n.layers, l)
	}
}

func (b *builder) tensor(name string, shape ...int) tensor {
	t, err := b.weights.tensor(b.prefix+name, shape...)
	b.err = cmp.Or(b.err, err)
	return t
}

func (b *builder) vector(name string, size int) []float32 {
	values := make([]float32, size)
	if t := b.tensor(name, size); b.err == nil {
		b.err = t.addRow(values, 0)
	}
	return values
}

// bias is zero where the model has none.
func (b *builder) bias(name string, size int) []float32 {
	if _, found := b.weights.tensors[b.prefix+name+".bias"]; !found {
		return make([]float32, size)
	}
	return b.vector(name+".bias", size)
}

func (b *builder) norm(name string) norm {
	return norm{b.vector(name+".weight", b.Width), b.bias(name, b.Width), cmp.Or(b.ModernEpsilon, b.Epsilon, 1e-12)}
}

// linear sets the named matrices, each with so many inputs and outputs, side by side.
func (b *builder) linear(inputs, outputs int, names ...string) linear {
	l := linear{panels: simd.Panels{Depth: inputs, Cols: outputs * len(names)}}
	var matrices []tensor
	for _, name := range names {
		matrices, l.bias = append(matrices, b.tensor(name+".weight", outputs, inputs)), append(l.bias, b.bias(name, outputs)...)
	}
	if b.tables[names[0]] == nil && b.err == nil {
		b.tables[names[0]], b.err = cutIntoPanels(matrices, inputs, outputs)
	}
	if table := b.tables[names[0]]; len(table) == 4*inputs*l.panels.Cols {
		l.panels.Float32 = recast[float32](table)
	} else {
		l.panels.BFloat16 = recast[uint32](table)
	}
	return l
}

// cutIntoPanels returns simd.Panels' BFloat16 if that loses nothing, and otherwise its Float32.
func cutIntoPanels(matrices []tensor, inputs, outputs int) ([]byte, error) {
	panels, row := make([]float32, len(matrices)*inputs*outputs), make([]float32, inputs)
	for col := range len(matrices) * outputs {
		clear(row)
		if err := matrices[col/outputs].addRow(row, col%outputs); err != nil {
			return nil, err
		}
		for k, value := range row {
			panels[simd.PanelIndex(inputs, k, col)] = value
		}
	}
	if words, exact := simd.Narrow(panels); exact {
		return recast[byte](words), nil
	}
	return recast[byte](panels), nil
}
