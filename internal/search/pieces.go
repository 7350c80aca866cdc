package search

import (
	"encoding/binary"
	"math"
	"slices"
)

// A long answer has a vector for each piece of it, and is as close to a query as its closest piece.
// In the store they stand one after another, followed by their count where a single vector has its
// scale. The count is negated, which no scale is.

// MaxPieces bounds the vectors of one memory.
const MaxPieces = 8

// pieceShift puts a piece's place above a memory's number, in the key of its row.
const pieceShift = 56

func pieceKey(num int64, piece int) int64 { return num | int64(piece)<<pieceShift }

func numOfKey(key int64) int64 { return key & (1<<pieceShift - 1) }

// QuantisePieces is Quantise for the embeddings of all a memory's pieces.
func QuantisePieces(pieces [][]float32) []int8 {
	if len(pieces) == 1 {
		return Quantise(pieces[0])
	}
	var stored []int8
	for _, piece := range pieces {
		stored = append(stored, Quantise(piece)...)
	}
	count := make([]int8, scaleBytes)
	binary.LittleEndian.PutUint32(bytesOf(count), math.Float32bits(-float32(len(pieces))))
	return append(stored, count...)
}

// piecesOf divides what QuantisePieces returned into what Quantise would have.
func piecesOf(stored []int8) [][]int8 {
	if body := len(stored) - scaleBytes; body > 0 {
		count := -math.Float32frombits(binary.LittleEndian.Uint32(bytesOf(stored[body:])))
		if count >= 2 && count <= MaxPieces && body%int(count) == 0 {
			return slices.Collect(slices.Chunk(stored[:body], body/int(count)))
		}
	}
	return [][]int8{stored}
}

// rowsOf yields the rows of a memory's pieces.
func (vs *Vectors) rowsOf(num int64) func(yield func(uint32) bool) {
	return func(yield func(uint32) bool) {
		for piece := range MaxPieces {
			if row, found := vs.rowOf[pieceKey(num, piece)]; !found || !yield(row) {
				return
			}
		}
	}
}
