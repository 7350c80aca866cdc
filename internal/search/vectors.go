package search

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
)

const (
	vectorsMagic = "bhvects1"
	// scaleBytes end a quantised vector, and hold the factor that gives it a length of 1.
	scaleBytes = 4
)

// Quantise returns the form of an embedding that the store keeps: a byte for each dimension,
// and four more for the scale. Only the embedding's direction survives.
func Quantise(v []float32) []int8 {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	quantised := make([]int8, len(v)+scaleBytes)
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return quantised
	}
	var squares float64
	for i, x := range v {
		step := math.Round(float64(x) / largest * math.MaxInt8)
		quantised[i] = int8(step)
		squares += step * step
	}
	binary.LittleEndian.PutUint32(bytesOf(quantised[len(v):]), math.Float32bits(float32(1/math.Sqrt(squares))))
	return quantised
}

// splitScale takes a quantised vector apart. A damaged scale becomes 0, which matches nothing.
func splitScale(quantised []int8) ([]int8, float32) {
	dimensions := len(quantised) - scaleBytes
	scale := math.Float32frombits(binary.LittleEndian.Uint32(bytesOf(quantised[dimensions:])))
	if !soundScale(scale) {
		scale = 0
	}
	return quantised[:dimensions], scale
}

func soundScale(scale float32) bool { return scale >= 0 && scale <= 1 }

// Vectors holds the embeddings of one scope's memories, all from one model. Any number of
// searches and WriteTo calls may run at once; Set and Remove need it to themselves.
type Vectors struct {
	dimensions int
	// rows holds one vector after another, in the order of nums and scales.
	rows   []int8
	nums   []int64
	scales []float32
	rowOf  map[int64]uint32
}

// NewVectors returns an empty set.
func NewVectors() *Vectors { return &Vectors{rowOf: map[int64]uint32{}} }

// Len returns the number of vectors.
func (vs *Vectors) Len() int { return len(vs.nums) }

// Bytes estimates the memory that the set takes.
func (vs *Vectors) Bytes() int { return cap(vs.rows) + 40*len(vs.nums) }

// Set adds or replaces a memory's vector, as Quantise returned it. A vector whose size differs
// from the others' is another model's, and only removes the one that the memory had.
func (vs *Vectors) Set(num int64, v []int8) {
	if vs.Len() == 0 {
		vs.dimensions = max(len(v)-scaleBytes, 0)
	}
	if vs.dimensions == 0 || len(v) != vs.dimensions+scaleBytes {
		vs.Remove(num)
		return
	}
	values, scale := splitScale(v)
	if row, found := vs.rowOf[num]; found {
		copy(vs.row(row), values)
		vs.scales[row] = scale
		return
	}
	vs.rowOf[num] = uint32(len(vs.nums))
	vs.rows = append(vs.rows, values...)
	vs.nums = append(vs.nums, num)
	vs.scales = append(vs.scales, scale)
}

// Remove drops a memory's vector, if it has one.
func (vs *Vectors) Remove(num int64) {
	row, found := vs.rowOf[num]
	if !found {
		return
	}
	last := len(vs.nums) - 1
	copy(vs.row(row), vs.row(uint32(last)))
	vs.nums[row], vs.scales[row] = vs.nums[last], vs.scales[last]
	vs.rowOf[vs.nums[row]] = row
	delete(vs.rowOf, num)
	vs.rows, vs.nums, vs.scales = vs.rows[:last*vs.dimensions], vs.nums[:last], vs.scales[:last]
}

func (vs *Vectors) row(row uint32) []int8 { return vs.rows[int(row)*vs.dimensions:][:vs.dimensions] }

// WriteTo writes a snapshot for ReadVectors. It is a cache for this machine, not a format to exchange.
func (vs *Vectors) WriteTo(w io.Writer) (int64, error) {
	return writeArrays(w, vectorsMagic, bytesOf(vs.nums), bytesOf(vs.scales), bytesOf(vs.rows))
}

// ReadVectors returns the vectors in a snapshot, or an error with the code memory.Damaged.
// They take data over, and write to it.
func ReadVectors(data []byte) (*Vectors, error) {
	arrays, err := readArrays(data, vectorsMagic, 3)
	if err != nil {
		return nil, err
	}
	vs := &Vectors{nums: arrayOf[int64](arrays[0]), scales: arrayOf[float32](arrays[1]), rows: arrayOf[int8](arrays[2])}
	vs.dimensions = len(vs.rows) / max(vs.Len(), 1)
	vs.rowOf = make(map[int64]uint32, vs.Len())
	for row, num := range vs.nums {
		vs.rowOf[num] = uint32(row)
	}
	if len(vs.scales) != vs.Len() || len(vs.rowOf) != vs.Len() || len(vs.rows) != vs.Len()*vs.dimensions ||
		len(vs.rows) < vs.Len() || slices.ContainsFunc(vs.scales, func(scale float32) bool { return !soundScale(scale) }) {
		return nil, errDamaged()
	}
	return vs, nil
}
