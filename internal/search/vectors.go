package search

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"bowhead/internal/simd"
)

const (
	vectorsMagic = "bhvects1"
	// scaleBytes end a quantised vector, and hold the factor that gives it a length of 1.
	scaleBytes = 4
	// fixedPoint is the unit of Vectors.sums.
	fixedPoint = 1 << 30
)

// quantised is a vector of length 1, as values × scale. A scale of 0 matches nothing.
type quantised struct {
	values []int8
	scale  float32
}

func quantise(v []float32) quantised {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	q := quantised{values: make([]int8, len(v), len(v)+scaleBytes)}
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return q
	}
	var squares float64
	for i, x := range v {
		step := math.Round(float64(x) / largest * math.MaxInt8)
		q.values[i] = int8(step)
		squares += step * step
	}
	q.scale = float32(1 / math.Sqrt(squares))
	return q
}

func (q quantised) dot(v []float64) float64 {
	var sum float64
	for d, x := range q.values {
		sum += float64(x) * v[d]
	}
	return sum * float64(q.scale)
}

// Quantise returns the form of an embedding that the store keeps: a byte for each dimension,
// and four more for the scale. Only the embedding's direction survives.
func Quantise(v []float32) []int8 {
	q := quantise(v)
	stored := q.values[:len(v)+scaleBytes]
	binary.LittleEndian.PutUint32(bytesOf(stored[len(v):]), math.Float32bits(q.scale))
	return stored
}

// readQuantised takes apart what Quantise returned. A damaged scale becomes 0.
func readQuantised(stored []int8) quantised {
	dimensions := len(stored) - scaleBytes
	q := quantised{stored[:dimensions], math.Float32frombits(binary.LittleEndian.Uint32(bytesOf(stored[dimensions:])))}
	if !soundScale(q.scale) {
		q.scale = 0
	}
	return q
}

func soundScale(scale float32) bool { return scale >= 0 && scale <= 1 }

// Vectors holds the embeddings of one scope's memories, all from one model. Any number of
// searches and WriteTo calls may run at once; Set and Remove need it to themselves.
type Vectors struct {
	dimensions int
	// rows holds one vector after another, in the order of nums, which are keys of pieces, and scales.
	rows   []int8
	nums   []int64
	scales []float32
	rowOf  map[int64]uint32
	// sums adds up all the vectors, in whole numbers so that a removal undoes an addition exactly.
	sums []int64
}

// NewVectors returns an empty set.
func NewVectors() *Vectors { return &Vectors{rowOf: map[int64]uint32{}} }

// Len returns the number of vectors.
func (vs *Vectors) Len() int { return len(vs.nums) }

// Bytes estimates the memory that the set takes.
func (vs *Vectors) Bytes() int { return cap(vs.rows) + 40*len(vs.nums) }

// Set adds or replaces a memory's vectors, as QuantisePieces returned them. A vector whose size differs
// from the others' is another model's, and only removes those that the memory had.
func (vs *Vectors) Set(num int64, stored []int8) {
	pieces := piecesOf(stored)
	if vs.Len() == 0 {
		vs.dimensions = max(len(pieces[0])-scaleBytes, 0)
		vs.sums = make([]int64, vs.dimensions)
	}
	vs.Remove(num)
	if vs.dimensions == 0 || len(pieces[0]) != vs.dimensions+scaleBytes {
		return
	}
	for piece, v := range pieces {
		vs.add(pieceKey(num, piece), readQuantised(v))
	}
}

func (vs *Vectors) add(key int64, q quantised) {
	row := uint32(len(vs.nums))
	vs.rowOf[key] = row
	vs.rows = append(vs.rows, q.values...)
	vs.nums = append(vs.nums, key)
	vs.scales = append(vs.scales, q.scale)
	vs.addToSums(row, 1)
}

// Remove drops a memory's vectors, if it has any.
func (vs *Vectors) Remove(num int64) {
	for row := range vs.rowsOf(num) {
		vs.drop(row)
	}
}

func (vs *Vectors) drop(row uint32) {
	key := vs.nums[row]
	vs.addToSums(row, -1)
	last := len(vs.nums) - 1
	copy(vs.row(row), vs.row(uint32(last)))
	vs.nums[row], vs.scales[row] = vs.nums[last], vs.scales[last]
	vs.rowOf[vs.nums[row]] = row
	delete(vs.rowOf, key)
	vs.rows, vs.nums, vs.scales = vs.rows[:last*vs.dimensions], vs.nums[:last], vs.scales[:last]
}

func (vs *Vectors) row(row uint32) []int8 { return vs.rows[int(row)*vs.dimensions:][:vs.dimensions] }

func (vs *Vectors) addToSums(row uint32, sign int64) {
	scale := sign * int64(vs.scales[row]*fixedPoint)
	for d, x := range vs.row(row) {
		vs.sums[d] += scale * int64(x)
	}
}

// fits reports whether there are vectors to compare with q. The set may be nil.
func (vs *Vectors) fits(q quantised) bool {
	return vs != nil && vs.Len() > 0 && vs.dimensions == len(q.values) && q.scale > 0
}

// averageOf returns the mean of the vectors that fit q, and how many they are.
func averageOf(sets []*Vectors, q quantised) (average []float64, count int) {
	sums := make([]int64, len(q.values))
	for _, vs := range sets {
		if vs.fits(q) {
			count += vs.Len()
			for d, sum := range vs.sums {
				sums[d] += sum
			}
		}
	}
	average = make([]float64, len(sums))
	for d, sum := range sums {
		average[d] = float64(sum) / fixedPoint / float64(max(count, 1))
	}
	return average, count
}

// cosine compares q with a memory's vector, or returns 0 if there is none that fits.
func (vs *Vectors) cosine(q quantised, num int64) float64 {
	if !vs.fits(q) {
		return 0
	}
	var cosines []float64
	for row := range vs.rowsOf(num) {
		var product [1]int32
		simd.DotsInt8(q.values, vs.row(row), product[:])
		cosines = append(cosines, float64(float32(product[0])*q.scale*vs.scales[row]))
	}
	if len(cosines) == 0 {
		return 0
	}
	return slices.Max(cosines)
}

// WriteTo writes a snapshot for ReadVectors. It is a cache for this machine, not a format to exchange.
func (vs *Vectors) WriteTo(w io.Writer) (int64, error) {
	return writeArrays(w, vectorsMagic, bytesOf(vs.nums), bytesOf(vs.scales), bytesOf(vs.sums), bytesOf(vs.rows))
}

// ReadVectors returns the vectors in a snapshot, or an error with the code memory.Damaged.
// They take data over, and write to it.
func ReadVectors(data []byte) (*Vectors, error) {
	arrays, err := readArrays(data, vectorsMagic, 4)
	if err != nil {
		return nil, err
	}
	vs := &Vectors{
		nums:   arrayOf[int64](arrays[0]),
		scales: arrayOf[float32](arrays[1]),
		sums:   arrayOf[int64](arrays[2]),
		rows:   arrayOf[int8](arrays[3]),
	}
	vs.dimensions = len(vs.sums)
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
