package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	maxHeader = 16 << 20
	// maxExtent bounds a tensor's rows and columns, so that no product of them overflows.
	maxExtent = 1 << 24
)

// weights is a safetensors file. Values are read as they are needed, so the table of token
// embeddings, which is most of a multilingual model, takes no memory.
type weights struct {
	data    *io.SectionReader
	tensors map[string]tensor
}

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	data io.ReaderAt
	// width is that of a value in bytes.
	width int
}

func readWeights(file io.ReaderAt, size int64) (*weights, error) {
	var length int64
	err := binary.Read(io.NewSectionReader(file, 0, size), binary.LittleEndian, &length)
	if err != nil || length < 0 || length > min(size-8, maxHeader) {
		return nil, errors.New("it is not a safetensors file")
	}
	w := &weights{data: io.NewSectionReader(file, 8+length, size-8-length)}
	var entries map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(file, 8, length)).Decode(&entries); err != nil {
		return nil, fmt.Errorf("read its header: %w", err)
	}
	delete(entries, "__metadata__")
	w.tensors = make(map[string]tensor, len(entries))
	for name, entry := range entries {
		t := tensor{data: w.data}
		if err := json.Unmarshal(entry, &t); err != nil {
			return nil, fmt.Errorf("read its header: %w", err)
		}
		if t.Offsets[0] < 0 || t.Offsets[0] > t.Offsets[1] || t.Offsets[1] > w.data.Size() {
			return nil, errors.New("it is cut short")
		}
		w.tensors[name] = t
	}
	return w, nil
}

// tensor returns a vector or a matrix of floating-point values, which has to have this shape.
func (w *weights) tensor(name string, shape ...int) (tensor, error) {
	t, found := w.tensors[name]
	if !found {
		return t, fmt.Errorf("the weights lack %s", name)
	}
	switch t.Type {
	case "F32":
		t.width = 4
	case "BF16", "F16":
		t.width = 2
	default:
		return t, fmt.Errorf("%s is of type %s, and not F32, F16 or BF16", name, t.Type)
	}
	size := int64(t.width)
	for _, extent := range shape {
		size *= int64(extent)
	}
	if !slices.Equal(t.Shape, shape) || slices.Min(shape) < 1 || slices.Max(shape) > maxExtent || size != t.Offsets[1]-t.Offsets[0] {
		return t, fmt.Errorf("%s has the shape %v in %d bytes, and config.json asks for %v", name, t.Shape, t.Offsets[1]-t.Offsets[0], shape)
	}
	return t, nil
}

// addRow adds a row of a matrix to sums. A vector is its own row 0.
func (t tensor) addRow(sums []float32, row int) error {
	raw := make([]byte, len(sums)*t.width)
	at := t.Offsets[0] + int64(row)*int64(len(raw))
	if row < 0 || at+int64(len(raw)) > t.Offsets[1] {
		return fmt.Errorf("the weights have no row %d, so they do not belong with the tokenizer", row)
	}
	if _, err := t.data.ReadAt(raw, at); err != nil {
		return fmt.Errorf("read the weights: %w", err)
	}
	decode := fromFloat16
	switch t.Type {
	case "F32":
		decode = func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
	case "BF16":
		decode = func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }
	}
	for i := range sums {
		sums[i] += decode(raw[i*t.width:])
	}
	return nil
}

// fromFloat16 moves the bits into place and corrects the exponent's bias, which is exact for every finite value.
func fromFloat16(b []byte) float32 {
	half := uint32(binary.LittleEndian.Uint16(b))
	return math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112
}
