package embed

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/natefinch/atomic"
)

// prepared is a model as this program computes with it: the tokenizer's tables, and the matrices
// cut into panels. It is made once and kept in a file, which processes map and so share.
// The file is only ever a cache: a checksum, a line of JSON, and the tables.
type prepared struct {
	// Stamp tells the state of the files that it was made from, and Digest their content.
	Stamp, Digest string
	Sizes         map[string]int

	tables map[string][]byte
	mapped mmap.MMap
}

const (
	checksumSize = 4
	// cacheLine aligns every table.
	cacheLine = 64
)

func padding(size int) int { return -size & (cacheLine - 1) }

func (p *prepared) save(path string) error {
	p.Sizes = map[string]int{}
	for name, table := range p.tables {
		p.Sizes[name] = len(table)
	}
	line, err := json.Marshal(p)
	if err != nil {
		return err
	}
	parts := [][]byte{append(line, '\n'), make([]byte, padding(checksumSize+len(line)+1))}
	for _, name := range slices.Sorted(maps.Keys(p.tables)) {
		parts = append(parts, p.tables[name], make([]byte, padding(p.Sizes[name])))
	}
	checksum, readers := crc32.NewIEEE(), []io.Reader{nil}
	for _, part := range parts {
		checksum.Write(part)
		readers = append(readers, bytes.NewReader(part))
	}
	readers[0] = bytes.NewReader(checksum.Sum(nil))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(path, io.MultiReader(readers...))
}

func loadPrepared(path, stamp string) (*prepared, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &prepared{}
	p.mapped, err = mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	if !p.parse(p.mapped) || p.Stamp != stamp {
		return nil, errors.Join(errors.New("the prepared model is damaged or out of date"), p.close())
	}
	return p, nil
}

func (p *prepared) parse(data []byte) bool {
	if len(data) < checksumSize || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[checksumSize:]) {
		return false
	}
	line, _, _ := bytes.Cut(data[checksumSize:], []byte("\n"))
	if json.Unmarshal(line, p) != nil {
		return false
	}
	p.tables = map[string][]byte{}
	at := checksumSize + len(line) + 1
	for _, name := range slices.Sorted(maps.Keys(p.Sizes)) {
		size := p.Sizes[name]
		at += padding(at)
		if size < 0 || size > len(data)-at {
			return false
		}
		p.tables[name] = data[at : at+size]
		at += size
	}
	return true
}

func (p *prepared) close() error {
	if p.mapped == nil {
		return nil
	}
	return p.mapped.Unmap()
}

// recast views the memory of a slice as values of another type.
func recast[To, From byte | uint32 | float32](values []From) []To {
	size := len(values) * int(unsafe.Sizeof(*new(From))) / int(unsafe.Sizeof(*new(To)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), size)
}
