package search

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
	"unsafe"

	"bowhead/internal/memory"
)

// A snapshot is a magic word, then arrays as they lie in memory, then a checksum. Each array
// follows its size and is padded to a word, so that it can be used where it lies. Sizes are in
// the machine's byte order, so a snapshot from a machine of the other order reads as damaged.
const wordSize = 8

func errDamaged() error {
	return memory.Errorf(memory.Damaged, "the search snapshot is damaged or from another version; build it again from the store")
}

func writeArrays(w io.Writer, magic string, arrays ...[]byte) (int64, error) {
	pieces := [][]byte{[]byte(magic)}
	for _, array := range arrays {
		size := binary.NativeEndian.AppendUint64(nil, uint64(len(array)))
		pieces = append(pieces, size, array, make([]byte, padding(len(array))))
	}
	var sum uint32
	for _, piece := range pieces {
		sum = crc32.Update(sum, crc32.IEEETable, piece)
	}
	var written int64
	for _, piece := range append(pieces, binary.NativeEndian.AppendUint32(nil, sum)) {
		n, err := w.Write(piece)
		written += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func readArrays(data []byte, magic string, count int) ([][]byte, error) {
	end := len(data) - crc32.Size
	if end < len(magic) || string(data[:len(magic)]) != magic ||
		crc32.ChecksumIEEE(data[:end]) != binary.NativeEndian.Uint32(data[end:]) {
		return nil, errDamaged()
	}
	data = data[len(magic):end]
	if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%wordSize != 0 {
		aligned := bytesOf(make([]uint64, len(data)/wordSize+1))
		data = aligned[:copy(aligned, data)]
	}
	arrays := make([][]byte, count)
	for i := range arrays {
		if len(data) < wordSize || len(data)%wordSize != 0 {
			return nil, errDamaged()
		}
		size := binary.NativeEndian.Uint64(data)
		data = data[wordSize:]
		if size > uint64(len(data)) {
			return nil, errDamaged()
		}
		arrays[i] = slices.Clip(data[:size])
		data = data[int(size)+padding(int(size)):]
	}
	return arrays, nil
}

func padding(size int) int { return -size & (wordSize - 1) }

// bytesOf returns the memory of an array whose elements hold no pointers.
func bytesOf[T any](array []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), len(array)*int(unsafe.Sizeof(element)))
}

// arrayOf undoes bytesOf. The data must be aligned for T.
func arrayOf[T any](data []byte) []T {
	var element T
	count := len(data) / int(unsafe.Sizeof(element))
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), count)
}
