package simd

import (
	"math"
	"unsafe"
)

// PanelWidth is the number of columns in one panel.
const PanelWidth = 32

const (
	halfPanel = PanelWidth / 2
	// minTileRows is the height of the lowest kernel.
	minTileRows = 4
	// blockRows rows of the widest input stay in a core's second-level cache.
	blockRows = 64
)

// Matrix is a view of Rows rows of Cols values. Rows start Stride values apart.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Row returns the i-th row.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Columns returns a view of count columns.
func (m Matrix) Columns(first, count int) Matrix {
	return Matrix{m.Data[first:], m.Rows, count, m.Stride}
}

// Slice returns a view of count rows.
func (m Matrix) Slice(first, count int) Matrix {
	return Matrix{m.Data[first*m.Stride:], count, m.Cols, m.Stride}
}

// Panels is the right side of a product, Depth rows by Cols columns, cut into panels of
// PanelWidth columns so that the kernels read it from start to end. One of its slices is set.
type Panels struct {
	Depth, Cols int
	// Float32 holds row k, column c at PanelIndex(Depth, k, c).
	Float32 []float32
	// BFloat16 holds the same in half the space: each word has a column of the panel's first
	// half in its low bits, and the same column of the second half in its high bits.
	BFloat16 []uint32
}

// PanelIndex returns where Panels.Float32 holds a value.
func PanelIndex(depth, row, col int) int {
	return (col/PanelWidth*depth+row)*PanelWidth + col%PanelWidth
}

// Narrow returns Panels.Float32 as Panels.BFloat16, or false if that would change a value.
func Narrow(values []float32) ([]uint32, bool) {
	words := make([]uint32, len(values)/2)
	for i := range words {
		at := i/halfPanel*PanelWidth + i%halfPanel
		low, high := math.Float32bits(values[at]), math.Float32bits(values[at+halfPanel])
		if (low|high)&0xffff != 0 {
			return nil, false
		}
		words[i] = high | low>>16
	}
	return words, true
}

// tile is one call of a kernel: a few rows times one panel. Strides are in bytes.
type tile struct {
	in, out, bias, panel unsafe.Pointer
	inStride, outStride  int
	depth                int
	// A short text is bound by the speed of memory, so the tiles of one panel share out the
	// fetching of the next: each starts at ahead, and moves on by aheadStep for each row.
	ahead     uintptr
	aheadStep int
	narrow    bool
}

// MatMul sets out to in times right, plus bias on each row unless bias is empty.
// out must not overlap in. A row's result does not depend on the other rows.
func MatMul(out, in Matrix, right Panels, bias []float32) { matMul(best(), out, in, right, bias) }

func matMul(set isa, out, in Matrix, right Panels, bias []float32) {
	size := right.Depth * right.Cols
	if in.Cols != right.Depth || out.Cols != right.Cols || out.Rows != in.Rows ||
		!in.valid() || !out.valid() || right.Cols%PanelWidth != 0 ||
		max(len(right.Float32), 2*len(right.BFloat16)) < size ||
		(len(right.Float32) > 0 && len(right.BFloat16) > 0) ||
		(len(bias) != 0 && len(bias) != right.Cols) {
		panic("simd: shapes do not match")
	}
	if set == plain {
		matMulPlain(out, in, right, bias)
		return
	}
	for first := 0; first < in.Rows; {
		rows := in.Rows - first
		if rows > blockRows*3/2 {
			rows = blockRows
		}
		matMulBlock(set, out.Slice(first, rows), in.Slice(first, rows), right, bias)
		first += rows
	}
}

func (m Matrix) valid() bool {
	return m.Rows > 0 && m.Cols > 0 && m.Stride >= m.Cols && len(m.Data) >= (m.Rows-1)*m.Stride+m.Cols
}

func matMulBlock(set isa, out, in Matrix, right Panels, bias []float32) {
	var zeros [PanelWidth]float32
	t := tile{depth: right.Depth, bias: unsafe.Pointer(&zeros), narrow: len(right.BFloat16) > 0}
	panels, rowBytes := unsafe.Pointer(unsafe.SliceData(right.Float32)), 4*PanelWidth
	if t.narrow {
		panels, rowBytes = unsafe.Pointer(&right.BFloat16[0]), 2*PanelWidth
	}
	// With too few rows for a tile, the strides stay zero and each row fills a tile by itself.
	tallest, lowest := 1, 1
	if in.Rows >= minTileRows {
		tallest, lowest = tileRows(set), minTileRows
		t.inStride, t.outStride = 4*in.Stride, 4*out.Stride
	}
	tiles := (in.Rows + tallest - 1) / tallest
	t.aheadStep = (rowBytes + tiles - 1) / tiles

	for col := 0; col < right.Cols; col += PanelWidth {
		t.panel = unsafe.Add(panels, col/PanelWidth*t.depth*rowBytes)
		t.ahead = uintptr(t.panel) + uintptr(t.depth*rowBytes)
		if len(bias) > 0 {
			t.bias = unsafe.Pointer(&bias[col])
		}
		for row := 0; row < in.Rows; {
			height := tallest
			if in.Rows-row <= lowest || in.Rows < tallest {
				height = lowest
			}
			// The last tile steps back over rows that are done, and gives them the same result.
			row = min(row, in.Rows-height)
			t.in = unsafe.Pointer(&in.Data[row*in.Stride])
			t.out = unsafe.Pointer(&out.Data[row*out.Stride+col])
			runTile(set, &t, height)
			t.ahead += uintptr(t.depth * t.aheadStep)
			row += height
		}
	}
}

func matMulPlain(out, in Matrix, right Panels, bias []float32) {
	for col := 0; col < right.Cols; col += PanelWidth {
		for row := range in.Rows {
			sums := (*[PanelWidth]float32)(out.Row(row)[col:])
			clear(sums[:])
			if len(bias) > 0 {
				copy(sums[:], bias[col:])
			}
			for k, x := range in.Row(row) {
				right.addRow(sums, x, PanelIndex(right.Depth, k, col))
			}
		}
	}
}

// addRow adds x times the panel's row that starts at index.
func (p *Panels) addRow(sums *[PanelWidth]float32, x float32, index int) {
	if len(p.BFloat16) == 0 {
		for i, weight := range (*[PanelWidth]float32)(p.Float32[index:]) {
			sums[i] += x * weight
		}
		return
	}
	for i, word := range (*[halfPanel]uint32)(p.BFloat16[index/2:]) {
		sums[i] += x * math.Float32frombits(word<<16)
		sums[i+halfPanel] += x * math.Float32frombits(word&0xffff0000)
	}
}
