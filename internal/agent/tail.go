package agent

import (
	"io"
	"os"
)

// Tail returns at most the last limit bytes of a file. A hook looks there for what its event
// leaves out, and goes on without it if the file cannot be read.
func Tail(path string, limit int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	tail := make([]byte, min(size, limit))
	n, _ := file.ReadAt(tail, size-int64(len(tail)))
	return tail[:n]
}
